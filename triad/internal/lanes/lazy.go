package lanes

import (
	"slices"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

// A trace touches every weight at every step, though the step's features may be few. So where they
// are, lanes keep the trace z and the weights w as
//
//	z = s ẑ,   w = ŵ + C ẑ,
//
// with numbers s and C. The step w ← w + c z + a x, z ← k z + b x is then
//
//	C ← C + c s,   s ← k s,   ẑ ← ẑ + (b / s) x,   ŵ ← ŵ + (a − C b / s) x,
//
// which costs the non-zeros of x. As s shrinks, ŵ and C ẑ begin to cancel. So a lane settles, which
// makes s = 1 and C = 0 again, whenever s falls below leastScale. All lanes also settle at every
// settlePeriod-th step, or else some lane would have to at nearly every one.
const (
	leastScale   = 0x1p-20
	settlePeriod = 32
	// The trace is the only vector after the weights.
	trace = equation.W + 1
)

// lazy holds the rows and programs of that form.
type lazy struct {
	scale, debt    uint32 // s and C
	least          uint32 // leastScale in lanes that run, and 0 in others
	settle, reveal []kernel.Instruction
}

// canBeLazy reports whether a step has that form, and gains by it.
func canBeLazy(step *equation.Step, size, terms int) bool {
	return size >= max(32, 8*terms) && len(step.Vectors) == trace+1 && step.IsMemory(trace) &&
		equation.Coefficient(step.Vectors[equation.W].Terms, equation.W) < 0 && equation.Coefficient(step.Vectors[equation.W].Terms, trace) >= 0 &&
		equation.Coefficient(step.Vectors[trace].Terms, equation.W) < 0 && equation.Coefficient(step.Vectors[trace].Terms, trace) >= 0 &&
		!slices.ContainsFunc(step.Nodes, func(n equation.Node) bool { return n.Op == equation.Dot && n.A >= equation.W })
}

// compileLazy makes the programs that settle every lane, and that write w out in full.
func (c *compiler) compileLazy() {
	step, end := c.code, kernel.Instruction{Op: kernel.Next, A: c.zeros}
	c.scale, c.debt, c.least, c.junk = c.constant(1), c.allocate(1), c.constant(leastScale), c.allocate(1)
	c.code, c.held = nil, 0
	c.do(kernel.Load, c.constant(1))
	c.settleLanes()
	c.settle, c.code = append(c.code, end), nil

	c.shown = c.allocate(vectorStart + c.rows)
	entries := c.shown + uint32(vectorStart*c.machine.Width)
	c.emit(kernel.Instruction{Op: kernel.ClearVector, A: entries, E: uint32(c.size)})
	c.do(kernel.Load, c.constant(1))
	c.addVector(entries, c.entries(equation.W))
	c.do(kernel.Load, c.debt)
	c.addVector(entries, c.entries(trace))
	c.reveal, c.code, c.held = append(c.code, end), step, 0
}

func (c *compiler) addVector(to, from uint32) {
	c.emitKeeping(kernel.Instruction{Op: kernel.AddVector, A: to, B: from, E: uint32(c.size)})
}

// settleLanes settles the lanes in which the accumulator is 1, and leaves those with 0 exactly as they are.
func (c *compiler) settleLanes() {
	chosen := c.store()
	c.do(kernel.Load, c.constant(1))
	c.do(kernel.Sub, chosen)
	others := c.store()

	c.do(kernel.Load, c.debt)
	c.do(kernel.Mul, chosen)
	c.addVector(c.entries(equation.W), c.entries(trace))
	c.do(kernel.Load, c.debt)
	c.do(kernel.Mul, others)
	c.do(kernel.Store, c.debt)

	c.do(kernel.Load, c.scale)
	c.do(kernel.Mul, chosen)
	c.do(kernel.Add, others)
	c.emit(kernel.Instruction{Op: kernel.ScaleVector, A: c.entries(trace), C: c.junk, E: uint32(c.size)})
	c.do(kernel.Load, c.scale)
	c.do(kernel.Mul, others)
	c.do(kernel.Add, chosen)
	c.do(kernel.Store, c.scale)
}

// lazyDot returns the row of a gradient's product with w or z.
func (c *compiler) lazyDot(gradient, vector int) uint32 {
	if vector == trace {
		c.do(kernel.Load, c.storedDot(gradient, trace))
		c.do(kernel.Mul, c.scale)
		return c.store()
	}
	weights := c.storedDot(gradient, equation.W)
	c.do(kernel.Load, c.storedDot(gradient, trace))
	c.do(kernel.Mul, c.debt)
	c.do(kernel.Add, weights)
	return c.store()
}

// changeLazily makes the step. The bounds stay those of w and z themselves.
func (c *compiler) changeLazily() {
	w, z := c.step.Vectors[equation.W].Terms, c.step.Vectors[trace].Terms
	wBound, zBound := c.vectors[equation.W], c.vectors[trace]
	c.load(equation.Coefficient(w, trace))
	c.emitKeeping(kernel.Instruction{Op: kernel.Grow, C: wBound, D: zBound})
	c.do(kernel.Mul, c.scale)
	c.do(kernel.Add, c.debt)
	c.do(kernel.Store, c.debt)

	c.load(equation.Coefficient(z, trace))
	c.emitKeeping(kernel.Instruction{Op: kernel.ScaleVector, C: zBound})
	c.do(kernel.Mul, c.scale)
	c.do(kernel.Store, c.scale)
	c.emit(kernel.Instruction{Op: kernel.Below, A: c.least})
	test := len(c.code)
	c.settleLanes()
	c.code[test-1].E, c.held = uint32(len(c.code)-test), 0

	for gradient := range equation.W {
		a, b, owed := equation.Coefficient(w, gradient), equation.Coefficient(z, gradient), uint32(0)
		if b >= 0 {
			c.load(b)
			c.emitKeeping(kernel.Instruction{Op: kernel.Grow, C: zBound, D: c.largestFeature})
			c.do(kernel.Div, c.scale)
			c.addFeatures(trace, gradient, 0, 0)
			c.do(kernel.Mul, c.debt)
			owed = c.store()
		}
		if a >= 0 {
			c.load(a)
			c.emitKeeping(kernel.Instruction{Op: kernel.Grow, C: wBound, D: c.largestFeature})
		} else {
			c.do(kernel.Load, c.zeros)
		}
		if b >= 0 {
			c.do(kernel.Sub, owed)
		}
		if a >= 0 || b >= 0 {
			c.addFeatures(equation.W, gradient, 0, 0)
		}
	}
}

// runOnce runs a program that takes no step.
func (b *Block) runOnce(code []kernel.Instruction, f *frame) {
	b.measurer.Code = code
	use(&b.measurer, f).Run(f.memory, noEvents, 1)
}

// show makes the vector at shown hold the weights.
func (b *Block) show(f *frame) {
	if b.reveal != nil {
		b.runOnce(b.reveal, f)
	}
}
