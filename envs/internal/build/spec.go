package build

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// A Spec describes an environment in Go as a file does in TOML, with the same defaults and checks.
type Spec struct {
	Name, Summary, Source string
	Gamma                 float64

	States      []State
	Actions     []string // their order, which breaks ties; by default that of first appearance
	Transitions []Transition

	Start     Shares // by state; uniform by default
	Weighting Shares // by state; if given, off-policy states are drawn from it independently
	Behavior  Shares // by action; uniform by default
	Target    Shares // by action; optimal by default

	InitialWeights       []float64 // ones by default
	InitialActionWeights []float64 // for control; by default each action gets a copy of InitialWeights

	Defaults map[string]any // default settings, such as "task", "alpha" and "steps"
}

// Shares gives a probability to each of some states or actions, by name.
type Shares map[string]float64

// A State is one state of a Spec. Give Features to all states or to none, and likewise ActionFeatures.
type State struct {
	Name             string
	Features         []float64
	ActionFeatures   map[string][]float64 // by default each action gets its own copy of Features
	Behavior, Target Shares               // replace those of the Spec
	Terminal         bool                 // entering it ends the episode
}

// A Transition gives an action of each state in From some of its outcomes. Repeated ones add up.
type Transition struct {
	From        []string // state names, or "*" for all
	Action      string   // may be left out if there is only one
	To          []string // share Probability equally; not needed when Done
	Probability float64  // may be left out of an action's only transition
	Reward      float64
	RewardSD    float64  // standard deviation of Gaussian noise on the reward
	Done        bool     // the episode ends
	Gamma       *float64 // replaces the Spec's discount on this transition
}

// Build checks the description and returns its MDP. The error lists every fault.
func (spec Spec) Build() (*mdp.MDP, error) {
	d := New(cmp.Or(spec.Name, "environment"), spec.Gamma)
	d.Summary, d.Source = spec.Summary, spec.Source
	if spec.Gamma == 0 {
		d.Assume(mdp.ZeroGamma, d.File, nil)
	}
	for _, state := range spec.States {
		details := &d.Details[d.AddState(Name{Text: state.Name})]
		details.Terminal = state.Terminal
		details.Behavior, details.Target = d.sharesOf(state.Behavior), d.sharesOf(state.Target)
		if state.Features != nil {
			details.Features = &FeatureRow{Vector: sparse.Dense(state.Features)}
		}
		for _, action := range slices.Sorted(maps.Keys(state.ActionFeatures)) {
			details.ActionFeatures = append(details.ActionFeatures, FeatureRow{Action: action, Vector: sparse.Dense(state.ActionFeatures[action])})
		}
	}
	d.ListActions(Names(spec.Actions))
	rows := make([]Row, len(spec.Transitions))
	for k, t := range spec.Transitions {
		rows[k] = Row{
			From: Names(t.From), To: Names(t.To),
			Outcome:        mdp.Outcome{Probability: t.Probability, Reward: t.Reward, RewardSD: t.RewardSD, Done: t.Done},
			certainIfAlone: t.Probability == 0,
		}
		if t.Action != "" {
			rows[k].Actions = []Name{{Text: t.Action}}
		}
		if t.Gamma != nil {
			rows[k].OwnGamma, rows[k].Gamma = true, *t.Gamma
		}
		if len(t.From) == 0 || len(t.To) == 0 && !t.Done {
			d.Fail(d.File, "Transitions[%d] needs From, and either To or Done", k)
		}
		if math.IsNaN(t.Probability) {
			d.Fail(d.File, "Transitions[%d]: probability = NaN: must be from 0 to 1", k)
		}
	}
	if len(d.Details) > 0 {
		d.AddRows(rows)
	}
	d.GivenStart, d.GivenWeighting = d.sharesOf(spec.Start), d.sharesOf(spec.Weighting)
	d.GivenBehavior, d.GivenTarget = d.sharesOf(spec.Behavior), d.sharesOf(spec.Target)
	d.GivenWeights.Values, d.GivenActionWeights.Values = spec.InitialWeights, spec.InitialActionWeights
	d.SetDefaults("", input.Of(spec.Defaults))
	return d.Finish()
}

func (d *Draft) sharesOf(given Shares) *Distribution {
	if len(given) == 0 {
		return nil
	}
	sh := &Distribution{Names: Names(slices.Sorted(maps.Keys(given))), Values: make([]float64, len(given))}
	for k, name := range sh.Names {
		sh.Values[k] = given[name.Text]
		if math.IsNaN(sh.Values[k]) {
			d.Fail(d.File, "%s = NaN: a probability must be from 0 to 1", input.Key(name.Text))
		}
	}
	return sh
}

// SetDefaults flattens a table of settings into dotted names.
func (d *Draft) SetDefaults(name string, v *input.Value) {
	switch data := v.Data.(type) {
	case *input.Table:
		if name != "" {
			name += "."
		}
		for k, key := range data.Keys {
			d.SetDefaults(name+key, data.Values[k])
		}
	case []*input.Value:
		d.Fail(v.Place, "defaults: %s = %s: a default is one value: put lists in the experiment file", name, v)
	default:
		if x, ok := data.(float64); ok && !input.Finite(x) {
			d.Fail(v.Place, "defaults: %s = %s: expected a finite number", name, v)
		}
		if d.Defaults == nil {
			d.Defaults, d.DefaultPlaces = map[string]any{}, map[string]input.Place{}
		}
		d.Defaults[name], d.DefaultPlaces[name] = v.Plain(), v.Place
	}
}

// Names wraps names that were written in Go, and so have no place.
func Names(names []string) []Name {
	list := make([]Name, len(names))
	for k, name := range names {
		list[k].Text = name
	}
	return list
}
