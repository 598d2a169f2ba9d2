// Package hunt searches for counterexamples: small MDPs, or behaviors on a given one, under which
// a linear method's mean update is unstable at every step size. Each find is simplified, compared
// with the built-in environments, and trained.
package hunt

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// The limits of Options.
const (
	MaxStates   = 100
	MaxActions  = 10
	MaxFeatures = 50
	MaxCount    = 100_000_000
)

// Options shape a hunt. A size or count of zero stands for its default.
type Options struct {
	States, Actions, Features int  // of each random MDP
	Count                     int  // of MDPs in the census
	Kind                      Kind // the only kind of find to seek; all of them if empty
	Seed                      int64
	Workers                   int // every processor if zero; results do not depend on it
	// Progress, if set, is told how much of the census is done. Several goroutines call it.
	Progress func(done, total float64)
}

// Defaults returns the default Options.
func Defaults() Options { return Options{States: 4, Actions: 2, Features: 2, Count: 10_000} }

// WithDefaults returns o with the default in place of each size and count that is zero.
func (o Options) WithDefaults() Options {
	d := Defaults()
	o.States, o.Actions = cmp.Or(o.States, d.States), cmp.Or(o.Actions, d.Actions)
	o.Features, o.Count = cmp.Or(o.Features, d.Features), cmp.Or(o.Count, d.Count)
	return o
}

// A Report is the outcome of a hunt.
type Report struct {
	// Rule and Settings describe the cell that was searched: the full triad, unless the
	// experiment turns a switch off.
	Rule     string         `json:"rule"`
	Settings map[string]any `json:"settings"`
	Notes    []result.Note  `json:"notes"`

	Census []Tally `json:"census,omitempty"`
	// Given is the instability under an environment's own behavior, or 0 if none was found.
	Given float64 `json:"given_instability,omitempty"`
	Tried int     `json:"tried"` // candidates that the search scored
	// Weighting reports that the environment's weighting was varied, and not its behavior.
	Weighting bool `json:"weighting,omitempty"`

	Find    *Find   `json:"find"`              // nil if none was unstable
	Others  []*Find `json:"others,omitempty"`  // of further kinds; no two finds are the same MDP
	Missing []Kind  `json:"missing,omitempty"` // the kinds that were sought and gave no further find
}

// Finds returns Find and Others in one list.
func (r *Report) Finds() []*Find {
	if r.Find == nil {
		return nil
	}
	return append([]*Find{r.Find}, r.Others...)
}

// A Find is a counterexample.
type Find struct {
	// MDP has the Defaults under which it was trained. Its TOML is an environment file.
	MDP   *envs.MDP `json:"-"`
	Kind  Kind      `json:"kind"`
	Known *Match    `json:"known,omitempty"` // for a random MDP that has the shape of a built-in one
	// Instability is the growth of the mean's log error in one step of size 1 / max ‖x‖², to first
	// order. For a method without a step size it is the factor of one fit, less 1. Peak is what
	// it was before the MDP was simplified.
	Instability float64 `json:"instability"`
	Peak        float64 `json:"peak_instability"`

	Training  result.Row `json:"training"`
	Confirmed bool       `json:"confirmed"` // runs diverged, and their cause is structure
}

// defaultGamma is the discount of random MDPs, unless the experiment sets one.
const defaultGamma = 0.99

// Random takes a census of random MDPs, and searches those of that size or smaller for an unstable
// one of each Kind. The experiment gives settings, such as method and gamma, and no environment.
func Random(ctx context.Context, e triad.Experiment, o Options) (*Report, error) {
	o = o.WithDefaults()
	if min(o.States, o.Actions, o.Features, o.Count) < 1 || o.States > MaxStates || o.Actions > MaxActions || o.Features > MaxFeatures || o.Count > MaxCount {
		return nil, input.Errorf("a hunt takes from 1 to %d states, %d actions, %d features and %d MDPs", MaxStates, MaxActions, MaxFeatures, MaxCount)
	}
	if e.Settings[setting.Env] != nil || e.MDPs != nil {
		return nil, input.Errorf("a census draws its own environments: to search one for an unstable behavior, write triad hunt ENV")
	}
	for key := range e.Settings {
		name := strings.TrimPrefix(strings.ToLower(key), setting.Params)
		if _, ok := input.Match(name, setting.EnvKeys); ok || len(name) < len(key) {
			return nil, input.Errorf("%s changes an environment, but a census draws its own: leave it out, or write triad hunt ENV", key)
		}
	}
	if o.Kind != "" && !slices.Contains(Kinds(), o.Kind) {
		return nil, input.Errorf("%q is no kind of find: the kinds are %s", o.Kind, strings.Trim(fmt.Sprint(Kinds()), "[]"))
	}
	e.MDPs = []*envs.MDP{o.draw(0).mdp(defaultGamma)}
	h, err := newHunt(e, o)
	if err != nil {
		return nil, err
	}
	if o.Kind != "" && !h.canSeek(o.Kind) {
		return nil, input.Errorf("the kind %s is read off one matrix, and there are many in control or with a target network: ask for %s or %s", o.Kind, Any, Binary)
	}
	unstable, err := h.census(ctx)
	if err != nil {
		return nil, err
	}
	for _, kind := range Kinds() {
		if !h.canSeek(kind) || o.Kind != "" && o.Kind != kind {
			continue
		}
		if err := h.seek(ctx, kind, unstable); err != nil {
			return nil, err
		}
		if h.Find == nil { // with no unstable MDP at all, there is none of a narrower kind
			break
		}
	}
	return h.Report, nil
}

// A hunt holds the cell that is searched, and the Report so far.
type hunt struct {
	*Report
	options  Options
	methods  []triad.Method
	single   *experiment.Single
	cell     *cell.Cell
	taskSpec cell.TaskSpec
	pilot    *predict.Forecast // of the cell, on the first MDP
}

func newHunt(e triad.Experiment, o Options) (*hunt, error) {
	single, err := experiment.OpenSingle(e, "hunt")
	if err != nil {
		return nil, err
	}
	planned, c, err := single.Fullest()
	if err != nil {
		return nil, err
	}
	h := &hunt{options: o, methods: e.Methods, single: single, cell: c, taskSpec: c.Task.TaskSpec, pilot: predict.Under(c, predict.FirstGreedy(c)), Report: &Report{
		Rule: c.Settings.Rule(), Settings: planned.Values, Notes: append([]result.Note{}, single.MDP.Notes...),
	}}
	if h.pilot.Unknown != nil {
		return nil, input.Errorf("a hunt needs the matrix of the mean update, and there is none: %v", h.pilot.Unknown)
	}
	return h, nil
}

// Each kind of work has its own random numbers, and so has each piece of it.
const (
	drawing uint64 = iota << 48
	climbing
	shrinking
)

func (o Options) random(purpose uint64, piece int) *rand.Rand {
	source := envs.NewRand(o.Seed, purpose+uint64(piece))
	return rand.New(&source)
}
