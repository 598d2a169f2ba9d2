package approx

import (
	"fmt"
	"slices"

	"example.com/triadlab.git/envs/sparse"
)

// Rows are kept dense when they are at least this long, and this full on average.
const (
	denseWidth = 24
	denseShare = 0.5
)

// buildLinear builds a model with v(p) = w·x(p), whose gradients never change.
func buildLinear(a Approximator, d Domain, o Options) (*Model, error) {
	features, initial := a.features(d)
	points, size := features.Dims()
	if len(initial) != size {
		return nil, fmt.Errorf("%d initial weights for %d features", len(initial), size)
	}
	gradients, err := constantGradients(a, features)
	if err != nil {
		return nil, err
	}
	m := &Model{
		size:      size,
		initial:   func(int64) []float64 { return slices.Clone(initial) },
		gradients: gradients,
		dense:     size >= denseWidth && float64(gradients.NonZeros()) >= denseShare*float64(points)*float64(size),
	}

	rows, longest, maker := make([]sparse.Vector, points), 1, newTable
	for p := range rows {
		rows[p], longest = gradients.Row(p), max(longest, len(features.Row(p).Index()))
		if x := rows[p]; len(x.Index()) != 1 || int(x.Index()[0]) != p || x.Value()[0] != 1 {
			maker = newLinear
		}
		if m.dense {
			rows[p] = sparse.Dense(make([]float64, size))
			gradients.Row(p).AddTo(rows[p].Value(), 1)
		}
	}
	m.function = func(w weights) Function { return maker(w, rows) }
	if o.Engine == Tape {
		m.function = onTape(func() (*Graph, error) { return newGraph(a, longest, 1, o) }, linearAt(features))
	}
	return m, nil
}

// constantGradients takes every point's gradient from one run of gorgonia, in time linear in the
// non-zero features. Lay those end to end and give each its own copy of its weight: the graph
// then computes Σₚ v(p), and its derivative by point p's copy of wⱼ is ∂v(p)/∂wⱼ.
func constantGradients(a Approximator, features *sparse.Matrix) (*sparse.Matrix, error) {
	terms := features.Entries()
	g, err := newGraph(a, max(1, len(terms)), 1, Options{})
	if err != nil {
		return nil, err
	}
	m := newMachine(g)
	m.scales[0] = 1
	for k, term := range terms {
		m.input[k] = term.Value
	}
	if err := m.run(); err != nil {
		return nil, err
	}
	for k := range terms {
		terms[k].Value = m.gradient[k]
	}
	points, size := features.Dims()
	return sparse.New(points, size, terms), nil
}

// A linearFunction is the compiled form of a table or linear graph: v(p) = ∇v(p)·w.
type linearFunction struct {
	weights
	gradients []sparse.Vector
	memo      []memo // by point
}

// A memo is a value, and the version of the weights that it belongs to.
type memo struct {
	version uint64
	value   float64
}

func newLinear(w weights, gradients []sparse.Vector) Function {
	return &linearFunction{w, gradients, make([]memo, len(gradients))}
}

// Value caches each point until the weights change: control and expected updates ask for one many times.
func (f *linearFunction) Value(point int) float64 {
	m := &f.memo[point]
	if m.version != f.version {
		m.version, m.value = f.version, f.read(f.gradients[point].Dot(f.w))
	}
	return m.value
}

func (f *linearFunction) Gradient(point int) sparse.Vector { return f.gradients[point] }

// Ascend merges neighbouring terms of one point, as an expected update lists them.
func (f *linearFunction) Ascend(terms []Term) {
	if f.stop != Running {
		return
	}
	for i := 0; i < len(terms); {
		t := terms[i]
		for i++; i < len(terms) && terms[i].Point == t.Point; i++ {
			t.Scale += terms[i].Scale
		}
		f.add(t.Scale, f.gradients[t.Point])
	}
}

func (f *linearFunction) SumGradients(dst []float64, terms []Term) {
	for _, t := range terms {
		f.gradients[t.Point].AddTo(dst, t.Scale)
	}
}

func (f *linearFunction) Clone() Function { return newLinear(f.clone(), f.gradients) }

// A tableFunction is a linearFunction whose gradients are the identity, so that v(p) = wₚ.
type tableFunction struct{ linearFunction }

func newTable(w weights, gradients []sparse.Vector) Function {
	return &tableFunction{linearFunction{weights: w, gradients: gradients}}
}

// Value adds zero, which like the product turns −0 into 0.
func (f *tableFunction) Value(point int) float64 { return f.read(f.w[point] + 0) }

func (f *tableFunction) Clone() Function { return newTable(f.clone(), f.gradients) }
