package build

import (
	"fmt"
	"slices"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// A FeatureRow is the features of a state, or of one of its actions.
type FeatureRow struct {
	At     input.Place
	Action string
	sparse.Vector
}

// Weights holds initial weights as written.
type Weights struct {
	At     input.Place
	Values []float64
	Fill   bool // one number stands for every weight
}

func (d *Draft) finishFeatures() {
	rows := make([]*FeatureRow, len(d.States))
	for s, state := range d.Details {
		rows[s] = state.Features
	}
	first := slices.IndexFunc(rows, func(row *FeatureRow) bool { return row != nil })
	switch {
	case d.BadFeatures:
	case first >= 0 && d.Generator != nil:
		d.Fail(rows[first].At, "state %q has features, and line %d generates them: keep one of the two", d.States[first], d.Generator.At.Line)
	case first >= 0:
		d.Features = d.matrix(rows, d.FeatureCount, func(s int) (int, string) { return s, fmt.Sprintf("state %q", d.States[s]) })
	case d.Generator != nil:
		d.Features = d.generate(*d.Generator)
	default:
		g := d.defaultGenerator()
		d.Features = d.generate(g)
		d.Assume(mdp.DefaultFeatures, d.File, note.Values{"features": g.String()})
	}
	sound := d.finishActionFeatures()
	if d.Features != nil && sound {
		d.finishWeights()
	}
}

func (d *Draft) finishActionFeatures() bool {
	if !slices.ContainsFunc(d.Details, func(s StateDetails) bool { return s.ActionFeatures != nil }) {
		return true
	}
	rows := make([]*FeatureRow, len(d.Pairs))
	for s, state := range d.Details {
		for k, row := range state.ActionFeatures {
			a := d.Find("action", &d.ActionNames, Name{Text: row.Action, At: row.At})
			if i := slices.IndexFunc(d.Pairs[d.First[s]:d.First[s+1]], func(p mdp.Pair) bool { return p.Action == a }); i >= 0 {
				rows[d.First[s]+i] = &state.ActionFeatures[k]
			} else if a >= 0 {
				d.Fail(row.At, "action_features: state %q does not offer %q: add a transition for it, or leave it out", d.States[s], row.Action)
			}
		}
	}
	d.ActionFeatures = d.matrix(rows, d.ActionFeatureCount, func(i int) (int, string) {
		pair := d.Pairs[i]
		return pair.State, fmt.Sprintf("action %q of state %q", d.Actions[pair.Action], d.States[pair.State])
	})
	return d.ActionFeatures != nil
}

// matrix stacks rows of one length: count, if that was given, or else that of the first full row.
// owner returns the state that a row belongs to, and the row's name. The result is nil after a fault.
func (d *Draft) matrix(rows []*FeatureRow, count int, owner func(int) (int, string)) *sparse.Matrix {
	model := "the stated count"
	if i := slices.IndexFunc(rows, func(row *FeatureRow) bool { return row != nil && row.Index() == nil }); count == 0 && i >= 0 {
		count = len(rows[i].Value())
		_, model = owner(i)
	}
	var entries []sparse.Entry
	sound, width := true, count
	fault := func(i int, format string, args ...any) {
		s, name := owner(i)
		at := d.Details[s].at
		if rows[i] != nil {
			at = rows[i].At
		} else if d.Details[s].Terminal {
			return // its value is zero, and so are its features
		}
		sound = false
		d.Fail(at, "%s "+format, append([]any{name}, args...)...)
	}
	for i, row := range rows {
		switch {
		case d.Stopped():
			return nil
		case row == nil:
			fault(i, "has no features, though others have: give them to all or to none")
		case row.Index() == nil && len(row.Value()) == 0:
			fault(i, "has an empty list of features: give at least one number")
		case row.Index() == nil && len(row.Value()) != count:
			fault(i, "has features of length %d, but %s has %d: give all the same length", len(row.Value()), model, count)
		case count > 0 && len(row.Index()) > 0 && int(slices.Max(row.Index())) >= count:
			fault(i, "has feature number %d, but there are %d, numbered from 0", slices.Max(row.Index()), count)
		case slices.ContainsFunc(row.Value(), func(x float64) bool { return !input.Finite(x) }):
			fault(i, "has a feature that is not a finite number")
		default:
			for k, x := range row.Value() {
				if row.Index() != nil {
					k = int(row.Index()[k])
				}
				width = max(width, k+1)
				if x != 0 {
					entries = append(entries, sparse.Entry{Row: i, Col: k, Value: x})
				}
			}
			d.featuresFit(row.At, width, len(entries))
		}
	}
	if !sound || d.Stopped() {
		return nil
	}
	return sparse.New(len(rows), max(width, 1), entries)
}

func (d *Draft) featuresFit(at input.Place, count, values int) bool {
	return d.fits(at, count, MaxFeatures, "features", "use fewer") &&
		d.fits(at, values, MaxFeatureValues, "non-zero feature values", "use fewer features, or sparse ones such as tiles")
}

func (d *Draft) finishWeights() {
	_, count := d.Features.Dims()
	pairCount := d.PairFeatureCount()
	if !d.fits(d.File, pairCount, MaxFeatureValues, "features times actions", "use fewer of either") {
		return
	}
	d.InitialWeights = d.initial("initial_weights", d.GivenWeights, count, pairCount)
	d.InitialActionWeights = d.initial("initial_action_weights", d.GivenActionWeights, pairCount, pairCount)
	if d.GivenWeights.Fill && d.GivenActionWeights.Values == nil && d.ActionFeatures != nil {
		d.InitialActionWeights = d.initial("initial_weights", d.GivenWeights, pairCount, pairCount)
	}
}

// initial returns count weights, or as many as control needs if that many were written.
func (d *Draft) initial(key string, w Weights, count, pairCount int) []float64 {
	switch {
	case w.Values == nil:
	case slices.ContainsFunc(w.Values, func(x float64) bool { return !input.Finite(x) }):
		d.Fail(w.At, "%s: expected finite numbers", key)
	case w.Fill:
		return slices.Repeat(w.Values, count)
	case len(w.Values) != count && len(w.Values) != pairCount:
		d.Fail(w.At, "%s has length %d, but the features have length %d: give one weight for each, or one number for all", key, len(w.Values), count)
	}
	return slices.Clone(w.Values)
}
