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

// spikes holds what is seen of a network between checkpoints, where it can run away and die.
type spikes struct {
	record float64 // the error at one point that calls for a measurement
	peak   float64 // the largest value error that was measured for that reason
	at     int     // and its time
}

// watchForSpike is given the point that is about to be updated.
func (l *learner) watchForSpike(point int) {
	if l.Nonlinear {
		l.measureIfRecord(point)
	}
}

// measureIfRecord takes the value error if one point's error sets a record. Records are rare, and
// are made rarer where a measurement costs more.
func (l *learner) measureIfRecord(point int) {
	if miss := math.Abs(l.Estimate.Value(point) - l.Truth[point]); miss > l.spikes.record {
		l.spikes.record = miss * (1 + float64(min(len(l.values), 100))/400)
		if e := l.ValueError(cell.ReadValues(l.values, l.Estimate), l.scale); !(e <= l.spikes.peak) {
			l.spikes.peak, l.spikes.at = e, *l.clock
		}
	}
}

// dead reports that with the weights w the network cannot tell the visited states apart: for each
// action, the gradient is the same in all of them. Its values then do not depend on the state, and no
// update can change that. Equal values alone would not show it, since the true values may be equal too.
func (l *learner) dead(w []float64) bool {
	f, gradient, byAction := l.cell.Approximator.New(w, cell.NoLimit), make([]float64, len(w)), map[int][]float64{}
	for point, d := range l.Visits {
		if d == 0 {
			continue
		}
		clear(gradient)
		f.SumGradients(gradient, []approx.Term{{Point: point, Scale: 1}})
		first, seen := byAction[l.action(point)]
		if !seen {
			byAction[l.action(point)] = append(first, gradient...)
		} else if !(floats.Distance(first, gradient, 2) <= sameGradient*norm(first)) {
			return false
		}
	}
	return true
}
