package mdp

import (
	"errors"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// rounding is the share of the terms of a sum below which the sum counts as zero.
const rounding = 1e-14

// Evaluate returns the exact values of p, by state and by pair:
//
//	v = r + γ P v
//	q(s, a) = E[r + γ v(s′)]
//
// Under γ = 1 it is an error if there is a state from which p never ends its episode.
// A transition with its own discount below 1 counts as an end.
func (m *MDP) Evaluate(p Policy) (v, q []float64, err error) {
	if err := m.CheckGamma(); err != nil {
		return nil, nil, err
	}
	process := m.follow(p)
	if loops := process.loops(); len(loops) > 0 {
		return nil, nil, m.endless(slices.Min(loops[0]), "episodes need not end: the policy never ends one from state %q")
	}
	if err := process.Sum(process.reward); err != nil {
		return nil, nil, m.unsolved(err)
	}
	return process.reward, m.ActionValues(process.reward), nil
}

// PolicyEvaluation yields k = 1, 2, … and a new slice v_k, by state, without end:
//
//	v₀ = 0
//	v_k(s) = Σ p(a|s) E[r + γ v_{k−1}(s′)]
func (m *MDP) PolicyEvaluation(p Policy) iter.Seq2[int, []float64] {
	return func(yield func(int, []float64) bool) {
		v := make([]float64, len(m.States))
		for k := 1; ; k++ {
			q := m.ActionValues(v)
			v = make([]float64, len(m.States))
			for s := range v {
				v[s] = floats.Dot(m.Row(p, s), m.Row(q, s))
			}
			if !yield(k, v) {
				return
			}
		}
	}
}

// Return returns the exact expected return of p from Start. Under γ = 1, an endless loop that pays
// nothing adds nothing, and one that gains or loses on average makes the return ±Inf. It is NaN
// where the sum has no limit.
func (m *MDP) Return(p Policy) float64 {
	v, _, err := m.follow(p).from(m.Start).totals()
	if err != nil {
		return math.NaN()
	}
	total := 0.0
	for s, share := range m.Start {
		if share > 0 {
			total += share * v[s]
		}
	}
	return total
}

// Visits returns the state distribution d of p: the long-run share of steps spent in each state,
// from Start, with a restart after each episode. It is exactly 0 on transient states.
func (m *MDP) Visits(p Policy) ([]float64, error) {
	// Restarts pass through one extra state, which keeps the matrix sparse.
	restart := len(m.States)
	moves := m.moves(p, m.Start, func(_ int, o Outcome, chance float64) (int, float64) {
		if o.Done {
			return restart, chance
		}
		return o.Next, chance
	})
	d, err := sparse.LongRun(moves, append(slices.Clone(m.Start), 0))
	if err != nil {
		return nil, m.unsolved(err)
	}
	// Classes that restart are left for good if any other is reachable, so one factor rescales all.
	d = d[:restart]
	floats.Scale(1/floats.SumCompensated(d), d)
	return d, nil
}

// moves returns the square matrix that sums the entry of each outcome under p. It has a row for
// each state, and then lastRow, if that is not nil.
func (m *MDP) moves(p Policy, lastRow []float64, entry func(s int, o Outcome, chance float64) (col int, value float64)) *sparse.Matrix {
	n, count := len(m.States), len(lastRow)
	for i, pair := range m.Pairs {
		if p[i] > 0 {
			count += len(pair.Outcomes)
		}
	}
	size := n + min(len(lastRow), 1)
	return sparse.ByRows(size, size, min(count, size*size), func(s int, row []sparse.Entry) []sparse.Entry {
		if s == n {
			for col, value := range lastRow {
				row = append(row, sparse.Entry{Col: col, Value: value})
			}
			return row
		}
		for i := m.First[s]; i < m.First[s+1]; i++ {
			for k := 0; k < len(m.Pairs[i].Outcomes) && p[i] != 0; k++ {
				o := m.Pairs[i].Outcomes[k]
				col, value := entry(s, o, p[i]*o.Probability)
				row = append(row, sparse.Entry{Col: col, Value: value})
			}
		}
		return row
	})
}

// backup returns E[r + γ v(s′)] for a pair.
func (m *MDP) backup(pair int, v []float64) float64 {
	q := 0.0
	for _, o := range m.Pairs[pair].Outcomes {
		target := o.Reward
		if discount := m.Discount(o); discount != 0 {
			target += discount * v[o.Next]
		}
		q += o.Probability * target
	}
	return q
}

// ActionValues returns q(s, a) = E[r + γ v(s′)], by pair.
func (m *MDP) ActionValues(v []float64) []float64 {
	q := make([]float64, len(m.Pairs))
	for i := range q {
		q[i] = m.backup(i, v)
	}
	return q
}

// CheckGamma returns an error if the discount is missing or out of range.
func (m *MDP) CheckGamma() error {
	switch {
	case math.IsNaN(m.Gamma):
		return input.Errorf("%s has no discount: set one, as in gamma = 0.99", m.Name)
	case m.Gamma < 0 || m.Gamma > 1:
		return m.GammaPlace.Errorf("gamma = %v: must be from 0 to 1", m.Gamma)
	}
	return nil
}

// endless returns the error for an undiscounted loop. The reason has a %q for state s.
func (m *MDP) endless(s int, reason string) error {
	if m.Gamma < 1 {
		return m.GammaPlace.Errorf("transitions with their own gamma = 1: "+reason+", so give one of them a gamma below 1", m.States[s])
	}
	return m.GammaPlace.Errorf("gamma = 1: "+reason+", so gamma must be below 1 (try 0.99), "+
		"or a transition needs done = true", m.States[s])
}

func (m *MDP) unsolved(err error) error {
	if errors.Is(err, sparse.ErrSingular) {
		return input.Errorf("%s: its exact values overflow: use smaller rewards or a smaller gamma", m.Name)
	}
	return input.Errorf("%s cannot be solved exactly: %v: use fewer states or a smaller gamma", m.Name, err)
}
