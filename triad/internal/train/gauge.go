package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/theory"
)

// Measures describes a value function at one moment. A measure that does not apply is NaN.
type Measures struct {
	WeightNorm, ValueError, ProjectedError, MaxValueError float64
	PeakError                                             float64 // the largest ValueError so far
	Regret, Overestimation                                float64
}

// maxProjectionWork bounds points × weights², the cost of finding the features' span.
const maxProjectionWork = 1e9

// A gauge holds what is needed to measure a cell's values. Goroutines share it.
type gauge struct {
	*cell.Task
	scale, limit float64

	// The expected backup of each point is reward + next · (the states' values).
	reward []float64
	next   *sparse.Matrix
	root   []float64 // √d, by point
	// The rows of span are an orthonormal basis of √D Φ. A table spans everything, and needs none.
	span       *mat.Dense
	projects   bool
	bestReturn float64
}

func newGauge(c *cell.Cell) *gauge {
	t := c.Task
	g := &gauge{Task: t, scale: c.Scale(), reward: make([]float64, len(t.Visits))}
	g.limit = min(g.scale*cell.LimitRatio, math.MaxFloat64)
	entries := make([]sparse.Entry, 0, t.Outcomes())
	for i, pair := range t.MDP.Pairs {
		point, share := pair.State, t.Target[i]
		if t.Control {
			point, share = i, 1
		}
		for _, o := range pair.Outcomes {
			g.reward[point] += share * o.Probability * o.Reward
			if weight := share * o.Probability * t.MDP.Discount(o); weight != 0 {
				entries = append(entries, sparse.Entry{Row: point, Col: o.Next, Value: weight})
			}
		}
	}
	g.next = sparse.New(len(t.Visits), len(t.MDP.States), entries)
	for _, d := range t.Visits {
		g.root = append(g.root, math.Sqrt(d))
	}
	g.findSpan(c.Holder)
	if t.Control {
		g.bestReturn = t.MDP.Return(t.Optimum.Policy)
	}
	return g
}

func (g *gauge) findSpan(h *cell.Holder) {
	size := float64(h.Size())
	g.projects = h.Table() || h.Gradients() != nil && float64(h.Points)*size*size <= maxProjectionWork
	if h.Table() || !g.projects {
		return
	}
	weighted := h.Gradients().Dense()
	for point, root := range g.root {
		floats.Scale(root, weighted.RawRowView(point))
	}
	g.span = mat.NewDense(1, h.Points, nil)
	if basis := theory.Range(weighted); basis != nil {
		g.span = mat.DenseCopyOf(basis.T())
	}
}

// softLimit bounds the action values that rewards and the initial values q can explain:
// the largest possible return, plus twice the largest initial value. That second term
// keeps the test meaningful where all rewards are zero.
func (g *gauge) softLimit(q []float64) float64 {
	horizon := float64(len(g.MDP.States))
	if g.Gamma < 1 {
		horizon = 1 / (1 - g.Gamma)
	}
	return max(horizon*g.LargestReward(), kernel.MaxAbs(g.Truth)) + 2*kernel.MaxAbs(q)
}

// A meter is a gauge with working space, for one goroutine.
type meter struct {
	*gauge
	states, errors []float64
	greedy, scored []int // the latest greedy policy, and the one that regret belongs to
	regret         float64
}

func (g *gauge) newMeter() *meter {
	return &meter{gauge: g, states: make([]float64, len(g.MDP.States)), errors: make([]float64, len(g.Visits))}
}

func (m *meter) measure(w, v []float64) Measures {
	measures := Measures{
		WeightNorm: norm(w), ValueError: m.ValueError(v, m.scale), ProjectedError: m.projectedError(v),
		MaxValueError: kernel.MaxAbs(floats.SubTo(m.errors, v, m.Truth)), Regret: math.NaN(), Overestimation: math.NaN(),
	}
	measures.PeakError = measures.ValueError
	if m.Control {
		measures.Overestimation = m.overestimation(v)
		if m.greedy = m.Greedy(m.greedy, v); !slices.Equal(m.greedy, m.scored) {
			m.scored = append(m.scored[:0], m.greedy...)
			m.regret = max(0, m.bestReturn-m.MDP.Return(m.MDP.EpsilonGreedy(m.greedy, 0)))
		}
		measures.Regret = m.regret
	}
	return measures
}

// norm returns ‖w‖, by the slow method only where the squares may overflow or underflow.
func norm(w []float64) float64 {
	if squares := kernel.Dot(w, w); squares > 1e-200 && squares < 1e200 {
		return math.Sqrt(squares)
	}
	return floats.Norm(w, 2)
}

// projectedError returns ‖Π (T v − v)‖ under d: the part of the Bellman error that features can express.
func (m *meter) projectedError(v []float64) float64 {
	if !m.projects {
		return math.NaN()
	}
	if !m.Control {
		m.next.MulVec(m.errors, v)
	} else {
		softness := m.Softness(m.Epsilon)
		for s := range m.states {
			q := v[m.MDP.First[s]:m.MDP.First[s+1]]
			m.states[s] = (1-softness)*slices.Max(q) + softness*floats.Sum(q)/float64(len(q))
		}
		m.next.MulVec(m.errors, m.states)
	}
	for point, root := range m.root {
		m.errors[point] = root * (m.reward[point] + m.errors[point] - v[point]) / m.scale
	}
	if m.span == nil {
		return m.scale * math.Sqrt(floats.Dot(m.errors, m.errors))
	}
	sum := 0.0
	for row := range m.span.RawMatrix().Rows {
		part := kernel.Dot(m.errors, m.span.RawRowView(row))
		sum += part * part
	}
	return m.scale * math.Sqrt(sum)
}

// overestimation returns Σ d(s, a) (q(s, a) − Q*(s, a)).
func (m *meter) overestimation(q []float64) float64 {
	return floats.Dot(m.Visits, floats.SubTo(m.errors, q, m.Optimum.Q))
}
