package train

import (
	"math"
	"slices"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// An Update is one step of a run, in full.
type Update struct {
	Outcome int // the number of the outcome that the step began with; −1 for an expected update
	learn.Transition
	Delta   float64   // r + γ v(s′) − v(s), before the update
	Weights []float64 // after it
}

// Trace returns the first updates of a cell's first run: fewer than asked if the run ends or stops.
func Trace(c *cell.Cell, count int) ([]Update, error) {
	l, err := (&worker{Group: NewGroup([]*cell.Cell{c}, false)}).newLearner(c, 0)
	if err != nil {
		return nil, err
	}
	var outcomes []int
	if l.stream != nil {
		l.stream.Observer = func(outcome int) { outcomes = append(outcomes, outcome) }
		l.IgnoresPolicy = false // so that δ is taken toward the greedy pair
	}
	var updates []Update
	for l.step < min(count, c.Settings.Steps) && l.stoppedAt == 0 {
		u := Update{Outcome: -1, Delta: math.NaN()}
		if l.expected == nil {
			var t learn.Transition
			l.stream.Next(&t)
			u = Update{Outcome: outcomes[l.step], Transition: t, Delta: t.Delta(l.Estimate)}
			l.rule.Learn(&t, l.alpha())
		} else if err := l.expected.update(); err != nil {
			return nil, err
		}
		l.endStep()
		weights, _ := l.read()
		u.Weights = slices.Clone(weights)
		updates = append(updates, u)
	}
	return updates, nil
}
