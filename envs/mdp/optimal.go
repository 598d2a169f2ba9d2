package mdp

import (
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/input"
)

// Tolerance is the relative precision of Optimal. Two actions tie if their values differ by less
// than Tolerance times the expected discounted sum of the absolute rewards behind them.
const Tolerance = 1e-12

// A Solution holds the best policy of its kind, and that policy's exact values.
type Solution struct {
	V      []float64 // by state
	Q      []float64 // by pair
	Greedy []int     // the best pair of each state
	Tied   []bool    // by pair: it is as good as the best of its state, as that one is itself
	Policy Policy    // ε-greedy about Greedy
}

// Optimal returns the best ε-greedy policy, whose values solve
//
//	Q(s, a) = E[r + γ V(s′)]
//	V(s) = (1 − ε) max Q(s, ·) + ε mean Q(s, ·)
//
// With ε = 0 these are V* and Q*. Of tied actions the first in Actions wins. Under γ = 1 it must
// also end the episode soon: on average within half a step of the quickest tied action.
// It is an error if a value is not finite.
// A policy whose undiscounted total has no limit, as 1 − 1 + 1 − … has none, is never chosen.
//
// The method is policy iteration, with sweeps of value iteration between the exact evaluations.
func (m *MDP) Optimal(epsilon float64) (*Solution, error) {
	if err := m.CheckGamma(); err != nil {
		return nil, err
	}
	if !(epsilon >= 0 && epsilon <= 1) {
		return nil, input.Errorf("epsilon = %v: must be from 0 to 1", epsilon)
	}
	p, err := m.plan(epsilon)
	if err != nil {
		return nil, err
	}
	q := m.ActionValues(p.v)
	tied := p.ties(q)
	if err := p.breakTies(tied); err != nil {
		return nil, err
	}
	return &Solution{V: p.v, Q: q, Greedy: p.greedy, Tied: tied, Policy: m.EpsilonGreedy(p.greedy, epsilon)}, nil
}

// plan runs policy iteration to its end.
func (m *MDP) plan(epsilon float64) (*policyIteration, error) {
	p := &policyIteration{MDP: m, epsilon: epsilon, greedy: slices.Clone(m.First[:len(m.States)])}
	// An exploring policy takes every action, so it has no say in whether episodes end.
	if epsilon == 0 && slices.ContainsFunc(m.Pairs, m.undiscounted) {
		p.exits = newExits(m)
		if s := p.exits.begin(p.greedy); s >= 0 {
			return nil, m.endless(s, "no policy ends the episode from state %q and its rewards never stop")
		}
	}
	return p, p.iterate()
}

// A policyIteration holds a policy and its values, as they are improved in turn.
type policyIteration struct {
	*MDP
	epsilon float64
	greedy  []int
	v, size []float64   // see process.totals
	exits   *exitFinder // nil if no choice of actions can make an undiscounted loop
}

func (p *policyIteration) iterate() error {
	// In exact arithmetic every round gains. Rounds that gain only rounding errors could cycle.
	const patience = 25
	var previous []float64
	for idle := 0; ; {
		var err error
		if p.v, p.size, err = p.follow(p.EpsilonGreedy(p.greedy, p.epsilon)).totals(); err != nil {
			return p.unsolved(err)
		}
		if s := slices.IndexFunc(p.v, func(v float64) bool { return !input.Finite(v) }); s >= 0 {
			return p.endless(s, "rewards can go on for ever from state %q and its value is not finite")
		}
		if previous != nil && floats.Sum(floats.SubTo(previous, p.v, previous)) <= Tolerance*floats.Max(p.size) {
			idle++
		}
		previous = slices.Clone(p.v)
		before, v := slices.Clone(p.greedy), slices.Clone(p.v)
		if idle == patience || !p.improve(v) {
			return nil
		}
		if p.exits != nil {
			p.exits.keepEnding(p.greedy, before, v)
		}
		if slices.Equal(p.greedy, before) {
			return nil
		}
	}
}

// improve sweeps v in place, forwards and backwards in turn, switching to actions that are better
// by more than rounding. It reports whether any was. Sweeps carry news across many states for less
// than the price of an evaluation.
func (p *policyIteration) improve(v []float64) bool {
	n := len(v)
	sweeps := 2 + int(math.Sqrt(float64(n)))/2
	for sweep := range sweeps {
		switched := false
		for k := range n {
			s := k
			if sweep%2 == 1 {
				s = n - 1 - k
			}
			best, bestQ, heldQ, sum := 0, math.Inf(-1), 0.0, 0.0
			for i := p.First[s]; i < p.First[s+1]; i++ {
				q := p.backup(i, v)
				sum += q
				if q > bestQ {
					best, bestQ = i, q
				}
				if i == p.greedy[s] {
					heldQ = q
				}
			}
			if bestQ > heldQ && bestQ-heldQ > rounding*max(math.Abs(bestQ), p.sizeOf(best), p.size[s]) {
				p.greedy[s], heldQ, switched = best, bestQ, true
			}
			v[s] = (1-p.epsilon)*heldQ + p.epsilon*sum/float64(p.First[s+1]-p.First[s])
		}
		if !switched {
			return sweep > 0
		}
	}
	return true
}

// sizeOf returns E[|r| + γ size(s′)] for a pair.
func (p *policyIteration) sizeOf(pair int) float64 {
	size := 0.0
	for _, o := range p.Pairs[pair].Outcomes {
		size += o.Probability * math.Abs(o.Reward)
		if !o.Done {
			size += o.Probability * p.Discount(o) * math.Abs(p.size[o.Next])
		}
	}
	return size
}

// QIteration yields k = 1, 2, … and a new slice Q_k, by pair, without end:
//
//	Q₀ = 0
//	Q_k(s, a) = E[r + γ max Q_{k−1}(s′, ·)]
//
// For γ < 1 the largest error is at most γᵏ max |Q*|.
func (m *MDP) QIteration() iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		v := make([]float64, len(m.States))
		for k := 1; ; k++ {
			q := m.ActionValues(v)
			for s := range v {
				v[s] = slices.Max(m.Row(q, s))
			}
			if !yield(k, q) {
				return
			}
		}
	}
}
