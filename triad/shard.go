package triad

import (
	"cmp"
	"slices"
)

// shard deals the cells out back and forth, the costliest first.
func (p *Plan) shard(number, count int) []planned {
	if count <= 1 {
		return p.cells
	}
	costs := make([]float64, len(p.cells))
	for i, c := range p.cells {
		costs[i] = c.cost()
	}
	var dealt []planned
	for i, c := range slices.SortedStableFunc(slices.Values(p.cells), func(a, b planned) int { return cmp.Compare(costs[b.index], costs[a.index]) }) {
		seat := i % count
		if i/count%2 == 1 {
			seat = count - 1 - seat
		}
		if seat == number-1 {
			dealt = append(dealt, c)
		}
	}
	return slices.SortedFunc(slices.Values(dealt), func(a, b planned) int { return a.index - b.index })
}

// cost ranks cells by their work, roughly.
func (c planned) cost() float64 {
	if c.Skip != "" {
		return 0
	}
	perUpdate := max(float64(c.Settings.Batch), 1)
	if c.Settings.Expected {
		perUpdate *= float64(c.Approximator.Points)
	}
	if c.Approximator.Gradients() == nil {
		perUpdate *= float64(c.Approximator.Size())
	}
	if c.Settings.Control || c.Settings.Method.Plain == nil {
		perUpdate *= 10
	}
	return c.updates() * perUpdate
}
