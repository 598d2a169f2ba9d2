package approx

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
)

// A Domain is the set of points that a value function is defined on.
type Domain struct {
	Features *sparse.Matrix // a row for each point: what linear sees; a table only counts the rows
	Weights  []float64      // linear's initial weights
	Inputs   *sparse.Matrix // a row for each state: what a network sees
	Outputs  int            // a network's outputs: 1 in prediction, one for each action in control
	Points   []Point        // where a network finds each point
}

// A Point is one output of a network on one row of Domain.Inputs.
type Point struct{ Input, Output int }

// Options shape an approximator and choose how it runs.
type Options struct {
	Hidden     []int  // the widths of the hidden layers
	Activation string // "relu" or "tanh"
	// Normalization is "layer" for LayerNorm before each activation, and "none" or empty for none.
	Normalization string
	// InitialScale multiplies the weights that are drawn at random. Zero stands for 1.
	InitialScale float64
	// Start, if not nil, is where every seed starts, in the order of Graph.Weights.
	// A table and linear features ignore it.
	Start  []float64
	Engine Engine // Compiled if empty
}

// An Engine is a way to run a graph. The engines agree to rounding.
type Engine string

// The engines.
const (
	Compiled Engine = "compiled" // the graph and its gradients, lowered once to vector kernels
	Tape     Engine = "tape"     // gorgonia's own machine at every step: the reference
)

// A Model is an approximator fitted to a Domain, from which Functions are made.
// It never changes, so goroutines may share it.
type Model struct {
	size        int
	initial     func(seed int64) []float64
	function    func(weights) Function
	gradients   *sparse.Matrix
	liveUnits   func(w []float64, points []int) float64
	dense       bool
	notCompiled error
}

// Build fits the named approximator to a domain.
func Build(name string, d Domain, o Options) (*Model, error) {
	a, ok := Lookup(name)
	if !ok {
		return nil, input.Errorf("approximator = %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	if o.Engine != "" && o.Engine != Compiled && o.Engine != Tape {
		return nil, input.Errorf("engine = %q: use %s or %s", o.Engine, Compiled, Tape)
	}
	o.Hidden, o.Start = slices.Clone(o.Hidden), slices.Clone(o.Start)
	build := buildNetwork
	if a.features != nil {
		build = buildLinear
	}
	m, err := build(a, d, o)
	if err != nil && !input.IsError(err) {
		return nil, fmt.Errorf("approximator %q: %w", name, err)
	}
	return m, err
}

// buildNetwork builds any graph whose gradient depends on its weights.
func buildNetwork(a Approximator, d Domain, o Options) (*Model, error) {
	_, inputs := d.Inputs.Dims()
	if inputs == 0 {
		return nil, input.Errorf("approximator = %q needs at least one feature a state", a.Name)
	}
	define := func() (*Graph, error) { return newGraph(a, inputs, d.Outputs, o) }
	g, err := define()
	if err != nil {
		return nil, err
	}
	if err := g.checkWeights(a.Name); err != nil {
		return nil, err
	}
	if err := newMachine(g).run(); err != nil {
		return nil, err
	}
	m := &Model{size: int(g.size), initial: g.draw, function: onTape(define, networkAt(d))}
	p, err := g.compile()
	if err == nil && g.hidden != nil {
		m.liveUnits = func(w []float64, points []int) float64 {
			return liveUnits(p.NewFrame(w), d, points, o.Activation == "tanh")
		}
	}
	switch {
	case o.Engine == Tape:
	case err != nil:
		m.notCompiled = err
	default:
		m.function = func(w weights) Function { return newNetwork(p, d, w) }
	}
	return m, nil
}

// checkWeights refuses given weights that do not fit the graph.
func (g *Graph) checkWeights(name string) error {
	if g.Start != nil && len(g.Start) != int(g.size) {
		var shapes []string
		for _, block := range g.weights {
			shapes = append(shapes, cmp.Or(strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(block.Shape())), "[]"), " ", "×"), "1"))
		}
		return input.Errorf("network_weights has %s, and approximator = %q needs %d: blocks of %s, in that order and each row by row",
			notation.Plural(len(g.Start), "number"), name, int(g.size), strings.Join(shapes, ", "))
	}
	if i := slices.IndexFunc(g.Start, func(w float64) bool { return !notation.Finite(w) }); i >= 0 {
		return input.Errorf("given weight %d is %v: each must be a finite number", i+1, g.Start[i])
	}
	return nil
}

// draw returns a seed's initial weights.
func (g *Graph) draw(seed int64) []float64 {
	if g.Start != nil {
		return slices.Clone(g.Start)
	}
	const stream = 0x77656967687473 // "weights": apart from the seed's other uses
	random := rand.New(rand.NewPCG(uint64(seed), stream))
	w := make([]float64, 0, int(g.size))
	for k, block := range g.weights {
		for range block.Shape().TotalSize() {
			x := g.starts[k].mean
			if sd := g.starts[k].sd; sd != 0 {
				x += cmp.Or(g.InitialScale, 1) * sd * random.NormFloat64()
			}
			w = append(w, x)
		}
	}
	return w
}

// Size returns the number of weights.
func (m *Model) Size() int { return m.size }

// Initial returns a fresh copy of the weights to start from: zeros for a table, the Domain's
// for linear, and for any other graph the given ones or a draw that depends only on the seed.
func (m *Model) Initial(seed int64) []float64 { return m.initial(seed) }

// New returns a Function with a copy of w, which must hold Size weights. The Function stops
// when a weight or value passes ±limit. The limit may be +Inf; NaN and ±Inf pass every limit.
func (m *Model) New(w []float64, limit float64) Function {
	if len(w) != m.size {
		panic(fmt.Sprintf("approx: %d weights for a model of %d", len(w), m.size))
	}
	return m.function(newWeights(w, limit))
}

// Gradients returns ∇v with a row for each point where it does not depend on the weights,
// which is for table and linear. Otherwise it returns nil.
func (m *Model) Gradients() *sparse.Matrix { return m.gradients }

// Dense reports whether a linear Model's rows are so long and full that its Functions hand out
// dense gradients, and sum with the vector kernels instead of in order.
func (m *Model) Dense() bool { return m.dense }

// NotCompiled says why the Model runs on the Tape although it was to be Compiled. Otherwise it is nil.
func (m *Model) NotCompiled() error { return m.notCompiled }
