package lanes

import (
	"slices"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

// factorsBesideDelta returns the factors of f, if a step's only use of a vector is w += f δ x.
// TD(0), Monte Carlo and emphatic TD(0) have that form, and differ in f.
func factorsBesideDelta(step *equation.Step) (factors []int, ok bool) {
	terms, delta := step.Vectors[equation.W].Terms, slices.Index(step.Nodes, given(equation.Delta))
	if len(step.Vectors) > equation.W+1 || len(terms) != 1 || terms[0].Vector != equation.X || delta < 0 {
		return nil, false
	}
	reads := make([]bool, len(step.Nodes)) // by node: it depends on the weights
	for i, n := range step.Nodes {
		reads[i] = i == delta || n.Op >= equation.Add && (reads[n.A] || reads[n.B])
		if n.Op == equation.Dot && n.B == equation.W || n.Op == equation.Given && n.A >= int(equation.V) && n.A < int(equation.Delta) {
			return nil, false
		}
	}
	if slices.ContainsFunc(step.Numbers, func(n equation.Number) bool { return reads[n.Next] }) {
		return nil, false
	}
	for i := terms[0].Node; i != delta; {
		n := step.Nodes[i]
		if reads[n.B] {
			n.A, n.B = n.B, n.A
		}
		if n.Op != equation.Mul || reads[n.B] || !reads[n.A] {
			return nil, false
		}
		factors, i = append(factors, n.B), n.A
	}
	return factors, len(factors) > 0
}

// stepWithShortcut compiles such a step. The machine makes it in one instruction, which fetches
// each weight once. The usual instructions follow, for when a value may be near the limit.
func (c *compiler) stepWithShortcut() {
	var factors []int
	beside, _ := factorsBesideDelta(c.step)
	for _, i := range beside {
		factors = c.factors(factors, i)
	}
	c.multiply(factors)
	w := c.vectors[equation.W]
	shortcut := kernel.Instruction{Op: kernel.Shortcut, A: w, B: c.fieldRows, C: w, D: c.largestFeature}
	if c.apart {
		shortcut.Op = kernel.ShortcutEach
	}
	c.emit(shortcut)
	start, f := len(c.code), c.store()
	c.readVectors()
	c.do(kernel.Mul, f) // δ is in the accumulator
	c.addFeatures(equation.W, equation.X, w, c.largestFeature)
	c.code[start-1].E, c.held = uint32(len(c.code)-start), 0
}
