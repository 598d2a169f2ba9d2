package lanes

import (
	"slices"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

// changeVector first scales a vector by its own term, and then adds the others in order. Those that
// visit every entry share a pass, two at a time, which rounds as separate passes would.
func (c *compiler) changeVector(i int) {
	v := c.step.Vectors[i]
	terms := slices.DeleteFunc(slices.Clone(v.Terms), func(t equation.Term) bool { return t.Vector == i })
	keep := c.ownFactor(i)
	if keep != 0 {
		scale := kernel.Instruction{Op: kernel.ScaleVector, A: c.entries(i), C: c.vectors[i]} // of no rows, so only of the bound
		if len(terms) == 0 || !c.visitsAll(terms[0]) {
			scale.E = uint32(c.size)
		}
		c.do(kernel.Load, keep)
		c.emitKeeping(scale)
	}
	for ; len(terms) > 0; terms, keep = terms[1:], 0 {
		t := terms[0]
		if !c.visitsAll(t) {
			c.load(t.Node)
			bound, largest := c.bounds(i, t)
			c.addFeatures(i, t.Vector, bound, largest)
			continue
		}
		in := kernel.Instruction{Op: kernel.AddVector, A: c.entries(i), B: c.source(t), C: keep, E: uint32(c.size)}
		if t.Vector < equation.W && !c.gathers {
			in.Op = kernel.AddFull
		}
		if len(terms) > 1 {
			terms = terms[1:]
			in.D, in.F = c.row(terms[0].Node), c.source(terms[0])
			c.loadAndGrow(i, terms[0])
		}
		c.loadAndGrow(i, t)
		c.emitKeeping(in)
	}
}

// ownFactor returns the row by which a vector is scaled, or 0 if it is not.
func (c *compiler) ownFactor(i int) uint32 {
	own := equation.Coefficient(c.step.Vectors[i].Terms, i)
	switch learned := c.step.Vectors[i].Learned; {
	case own < 0 && learned:
		return 0
	case own < 0:
		return c.zeros
	case !learned:
		return c.row(own)
	}
	c.load(own)
	c.do(kernel.Add, c.constant(1))
	return c.store()
}

func (c *compiler) visitsAll(t equation.Term) bool {
	return t.Vector >= equation.W || c.gathers || c.full && !c.apart
}

// source returns where a term's vector lies, or for features that are not gathered, which half they are.
func (c *compiler) source(t equation.Term) uint32 {
	if t.Vector < equation.W && !c.gathers {
		return uint32(t.Vector)
	}
	return c.entries(t.Vector)
}

func (c *compiler) loadAndGrow(i int, t equation.Term) {
	c.load(t.Node)
	if bound, largest := c.bounds(i, t); bound != 0 {
		c.emitKeeping(kernel.Instruction{Op: kernel.Grow, C: bound, D: largest})
	}
}

// bounds returns the row that bounds vector i, or 0 if none is needed, and the one that bounds a term's vector.
//
// The weights' bound lets the machine pass over most steps without a look at them. Another vector
// needs a bound only if it is added to something. But an infinite factor spoils more entries where
// features are gathered with their zeros. So it must then stop the run at once in every layout,
// which it does by being added, times 0, to the weights' bound.
func (c *compiler) bounds(i int, t equation.Term) (bound, largest uint32) {
	largest = c.largestFeature
	if t.Vector >= equation.W {
		largest = c.vectors[t.Vector]
	}
	for j, other := range c.step.Vectors {
		if i == equation.W || j != i && equation.Coefficient(other.Terms, i) >= 0 {
			return c.vectors[i], largest
		}
	}
	if c.canGather && !c.full {
		return c.vectors[equation.W], c.zeros
	}
	return 0, 0
}

func (c *compiler) addFeatures(vector, gradient int, bound, largest uint32) {
	in := kernel.Instruction{Op: kernel.AddFeatures, A: c.vectors[vector], C: bound, D: largest, E: uint32(gradient)}
	if c.apart {
		in.Op, in.B = kernel.AddEach, c.fieldRows
	}
	c.emitKeeping(in)
}
