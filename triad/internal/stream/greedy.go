package stream

import (
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/learn"
)

// greedy finds each state's pairs of highest value. It remembers them until the next update,
// because a return that looks far ahead meets the same states again.
type greedy struct {
	q       learn.Values
	first   []int // each state's first pair
	updates int   // raising it forgets everything

	known []struct{ updates, count int } // by state: when its pairs were found, and how many tie
	pairs []int                          // a state's greedy pairs lie where its own pairs start
}

func newGreedy(m *envs.MDP, q learn.Values) greedy {
	return greedy{q: q, first: m.First, known: make([]struct{ updates, count int }, len(m.States)), pairs: make([]int, len(m.Pairs))}
}

func (g *greedy) greedyPairs(state int) []int {
	first, known := g.first[state], &g.known[state]
	if known.updates != g.updates {
		known.updates, known.count = g.updates, argmax(g.pairs[first:g.first[state+1]], g.q, first)
	}
	return g.pairs[first:][:known.count]
}

// greedyShare returns the probability that the greedy policy takes a pair in its state.
func (g *greedy) greedyShare(state, pair int) float64 {
	tied, among := g.greedyPairs(state), 0
	for _, best := range tied {
		among += kernel.Count(best == pair)
	}
	if len(tied) == 1 { // as usual, and it spares a division
		return float64(among)
	}
	return float64(among) / float64(len(tied))
}

// argmax writes the best of len(dst) pairs from first on to dst, and counts them: at least one,
// even among NaNs. It has no branches, which the processor would often guess wrong.
func argmax(dst []int, q learn.Values, first int) int {
	dst[0] = first
	highest, n := q.Value(first), 1
	for pair := first + 1; pair < first+len(dst); pair++ {
		value := q.Value(pair)
		n *= kernel.Count(!(value > highest))
		dst[n] = pair
		n += kernel.Count(value >= highest)
		highest = max(highest, value)
	}
	return n
}
