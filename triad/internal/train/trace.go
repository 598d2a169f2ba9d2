package train

import (
	"math"
	"slices"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
)

// An Update is one step of a run, in full.
type Update struct {
	// Pair is the one that the step began with, or −1 for an expected update. Next is the state
	// that it led to, or −1 at the end of an episode.
	Pair, Next int
	learn.Transition
	Delta   float64   // r + γ v(s′) − v(s), before the update
	Weights []float64 // after it
}

// Trace returns the first updates of a cell's first run: fewer than asked if the run ends or stops.
func Trace(c *cell.Cell, count int) ([]Update, error) {
	w := &worker{Group: NewGroup([]*cell.Cell{c}, false)}
	record := w.newRecorder(0, 0)
	l, err := w.newLearner(c, &record)
	if err != nil {
		return nil, err
	}
	var taken []Update
	if l.stream != nil {
		l.stream.Observer = func(pair, next int) { taken = append(taken, Update{Pair: pair, Next: next}) }
		l.IgnoresPolicy = false // so that δ is taken toward the greedy pair
	}
	var updates []Update
	for l.step < count && l.runningBefore(c.Settings.Length()) {
		u := Update{Pair: -1, Delta: math.NaN()}
		if l.expected == nil {
			var t learn.Transition
			l.stream.Next(&t)
			u = taken[l.step]
			u.Transition, u.Delta = t, t.Delta(l.Estimate)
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
