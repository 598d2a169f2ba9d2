package explain

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/theory"
)

// An Edge is how stability depends on one setting, with all others held. Stable means stable at
// a small enough step size, or at the cell's own where the Explanation has a SmallStep.
type Edge struct {
	Setting string `json:"setting"`
	Skipped string `json:"skipped,omitempty"` // why the setting was not scanned

	Stretches []theory.Stretch `json:"stretches"`           // they cover the range that was scanned
	Undefined string           `json:"undefined,omitempty"` // why the first undefined stretch is
	Crossings []Crossing       `json:"crossings"`
	Poles     []float64        `json:"poles"` // values near which the fixed point is arbitrarily far away
	// Intervals is how many the scan began with. In a large problem they are few.
	Intervals int `json:"intervals"`
}

// A Crossing is a value at which stability changes. For a whole number, it is the first value
// after the change.
type Crossing struct {
	Value   float64          `json:"value"`
	Becomes theory.Stability `json:"becomes"` // above the value
	By      Mechanism        `json:"by,omitempty"`
	// Behavior is the policy that acts at a crossing in off_policy_mix, if all states share it.
	Behavior map[string]float64 `json:"behavior,omitempty"`
}

// A Mechanism is how stability changes.
type Mechanism string

// The mechanisms.
const (
	RealEigenvalue Mechanism = "real-eigenvalue" // one passes through zero
	ComplexPair    Mechanism = "complex-pair"    // two cross the imaginary axis
	PolicyChange   Mechanism = "policy-change"   // another policy becomes optimal, so that M jumps
)

// Edges scans the named settings, or without names every one that can be scanned.
func (s *Study) Edges(ctx context.Context, names ...string) ([]Edge, error) {
	axes := slices.DeleteFunc(s.axes(), func(a axis) bool { return names != nil && !slices.Contains(names, a.name) })
	edges := make([]Edge, len(axes))
	td, err := s.sharesFixedPointWithTD()
	if err != nil {
		return nil, err
	}
	return edges, parallel.For(ctx, 0, len(axes), func(ctx context.Context, i int) error {
		edges[i] = s.edge(ctx, axes[i], s.cell.Settings)
		if td != nil && !axes[i].ofRule && edges[i].Skipped == "" {
			edges[i].addPoles(s.edge(ctx, axes[i], *td).Poles)
		}
		return nil
	})
}

// addPoles takes in poles from another scan. One that falls on a crossing gets the crossing's digits.
func (e *Edge) addPoles(poles []float64) {
	for _, pole := range poles {
		if i := slices.IndexFunc(e.Crossings, func(c Crossing) bool { return math.Abs(c.Value-pole) < beside }); i >= 0 {
			pole = e.Crossings[i].Value
		}
		e.Poles = append(e.Poles, pole)
	}
	slices.Sort(e.Poles)
	e.Poles = slices.Compact(e.Poles)
}

// sharesFixedPointWithTD returns the settings of TD, if the cell's method is another with the same
// fixed point. Such a method, LSTD or GTD2 say, has TD's poles without its changes of stability.
func (s *Study) sharesFixedPointWithTD() (*setting.Settings, error) {
	c := s.cell
	own := float64(predicted(c, s.forecast).FixedPointError)
	if c.Task.Control || !c.Settings.Bootstrapping || c.Settings.Method.Name == "td" || c.Approximator.Size() > smallSize || !(own >= 1e-9*c.Scale()) {
		return nil, nil
	}
	td, err := s.single.Under("td")
	if err != nil || !(math.Abs(float64(s.predict(td[0]).Theory.FixedPointError)/own-1) < 1e-6) {
		return nil, err
	}
	return &td[0].Settings, nil
}

func (s *Study) edge(ctx context.Context, a axis, v setting.Settings) Edge {
	e := Edge{Setting: a.name, Stretches: []theory.Stretch{}, Crossings: []Crossing{}, Poles: []float64{}}
	if v.Offline() && (a.name == "off_policy_mix" || strings.HasPrefix(a.name, setting.Params)) {
		e.Skipped = "the dataset is fixed"
		return e
	}
	scan := &scan{Study: s, ctx: ctx, axis: a, settings: v}
	stretches, err := scan.run()
	if err != nil {
		e.Skipped = err.Error()
		return e
	}
	e.Intervals = scan.intervals
	if scan.undefined != nil {
		e.Undefined, _, _ = strings.Cut(scan.undefined.Error(), "\n")
	}
	for i, stretch := range stretches {
		from, to := a.value(stretch.From), a.value(stretch.To)
		if a.whole { // a change lies half way between two whole numbers
			from, to = a.value(min(stretch.From+beside, 1)), a.value(max(stretch.To-beside, 0))
		}
		e.Stretches = append(e.Stretches, theory.Stretch{From: from, To: to, Stability: stretch.Stability})
		if i == 0 || stretch.Stability == theory.Undefined || stretches[i-1].Stability == theory.Undefined {
			continue
		}
		crossing := Crossing{Value: from, Becomes: stretch.Stability}
		if !a.whole {
			crossing.By, crossing.Behavior = scan.mechanism(stretch.From, stretch.Stability), scan.behavior(stretch.From)
			if crossing.By != PolicyChange && scan.pole(stretch.From) {
				e.Poles = append(e.Poles, from)
			}
		}
		e.Crossings = append(e.Crossings, crossing)
	}
	return e
}

// obstacle says why a setting cannot be scanned at all.
func (s *scan) obstacle() error {
	switch used := s.spec == nil || s.spec.Used(&s.settings); {
	case s.forecast.Update == nil:
		return errors.New("there is no spectrum")
	case s.name == "off_policy_mix" && !used:
		return errors.New("the cell is on-policy")
	case s.name == "lambda" && !used:
		return fmt.Errorf("%s has no λ", s.settings.Method.Name)
	case s.forecast.Update.Derived() && (s.name == "lambda" || s.name == "n"):
		return fmt.Errorf("%s would have a memory, and has no Mean of its own", s.settings.Method.Name)
	case s.taskCost() > largestCost:
		return errTooLarge
	}
	return nil
}
