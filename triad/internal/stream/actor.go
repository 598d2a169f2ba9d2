package stream

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/learn"
)

// An actor takes the steps of control. It acts by the Explorer with the task's chance, and
// otherwise greedily, breaking ties at random so that equal initial values do not trap it.
type actor struct {
	*Stream
	moves, actions envs.Rand
	state          int
	chosen         action
	hasChosen      bool
	prefetcher     approx.Prefetcher // the Estimate, if it is one
}

// An action is a pair, with its probability under the learned and the acting policy.
type action struct {
	pair             int
	target, behavior float64
}

func newActor(st *Stream, seed int64) *actor {
	a := &actor{Stream: st, moves: envs.NewRand(seed, forMoves), actions: envs.NewRand(seed, forActions)}
	a.state = a.Sampler.Begin(&a.moves)
	a.prefetcher, _ = st.learner.Estimate.(approx.Prefetcher)
	return a
}

func (a *actor) fill(block []learn.Transition) {
	if !a.hasChosen {
		a.choose()
	}
	t, outcome := &block[0], a.Sampler.Draw(a.chosen.pair, &a.moves)
	a.observe(t, outcome)
	if a.prefetcher != nil && t.Discount != 0 {
		a.prefetcher.Prefetch(t.From, t.To)
	}
	if !a.hasChosen {
		a.rate()
	}
	t.Target, t.Behavior = a.chosen.target, a.chosen.behavior

	if a.state = int(a.next[outcome]); a.state == ended || a.task.Independent {
		a.state = a.Sampler.Begin(&a.moves)
	}
	// SARSA's target is the action taken next, so that is chosen before the update.
	if a.hasChosen = !a.task.OffPolicy && t.Discount != 0; a.hasChosen {
		a.choose()
		a.rate()
		t.To = a.chosen.pair
	}
}

// choose picks the pair to take in the present state. It reads the values only to act greedily.
func (a *actor) choose() {
	first, last := a.task.MDP.First[a.state], a.task.MDP.First[a.state+1]
	if a.explore == 1 || a.actions.Float64() < a.explore {
		a.chosen.pair = first + pick(a.task.Explorer[first:last], a.actions.Float64())
		return
	}
	tied := a.greedyPairs(a.state)
	if a.chosen.pair = tied[0]; len(tied) > 1 {
		a.chosen.pair = tied[a.actions.IntN(len(tied))]
	}
}

// rate gives the chosen pair its probabilities, if anything reads them.
func (a *actor) rate() {
	if a.Lean && !a.weighsReturns {
		return
	}
	c, tied, among := &a.chosen, a.greedyPairs(a.state), 0
	for _, best := range tied {
		among += kernel.Count(best == c.pair)
	}
	greedy := float64(among)
	if len(tied) > 1 {
		greedy /= float64(len(tied))
	}
	c.behavior = (1-a.explore)*greedy + a.explore*a.task.Explorer[c.pair]
	if c.target = c.behavior; a.task.OffPolicy {
		c.target = greedy
	}
}

// pick inverts a distribution at u, without a branch. Rounding never leads it to an entry of probability 0.
func pick(probabilities []float64, u float64) (index int) {
	for i, p := range probabilities {
		index += (kernel.Count(p > 0) & kernel.Count(u >= 0)) * (i - index)
		u -= p
	}
	return index
}
