package train

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/internal/cell"
)

const (
	// A network has run away if its value error has passed runawayRatio times the problem's scale.
	runawayRatio = 10
	// Gradients that differ by less than this share of their length count as equal.
	sameGradient = 1e-3
)

// dead reports that a network cannot tell the visited states apart: for each action, the gradient
// is the same in all of them. Its values then do not depend on the state, and no update can change
// that. Equal values alone would not show it, since the true values may be equal too.
func dead(f approx.Function, t *cell.Task) bool {
	byAction := map[int][]float64{}
	gradient := make([]float64, len(f.Weights()))
	for point, d := range t.Visits {
		if d == 0 {
			continue
		}
		action := 0
		if t.Control {
			action = t.MDP.Pairs[point].Action
		}
		clear(gradient)
		f.SumGradients(gradient, []approx.Term{{Point: point, Scale: 1}})
		first, seen := byAction[action]
		if !seen {
			byAction[action] = append(first, gradient...)
		} else if !(floats.Distance(first, gradient, 2) <= sameGradient*norm(first)) {
			return false
		}
	}
	return true
}

// watchForSpike measures a network between checkpoints if one point's error sets a record, since
// a network can run away and die within a few steps. Records are rare, and rarer where a
// measurement costs more.
func (b *learners) watchForSpike(l *learner, point int) {
	if miss := math.Abs(l.Estimate.Value(point) - b.gauge.Truth[point]); miss > l.record {
		l.record = miss * (1 + float64(min(len(b.values), 100))/400)
		l.spike = max(l.spike, b.gauge.ValueError(cell.ReadValues(b.values, l.Estimate), b.gauge.scale))
	}
}

func (b *learners) fate(_, lane int) (spike float64, died bool) {
	l := b.byLane[lane]
	if b.lead.Holder.Gradients() != nil {
		return 0, false
	}
	holder := b.lead.Holder
	return l.spike, dead(holder.New(l.Values.Weights(), cell.NoLimit), b.gauge.Task) && !dead(holder.New(b.initial, cell.NoLimit), b.gauge.Task)
}
