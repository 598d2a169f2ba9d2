package program

import (
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// A Frame is a Program bound to a weight vector, with the memory for one input.
type Frame struct {
	Output []float64   // written by Forward
	Hidden [][]float64 // likewise
	Scales []float64   // read by Backward: how much each output counts in the gradient

	forward, backward []step
	update            []update
	shared            int          // how many of update come before those whose rows depend on the input
	aimedAt           *float64     // the start of the vector that update adds to
	input             []float64    // a dense copy, if some step needs one
	readers           []*kernel.Op // the steps that take the input in sparse form
}

type step struct {
	run func(*kernel.Op)
	kernel.Op
}

type update struct {
	kernel.Op
	from, to int // the block's place in the weight vector
}

// NewFrame returns a Frame that reads its weights from w.
func (p *Program) NewFrame(w []float64) *Frame {
	memory := make([]float64, p.frameSize)
	locate := func(e *expr) []float64 {
		if offset, ok := p.offsets[e]; ok {
			return memory[offset:][:e.size]
		}
		if e.kind == weights {
			return w[e.offset:][:e.size]
		}
		return e.data
	}
	f := &Frame{Output: locate(p.output), Scales: locate(p.scales), input: locate(p.input)}
	for _, e := range p.hidden {
		f.Hidden = append(f.Hidden, locate(e))
	}
	listRows := func(op *kernel.Op, factors *expr) {
		if factors == p.input {
			f.readers = append(f.readers, op)
		} else {
			op.Rows = p.rows[:factors.size]
		}
	}
	bind := func(list []*expr) []step {
		steps := make([]step, len(list))
		for i, e := range list {
			steps[i] = step{e.run, e.op(locate)}
			steps[i].Dst = locate(e)
			if e.kind == sumOfRows {
				listRows(&steps[i].Op, e.operands[1])
			}
		}
		return steps
	}
	f.forward, f.backward, f.update = bind(p.forward), bind(p.backward), make([]update, len(p.update))
	for i, term := range p.update {
		from := term.block.offset
		f.update[i] = update{kernel.Op{A: locate(term.v), B: locate(term.u)}, from, from + term.block.size}
		listRows(&f.update[i].Op, term.u)
		if term.u != p.input {
			f.shared++
		}
		if i > 0 {
			f.update[i-1].Then = &f.update[i].Op
		}
	}
	return f
}

// Load sets the input to x, a row of a sparse.Matrix.
func (f *Frame) Load(x sparse.Vector) {
	for _, op := range f.readers {
		op.B, op.Rows = x.Value(), x.Index()
	}
	if f.input != nil {
		clear(f.input)
		x.AddTo(f.input, 1)
	}
}

// Forward computes each frame's Output from the weights and its input.
func Forward(frames ...*Frame) {
	for i := range frames[0].forward {
		// The frames take turns, so that a layer's weights are fetched once, and the processor
		// works on one frame while another waits for a result.
		for _, f := range frames {
			s := &f.forward[i]
			s.run(&s.Op)
		}
	}
}

// Backward prepares each frame's gradient of Scales·Output. The weights must be as Forward saw them.
func Backward(frames ...*Frame) {
	for i := range frames[0].backward {
		for _, f := range frames {
			s := &f.backward[i]
			s.run(&s.Op)
		}
	}
}

// AddGradients adds the gradients that Backward prepared in the frames to dst, which may be the
// weight vector itself. It returns at least the sum of the squares of the entries that it wrote.
func AddGradients(dst []float64, frames []*Frame) (squares float64) {
	// Terms with the same rows share one pass, which the last frame leads.
	for k, f := range frames {
		f.aim(dst)
		if k > 0 {
			f.follow(frames[k-1])
		} else if f.update[0].Next != nil {
			f.follow(nil)
		}
		if k == len(frames)-1 {
			squares += kernel.Ops.AddOuter(&f.update[0].Op)
		} else if f.shared < len(f.update) {
			squares += kernel.Ops.AddOuter(&f.update[f.shared].Op)
		}
	}
	return squares
}

// follow chains the shared terms to those of another frame, or to nothing.
func (f *Frame) follow(other *Frame) {
	for i := range f.shared {
		f.update[i].Next = nil
		if other != nil {
			f.update[i].Next = &other.update[i].Op
		}
	}
}

// aim makes the update add to dst. It does nothing if dst is the same as last time, because writing a pointer is
// slow while the garbage collector runs.
func (f *Frame) aim(dst []float64) {
	if f.aimedAt == &dst[0] {
		return
	}
	f.aimedAt = &dst[0]
	for i := range f.update {
		u := &f.update[i]
		u.Dst = dst[u.from:u.to]
	}
}
