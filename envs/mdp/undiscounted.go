package mdp

import (
	"math"
	"slices"
)

// An exitFinder keeps policy iteration sound under γ = 1, where a policy has finite values only if from
// every state it comes to an exit: the end of the episode, a discount, or a rest, which is an
// endless loop that pays nothing. See Bertsekas and Tsitsiklis (1991) on stochastic shortest paths.
type exitFinder struct {
	*MDP
	into [][]int // by state: the undiscounted pairs that can lead to it
	rest []int   // by state: a pair with which it can go on for ever unpaid, or -1
}

// undiscounted reports whether every outcome of the pair continues with discount 1.
func (m *MDP) undiscounted(pair Pair) bool {
	return !slices.ContainsFunc(pair.Outcomes, func(o Outcome) bool { return m.Discount(o) != 1 })
}

func newExits(m *MDP) *exitFinder {
	e := &exitFinder{MDP: m, into: make([][]int, len(m.States))}
	for i, pair := range m.Pairs {
		if m.undiscounted(pair) {
			for _, o := range pair.Outcomes {
				e.into[o.Next] = append(e.into[o.Next], i)
			}
		}
	}
	e.rest = e.loop(func(i int) bool {
		mean, size := 0.0, 0.0
		for _, o := range m.Pairs[i].Outcomes {
			mean, size = mean+o.Probability*o.Reward, size+o.Probability*math.Abs(o.Reward)
		}
		return math.Abs(mean) <= rounding*size
	})
	return e
}

// loop returns for each state its first pair that can go on for ever, undiscounted, on allowed
// pairs alone, or -1. It strikes out states that have no such pair, then the pairs into them.
func (e *exitFinder) loop(allowed func(pair int) bool) []int {
	alive, count := make([]bool, len(e.Pairs)), make([]int, len(e.States))
	for i, pair := range e.Pairs {
		alive[i] = e.undiscounted(pair) && allowed(i)
		if alive[i] {
			count[pair.State]++
		}
	}
	var struck []int
	for s, n := range count {
		if n == 0 {
			struck = append(struck, s)
		}
	}
	for k := 0; k < len(struck); k++ {
		for _, i := range e.into[struck[k]] {
			if s := e.Pairs[i].State; alive[i] {
				alive[i] = false
				count[s]--
				if count[s] == 0 {
					struck = append(struck, s)
				}
			}
		}
	}
	first := slices.Repeat([]int{-1}, len(e.States))
	for i, pair := range slices.Backward(e.Pairs) {
		if alive[i] {
			first[pair.State] = i
		}
	}
	return first
}

// steer marks as safe every state from which allowed pairs can reach an end or a safe state, and
// points greedy that way. It takes the pair likeliest to get nearer, to keep episodes short.
func (e *exitFinder) steer(greedy []int, safe []bool, allowed func(pair int) bool) {
	queued := slices.Clone(safe)
	var queue []int
	enqueue := func(i int) {
		if s := e.Pairs[i].State; !queued[s] && allowed(i) {
			queued[s], queue = true, append(queue, s)
		}
	}
	for i, pair := range e.Pairs {
		if !e.undiscounted(pair) || slices.ContainsFunc(pair.Outcomes, func(o Outcome) bool { return safe[o.Next] }) {
			enqueue(i)
		}
	}
	for k := 0; k < len(queue); k++ {
		s, most := queue[k], 0.0
		for i := e.First[s]; i < e.First[s+1]; i++ {
			nearer := 0.0
			for _, o := range e.Pairs[i].Outcomes {
				if e.Discount(o) < 1 || safe[o.Next] {
					nearer += o.Probability
				}
			}
			if nearer > most && allowed(i) {
				greedy[s], most = i, nearer
			}
		}
		safe[s] = true
		for _, i := range e.into[s] {
			enqueue(i)
		}
	}
}

// chosen allows the pairs of a deterministic policy.
func (e *exitFinder) chosen(greedy []int) func(int) bool {
	return func(i int) bool { return greedy[e.Pairs[i].State] == i }
}

// begin sets greedy to a policy with finite values that rests wherever it can, so that no later
// value is below that of resting. It returns a state that has no exit, or -1.
func (e *exitFinder) begin(greedy []int) int {
	safe := make([]bool, len(greedy))
	for s, i := range e.rest {
		if i >= 0 {
			greedy[s], safe[s] = i, true
		}
	}
	e.steer(greedy, safe, func(int) bool { return true })
	return slices.Index(safe, false)
}

// keepEnding undoes switches that closed a loop which gains nothing: only rounding can have made
// them look better. A loop that does gain stays, and the next evaluation finds its infinite value.
func (e *exitFinder) keepEnding(greedy, before []int, v []float64) {
	safe := make([]bool, len(greedy))
	for s, i := range e.rest {
		safe[s] = i >= 0 && v[s] <= 0
	}
	e.steer(greedy, safe, e.chosen(greedy))
	if !slices.Contains(safe, false) {
		return
	}
	totals, _, err := e.follow(e.EpsilonGreedy(greedy, 0)).totals()
	if err == nil && slices.Contains(totals, math.Inf(1)) {
		return
	}
	for s := range greedy {
		if !safe[s] {
			greedy[s] = before[s]
		}
	}
}

// finish marks as resting the states from which no tied pairs lead to an end, and which are worth
// nothing, and points greedy to their rest. It returns a state where a loop of rewards that cancel
// does better than every exit, or -1.
func (e *exitFinder) finish(greedy []int, resting, tied []bool, v, size []float64) int {
	ends := make([]bool, len(greedy))
	e.steer(greedy, ends, func(i int) bool { return tied[i] })
	for s, i := range e.rest {
		if !ends[s] && i >= 0 && v[s] <= Tolerance*size[s] {
			greedy[s], resting[s] = i, true
		}
	}
	losing := e.loop(func(i int) bool {
		s := e.Pairs[i].State
		return tied[i] && v[s] < -Tolerance*size[s]
	})
	return slices.IndexFunc(losing, func(i int) bool { return i >= 0 })
}
