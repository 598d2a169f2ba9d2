package build

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// A Distribution holds probabilities of states or actions, as written.
type Distribution struct {
	At               input.Place
	Names            []Name
	Values           []float64 // NaN marks a fault that was already reported
	Uniform, Optimal bool      // a keyword stands in place of names
}

// divisor returns what to divide probabilities by to make them sum to 1. It forgives what rounding
// each of the terms to three places can explain, and records a fault for anything more.
func (d *Draft) divisor(at input.Place, sum float64, terms int, subject func() string) float64 {
	switch miss := math.Abs(sum - 1); {
	case miss <= mdp.Rounding || math.IsNaN(sum):
		return 1
	case miss <= min(0.0005*float64(terms), 0.01)+mdp.Rounding:
		d.Assume(mdp.ScaledProbabilities, at, note.Values{"subject": subject(), "sum": fmt.Sprintf("%.12g", sum)})
		return sum
	case d.Faults.Full():
	case miss <= 0.02*float64(terms):
		d.Fail(at, `%s: probabilities sum to %.12g, not 1: if they are rounded, write fractions such as "1/3"`, subject(), sum)
	default:
		d.Fail(at, "%s: probabilities sum to %.12g, not 1: look for one that is missing, repeated or mistyped", subject(), sum)
	}
	return 1
}

// resolve returns the distribution by number, or nil after a fault.
func (d *Draft) resolve(given *Distribution, key, kind string, known *input.Names) []float64 {
	p, sound := make([]float64, len(known.List)), true
	for k, name := range given.Names {
		value := given.Values[k]
		if value < 0 && key == "weighting" {
			d.Fail(name.At, "weighting: %s = %v: must be 0 or more", input.Key(name.Text), value)
			value = math.NaN()
		} else if value < 0 || value > 1+mdp.Rounding && key != "weighting" {
			d.Fail(name.At, "%s: %s = %v: a probability must be from 0 to 1", key, input.Key(name.Text), value)
			value = math.NaN()
		}
		if i := d.Find(kind, known, name); i >= 0 && !math.IsNaN(value) {
			p[i] += value
		} else {
			sound = false
		}
	}
	if !sound {
		return nil
	}
	sum := Sum(p)
	if key != "weighting" || sum == 0 || !input.Finite(sum) || math.Abs(sum-1) <= mdp.Rounding { // a weighting counts in proportion
		sum = d.divisor(given.At, sum, len(given.Names), func() string { return key })
	}
	Divide(p, sum)
	return p
}

func (d *Draft) finishStart() {
	if d.Start == nil || d.GivenStart != nil {
		d.Start = d.overStates(d.GivenStart, "start")
	}
	if d.GivenWeighting != nil {
		d.Weighting = d.overStates(d.GivenWeighting, "weighting")
	}
}

// overStates is uniform, over the states that are not terminal, unless given says otherwise.
func (d *Draft) overStates(given *Distribution, key string) []float64 {
	if given != nil && !given.Uniform {
		return d.resolve(given, key, "state", &d.StateNames)
	}
	p := make([]float64, len(d.States))
	for s, state := range d.Details {
		if !state.Terminal {
			p[s] = 1
		}
	}
	if !slices.Contains(p, 1) {
		d.Fail(d.File, "every state is terminal: an episode needs a state to start in")
	}
	Divide(p, Sum(p))
	return p
}

func (d *Draft) finishPolicies() {
	d.Behavior = d.policy("behavior", d.GivenBehavior, func(s *StateDetails) *Distribution { return s.Behavior })
	target := d.policy("target", d.GivenTarget, func(s *StateDetails) *Distribution { return s.Target })
	partly, complete := d.GivenTarget != nil && !d.GivenTarget.Optimal, true
	d.TargetPlaces = make([]input.Place, len(d.States))
	for s, state := range d.Details {
		d.TargetPlaces[s] = d.File
		for _, given := range []*Distribution{d.GivenBehavior, state.Behavior, d.GivenTarget, state.Target} {
			if given != nil {
				d.TargetPlaces[s] = given.At
			}
		}
		partly = partly || state.Target != nil && !state.Target.Optimal
		if row := d.Row(d.Behavior, s); Sum(row) == 0 {
			makeUniform(row)
		}
		complete = complete && Sum(d.Row(target, s)) > 0
	}
	if complete {
		d.Target = target
	} else if partly {
		d.PartTarget = target
	}
	d.Faults.Add(d.CheckCoverage(target, d.Behavior))
}

func makeUniform(row []float64) { floats.AddConst(1/float64(len(row)), row) }

// policy leaves zeros in the states that have a choice and about which nothing is said.
func (d *Draft) policy(key string, common *Distribution, own func(*StateDetails) *Distribution) mdp.Policy {
	var byAction []float64
	if common != nil && !common.Uniform && !common.Optimal {
		byAction = d.resolve(common, key, "action", &d.ActionNames)
	}
	p := make(mdp.Policy, len(d.Pairs))
	for s := range d.Details {
		row, given := d.Row(p, s), own(&d.Details[s])
		switch {
		case len(row) == 0 || d.Stopped():
		case given != nil && d.Details[s].Terminal && given.Values != nil && Sum(given.Values) == 0:
			makeUniform(row) // a matrix of probabilities often has zeros where nothing is left to choose
		case given != nil && !given.Uniform && !given.Optimal:
			subject := fmt.Sprintf("%s of state %q", key, d.States[s])
			if lacking := d.fillRow(row, s, d.resolve(given, subject, "action", &d.ActionNames)); lacking >= 0 {
				d.Fail(given.At, "%s: the state does not offer %q: add a transition for it, or leave it out", subject, d.Actions[lacking])
			}
		case len(row) == 1 || given != nil && given.Uniform || given == nil && common != nil && common.Uniform:
			makeUniform(row)
		case given == nil:
			if lacking := d.fillRow(row, s, byAction); lacking >= 0 {
				d.renormalize(row, common.At, key, s, lacking)
			}
		}
	}
	return p
}

// fillRow copies probabilities by action into the row of state s. It returns an action that has a
// probability but that the state does not offer, or -1.
func (d *Draft) fillRow(row []float64, s int, byAction []float64) int {
	pairs, k, lacking := d.Pairs[d.First[s]:d.First[s+1]], 0, -1
	for a, p := range byAction {
		if k < len(pairs) && pairs[k].Action == a {
			row[k] = p
			k++
		} else if p > 0 && lacking < 0 {
			lacking = a
		}
	}
	return lacking
}

// renormalize fits a policy for all states to one that lacks some of its actions.
func (d *Draft) renormalize(row []float64, at input.Place, key string, s, lacking int) {
	if sum := Sum(row); sum > 0 {
		Divide(row, sum)
		d.Assume(mdp.MissingAction, at, note.Values{"policy": key, "state": d.States[s], "action": d.Actions[lacking]})
	} else {
		d.Assume(mdp.NoActionOffered, at, note.Values{"policy": key, "state": d.States[s]})
	}
}
