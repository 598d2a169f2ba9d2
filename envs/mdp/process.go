package mdp

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs/sparse"
)

// A process is the Markov reward process that a policy makes of an MDP:
// a chain that stops with probability 1 − γ a step.
type process struct {
	sparse.Chain
	reward []float64 // E[r], by state
	size   []float64 // E[|r|]
}

func (m *MDP) follow(p Policy) process {
	n := len(m.States)
	leak, reward, size := make([]float64, n), make([]float64, n), make([]float64, n)
	moves := m.moves(p, nil, func(s int, o Outcome, chance float64) (int, float64) {
		leak[s] += chance * (1 - m.Discount(o))
		reward[s] += chance * o.Reward
		size[s] += chance * math.Abs(o.Reward)
		return o.Next, chance * m.Discount(o)
	})
	return process{sparse.Chain{Moves: moves, Leak: leak}, reward, size}
}

// from stops the process wherever it cannot come from the start, so that no work goes into those states.
func (p process) from(start []float64) process {
	marked := make([]bool, len(start))
	for s, share := range start {
		marked[s] = share > 0
	}
	p.Moves.Spread(marked)
	for s, reached := range marked {
		marked[s] = !reached
	}
	p.Chain = p.Stopping(marked)
	return p
}

// loops returns the sets of states in which the process goes on for ever, undiscounted.
func (p process) loops() [][]int {
	if !slices.Contains(p.Leak, 0) {
		return nil
	}
	return p.Classes()
}

// totals returns each state's expected total reward, as Return defines it, and the total of the
// rewards' absolute values, to which the first one's rounding error is proportional.
// It uses up p's vectors.
func (p process) totals() (v, size []float64, err error) {
	loops := p.loops()
	if len(loops) == 0 {
		return p.reward, p.size, p.Sum(p.reward, p.size)
	}
	n := len(p.reward)
	looping, gains, loses := make([]bool, n), make([]bool, n), make([]bool, n)
	for _, s := range slices.Concat(loops...) {
		looping[s] = true
	}
	paying := slices.DeleteFunc(loops, func(states []int) bool {
		return !slices.ContainsFunc(states, func(s int) bool { return math.Abs(p.reward[s]) > rounding*p.size[s] })
	})
	d, err := p.Stationary(paying)
	if err != nil {
		return nil, nil, err
	}
	for _, states := range paying {
		mean, margin := 0.0, 0.0
		for _, s := range states {
			mean, margin = mean+d[s]*p.reward[s], margin+Tolerance*d[s]*p.size[s]
		}
		gains[states[0]], loses[states[0]] = mean >= -margin, mean <= margin // both, if it swings about 0
	}
	for s, is := range looping {
		if is {
			p.reward[s], p.size[s] = 0, 0
		}
	}
	if err := p.Stopping(looping).Sum(p.reward, p.size); err != nil {
		return nil, nil, err
	}
	backward := p.Moves.Transpose()
	backward.Spread(gains)
	backward.Spread(loses)
	for s := range n {
		if gains[s] {
			p.reward[s] += math.Inf(1)
		}
		if loses[s] {
			p.reward[s] -= math.Inf(1)
		}
	}
	return p.reward, p.size, nil
}
