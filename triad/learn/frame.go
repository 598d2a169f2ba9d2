package learn

import (
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/equation"
)

// A frame computes the numbers of a compiled step, from the inputs and vectors that it is given.
type frame struct {
	*equation.Step
	nodes     []float64            // and one more, for inputs that the step does not read
	inputs    [equation.Inputs]int // their places among the nodes
	variables []int                // likewise, for Numbers
	computed  []int                // the nodes that evaluate fills in
	vectors   []operand
	scratch   []float64 // zeros, as long as the weights
}

// An operand is a vector that a step reads. Its value is unit × Vector, so that scaling it takes one product.
type operand struct {
	sparse.Vector
	all  []float64 // every entry; nil for a gradient
	unit float64
}

func denseOperand(all []float64) operand { return operand{sparse.Dense(all), all, 1} }

var zeroVector = sparse.Listed([]int32{}, nil)

func newFrame(step *equation.Step, settings []float64, size int) frame {
	f := frame{Step: step, nodes: make([]float64, len(step.Nodes)+1), variables: make([]int, len(step.Numbers)), vectors: make([]operand, len(step.Vectors))}
	for in := range f.inputs {
		f.inputs[in] = len(step.Nodes)
	}
	for i, n := range step.Nodes {
		switch n.Op {
		case equation.Constant:
			f.nodes[i] = n.Value
		case equation.Setting:
			f.nodes[i] = settings[n.A]
		case equation.Given:
			f.inputs[n.A] = i
		case equation.Variable:
			f.variables[n.A] = i
		default:
			f.computed = append(f.computed, i)
		}
		if n.Op == equation.Entrywise {
			f.vectors[n.A] = denseOperand(make([]float64, size))
		}
		if f.scratch == nil && (n.Op == equation.Entrywise || n.Op == equation.Dot && n.B < equation.W) {
			f.scratch = make([]float64, size)
		}
	}
	f.vectors[equation.X].unit, f.vectors[equation.XNext].unit = 1, 1
	return f
}

func (f *frame) reads(in equation.Input) bool { return f.inputs[in] < len(f.Nodes) }

func (f *frame) set(in equation.Input, value float64) { f.nodes[f.inputs[in]] = value }

// setInputs sets the inputs that do not depend on the weights.
func (f *frame) setInputs(t *Transition, alpha float64) {
	f.set(equation.R, t.Reward)
	f.set(equation.Gamma, t.Discount)
	f.set(equation.Rho, t.Ratio)
	f.set(equation.Pi, t.Target)
	f.set(equation.B, t.Behavior)
	f.set(equation.Alpha, alpha)
}

func (f *frame) evaluate() {
	nodes := f.nodes
	for _, i := range f.computed {
		switch n := &f.Nodes[i]; n.Op {
		case equation.Mul: // the commonest, spared a call
			nodes[i] = nodes[n.A] * nodes[n.B]
		case equation.Dot:
			nodes[i] = f.dot(&f.vectors[n.A], &f.vectors[n.B])
		case equation.Entrywise:
			f.applyFunction(f.Vectors[n.A].Function, f.vectors[n.A].all)
		default:
			nodes[i] = n.Op.Apply(nodes[n.A], nodes[n.B])
		}
	}
}

// dot goes through the shorter list of entries.
func (f *frame) dot(a, b *operand) float64 {
	if b.all == nil || a.all != nil && len(b.Value()) < len(a.Value()) {
		a, b = b, a
	}
	if b.all != nil {
		return a.unit * b.unit * a.Dot(b.all)
	}
	b.AddTo(f.scratch, 1)
	product := a.Dot(f.scratch)
	b.AddTo(f.scratch, -1)
	return product
}

func (f *frame) applyFunction(function *equation.Function, dst []float64) {
	clear(dst)
	first, second := function.Args[0], function.Args[1]
	f.addTerms(dst, 1, first.Terms)
	f.addTerms(f.scratch, 1, second.Terms)
	for i := range dst {
		dst[i] = function.Op.Apply(dst[i]+f.nodes[first.Number], f.scratch[i]+f.nodes[second.Number])
	}
	clear(f.scratch)
}

// addTerms adds share times a sum of terms to dst.
func (f *frame) addTerms(dst []float64, share float64, terms []equation.Term) {
	for _, t := range terms {
		if scale, v := share*f.nodes[t.Node], &f.vectors[t.Vector]; scale != 0 {
			v.AddTo(dst, scale*v.unit)
		}
	}
}
