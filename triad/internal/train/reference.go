package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/theory"
)

// maxProjectionWork bounds points × weights², the cost of finding the features' span.
const maxProjectionWork = 1e9

// A reference holds the exact quantities that a cell's values are measured against. It never changes.
type reference struct {
	*cell.Task
	scale, limit float64
	largestValue float64 // that the rewards allow
	bestReturn   float64 // in control

	// The Bellman backup of each point is reward + next · (the states' values).
	reward []float64
	next   *sparse.Matrix

	rootVisits []float64 // √d, by point
	// The rows of span are an orthonormal basis of √D Φ. A table spans everything, and needs none.
	span       *mat.Dense
	canProject bool
}

func newReference(c *cell.Cell) *reference {
	t := c.Task
	r := &reference{Task: t, scale: c.Scale()}
	r.limit = min(r.scale*cell.LimitRatio, math.MaxFloat64)
	r.largestValue = t.ValueBound()
	if t.Control {
		r.bestReturn = t.MDP.Return(t.Optimum.Policy)
	}
	r.findBackup()
	r.findSpan(c.Approximator)
	return r
}

func (r *reference) findBackup() {
	m := r.MDP
	r.reward = make([]float64, len(r.Visits))
	add := func(row []sparse.Entry, point, pair int, share float64) []sparse.Entry {
		for _, o := range m.Pairs[pair].Outcomes {
			r.reward[point] += share * o.Probability * o.Reward
			if weight := share * o.Probability * m.Discount(o); weight != 0 {
				row = append(row, sparse.Entry{Col: o.Next, Value: weight})
			}
		}
		return row
	}
	r.next = sparse.ByRows(len(r.Visits), len(m.States), r.Outcomes(), func(point int, row []sparse.Entry) []sparse.Entry {
		if r.Control {
			return add(row, point, point, 1)
		}
		for pair := m.First[point]; pair < m.First[point+1]; pair++ {
			row = add(row, point, pair, r.Target[pair])
		}
		return row
	})
}

func (r *reference) findSpan(a *cell.Approximator) {
	for _, d := range r.Visits {
		r.rootVisits = append(r.rootVisits, math.Sqrt(d))
	}
	size := float64(a.Size())
	r.canProject = a.Table() || a.Gradients() != nil && float64(a.Points)*size*size <= maxProjectionWork
	if a.Table() || !r.canProject {
		return
	}
	weighted := a.Gradients().Dense()
	for point, root := range r.rootVisits {
		floats.Scale(root, weighted.RawRowView(point))
	}
	r.span = mat.NewDense(1, a.Points, nil)
	if basis := theory.Range(weighted); basis != nil {
		r.span = mat.DenseCopyOf(basis.T())
	}
}

// stateValues returns each state's value under the policy that is learned: v itself in prediction.
// In control it fills dst.
func (r *reference) stateValues(dst, v []float64) []float64 {
	if !r.Control {
		return v
	}
	targetEpsilon := r.TargetEpsilon(r.Epsilon)
	for s := range dst {
		q := v[r.MDP.First[s]:r.MDP.First[s+1]]
		dst[s] = (1-targetEpsilon)*slices.Max(q) + targetEpsilon*floats.Sum(q)/float64(len(q))
	}
	return dst
}

// action returns the action of a point: 0 in prediction, where points are states.
func (r *reference) action(point int) int {
	if !r.Control {
		return 0
	}
	return r.MDP.Pairs[point].Action
}
