package envs

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/input"
)

// shares is a distribution over states or actions, as written.
type shares struct {
	at               input.Place
	names            []word
	values           []float64 // NaN marks a fault that was already reported
	uniform, optimal bool      // a keyword stands in place of names
}

// exactly is how far from 1 a sum of probabilities may be from floating-point error alone.
// Such sums are left as they are, so that a printed environment reads back unchanged.
const exactly = 1e-11

// divisor returns what to divide probabilities by to make them sum to 1. It forgives what rounding
// each of the terms to three places can explain, and records a fault for anything more.
func (d *draft) divisor(at input.Place, sum float64, terms int, subject func() string) float64 {
	switch miss := math.Abs(sum - 1); {
	case miss <= exactly || math.IsNaN(sum):
		return 1
	case miss <= min(0.0005*float64(terms), 0.01)+exactly:
		d.note(at, "%s: probabilities sum to %.12g; they and any like them were scaled to sum to 1", subject(), sum)
		return sum
	case d.faults.Full():
	case miss <= 0.02*float64(terms):
		d.fail(at, `%s: probabilities sum to %.12g, not 1: if they are rounded, write fractions such as "1/3"`, subject(), sum)
	default:
		d.fail(at, "%s: probabilities sum to %.12g, not 1: look for one that is missing, repeated or mistyped", subject(), sum)
	}
	return 1
}

// resolve returns the distribution by number, or nil after a fault.
func (d *draft) resolve(sh *shares, key, kind string, known *input.Names) []float64 {
	p, sound := make([]float64, len(known.List)), true
	for k, name := range sh.names {
		value := sh.values[k]
		if value < 0 && key == "weighting" {
			d.fail(name.at, "weighting: %s = %v: must be 0 or more", input.Key(name.text), value)
			value = math.NaN()
		} else if value < 0 || value > 1+exactly && key != "weighting" {
			d.fail(name.at, "%s: %s = %v: a probability must be from 0 to 1", key, input.Key(name.text), value)
			value = math.NaN()
		}
		if i := d.find(kind, known, name); i >= 0 && !math.IsNaN(value) {
			p[i] += value
		} else {
			sound = false
		}
	}
	if !sound {
		return nil
	}
	sum := floats.Sum(p)
	if key != "weighting" || sum == 0 || !finite(sum) || math.Abs(sum-1) <= exactly { // a weighting counts in proportion
		sum = d.divisor(sh.at, sum, len(sh.names), func() string { return key })
	}
	divide(p, sum)
	return p
}

func divide(x []float64, divisor float64) {
	for i := range x {
		x[i] /= divisor
	}
}

func (d *draft) finishStart() {
	if d.Start == nil || d.start != nil {
		d.Start = d.overStates(d.start, "start")
	}
	if d.weighting != nil {
		d.Weighting = d.overStates(d.weighting, "weighting")
	}
}

// overStates is uniform, over the states that are not terminal, unless sh says otherwise.
func (d *draft) overStates(sh *shares, key string) []float64 {
	if sh != nil && !sh.uniform {
		return d.resolve(sh, key, "state", &d.states)
	}
	p := make([]float64, len(d.States))
	for s, state := range d.details {
		if !state.terminal {
			p[s] = 1
		}
	}
	if !slices.Contains(p, 1) {
		d.fail(d.origin, "every state is terminal: an episode needs a state to start in")
	}
	divide(p, floats.Sum(p))
	return p
}

func (d *draft) finishPolicies() {
	d.Behavior = d.policy("behavior", d.behavior, func(s *stateDraft) *shares { return s.behavior })
	target := d.policy("target", d.target, func(s *stateDraft) *shares { return s.target })
	given, complete := d.target != nil && !d.target.optimal, true
	d.targetPlaces = make([]input.Place, len(d.States))
	for s, state := range d.details {
		d.targetPlaces[s] = d.origin
		for _, sh := range []*shares{d.behavior, state.behavior, d.target, state.target} {
			if sh != nil {
				d.targetPlaces[s] = sh.at
			}
		}
		given = given || state.target != nil && !state.target.optimal
		if row := d.row(d.Behavior, s); floats.Sum(row) == 0 {
			spread(row)
		}
		complete = complete && floats.Sum(d.row(target, s)) > 0
	}
	if complete {
		d.Target = target
	} else if given {
		d.partTarget = target
	}
	d.faults.Add(d.CheckCoverage(target, d.Behavior))
}

func spread(row []float64) { floats.AddConst(1/float64(len(row)), row) }

// policy leaves zeros in the states that have a choice and about which nothing is said.
func (d *draft) policy(key string, common *shares, own func(*stateDraft) *shares) Policy {
	var byAction []float64
	if common != nil && !common.uniform && !common.optimal {
		byAction = d.resolve(common, key, "action", &d.actions)
	}
	p := make(Policy, len(d.Pairs))
	for s := range d.details {
		row, sh := d.row(p, s), own(&d.details[s])
		switch {
		case len(row) == 0 || d.stopped():
		case sh != nil && d.details[s].terminal && sh.values != nil && floats.Sum(sh.values) == 0:
			spread(row) // a matrix of probabilities often has zeros where nothing is left to choose
		case sh != nil && !sh.uniform && !sh.optimal:
			subject := fmt.Sprintf("%s of state %q", key, d.States[s])
			if lacking := d.place(row, s, d.resolve(sh, subject, "action", &d.actions)); lacking >= 0 {
				d.fail(sh.at, "%s: the state does not offer %q: add a transition for it, or leave it out", subject, d.Actions[lacking])
			}
		case len(row) == 1 || sh != nil && sh.uniform || sh == nil && common != nil && common.uniform:
			spread(row)
		case sh == nil:
			if lacking := d.place(row, s, byAction); lacking >= 0 {
				d.shareOut(row, common.at, key, s, lacking)
			}
		}
	}
	return p
}

// place copies probabilities by action into the row of state s. It returns an action that has a
// probability but that the state does not offer, or -1.
func (d *draft) place(row []float64, s int, byAction []float64) int {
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

// shareOut fits a policy for all states to one that lacks some of its actions.
func (d *draft) shareOut(row []float64, at input.Place, key string, s, lacking int) {
	if sum := floats.Sum(row); sum > 0 {
		divide(row, sum)
		d.note(at, key+": state %q does not offer %q; in such states the other actions share its probability", d.States[s], d.Actions[lacking])
	} else {
		d.note(at, key+": state %q offers none of its actions; such states keep the default", d.States[s])
	}
}
