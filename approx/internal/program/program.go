// Package program lowers a gorgonia graph, and the gradients that gorgonia derived from it, to
// lists of kernel calls that run without allocating.
//
// A Program has three parts. The forward part computes the outputs, and the backward part what
// else the gradients need. The update part adds the gradients to a vector. It leaves each outer
// product as its two factors, so that no gradient matrix is ever written.
package program

import (
	"fmt"
	"slices"

	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/internal/kernel"
)

// A Source names the nodes of a differentiated graph.
type Source struct {
	Input, Scales *gorgonia.Node
	Weights       gorgonia.Nodes // blocks, in the order of the weight vector
	Output        *gorgonia.Node
	Hidden        gorgonia.Nodes // values on the way to Output that a Frame must show
	Gradients     gorgonia.Nodes // of Scales·Output, by each block
}

// A Program is a compiled Source. It never changes; its working memory is in Frames.
type Program struct {
	input, scales, output *expr
	hidden                []*expr
	forward, backward     []*expr
	update                []outer       // those whose rows depend on the input come last
	offsets               map[*expr]int // where a Frame stores each expr
	frameSize             int
	rows                  []int32 // 0, 1, 2, …: the rows that a dense vector lists
}

// An outer is one term u vᵀ of the gradient of a block of weights.
type outer struct{ block, u, v *expr }

// Compile lowers a graph. If it cannot, the error names the node that is in the way.
func Compile(s Source) (*Program, error) {
	p := &Program{
		input:   &expr{kind: input, size: s.Input.Shape().TotalSize()},
		scales:  &expr{kind: scales, size: s.Scales.Shape().TotalSize()},
		offsets: map[*expr]int{},
	}
	l, offset := lowering{s.Input: p.input, s.Scales: p.scales}, 0
	for _, block := range s.Weights {
		l[block] = &expr{kind: weights, size: block.Shape().TotalSize(), offset: offset}
		offset += l[block].size
	}
	for _, n := range slices.Concat(gorgonia.Nodes{s.Output}, s.Hidden, s.Gradients) {
		if _, err := l.lower(n); err != nil {
			return nil, fmt.Errorf("the compiled engine lacks %w", err)
		}
	}

	p.output = l[s.Output]
	p.schedule(&p.forward, p.output)
	for _, n := range s.Hidden {
		p.hidden = append(p.hidden, l[n])
		p.schedule(&p.forward, l[n])
	}
	p.schedule(&p.backward, p.scales)
	for k, block := range s.Weights {
		p.addTerms(l[block], l[s.Gradients[k]])
	}
	return p, nil
}

// schedule gives e a place in the frame and appends it to a list, after what it needs.
func (p *Program) schedule(list *[]*expr, e *expr) {
	if _, done := p.offsets[e]; done || e == nil || e.kind == constant || e.kind == weights {
		return
	}
	for i, operand := range e.operands {
		if e.kind == sumOfRows && i == 1 {
			p.scheduleFactors(list, operand)
		} else {
			p.schedule(list, operand)
		}
	}
	const line = 8 // entries to a cache line, which vector loads should not straddle
	p.offsets[e] = p.frameSize
	p.frameSize += (e.size + line - 1) / line * line
	if e.run != nil {
		*list = append(*list, e)
	}
}

// scheduleFactors is schedule for a vector that scales rows. There the input stays sparse.
func (p *Program) scheduleFactors(list *[]*expr, e *expr) {
	if e == p.input {
		return
	}
	p.schedule(list, e)
	if e.size > len(p.rows) {
		p.rows = kernel.UpTo(e.size)
	}
}

// addTerms writes a block's gradient as a sum of outer products. Any other term g is 1 gᵀ.
func (p *Program) addTerms(block, gradient *expr) {
	u, v := gradient.operands[0], gradient.operands[1]
	switch {
	case gradient.kind == sum && (u.kind == outerProduct || v.kind == outerProduct):
		p.addTerms(block, u)
		p.addTerms(block, v)
		return
	case gradient.kind != outerProduct:
		u, v = filled(1, 1), gradient
	}
	term := outer{block, snapshot(u), snapshot(v)}
	p.scheduleFactors(&p.backward, term.u)
	p.schedule(&p.backward, term.v)
	if term.u == p.input {
		p.update = append(p.update, term)
	} else {
		p.update = slices.Insert(p.update, 0, term)
	}
}

// snapshot copies a factor that is itself a block of weights, since the update overwrites those.
func snapshot(e *expr) *expr {
	if e.kind != weights {
		return e
	}
	return apply(other, e.size, func(op *kernel.Op) { copy(op.Dst, op.A) }, e)
}

// FrameSize returns how many numbers a Frame holds.
func (p *Program) FrameSize() int { return p.frameSize }
