package equation

import "slices"

// prune returns the Step without what can never reach the weights.
func (c *compiler) prune() *Step {
	for i := range c.Numbers {
		c.Numbers[i].Next = c.next(c.Numbers[i].Name).node
	}
	for i := W; i < len(c.Vectors); i++ {
		if v := &c.Vectors[i]; v.Function == nil {
			v.Terms = c.next(v.Name).terms
		}
	}
	live := liveness{&c.Step, make([]bool, len(c.Nodes)), make([]bool, len(c.Numbers)), make([]bool, len(c.Vectors))}
	for vector := range W + 1 {
		live.vector(vector)
	}

	step := &Step{}
	var node, number, vector []int // the new indices
	step.Nodes, node = keep(c.Nodes, live.nodes)
	step.Numbers, number = keep(c.Numbers, live.numbers)
	step.Vectors, vector = keep(c.Vectors, live.vectors)
	renumber := func(terms []Term) []Term {
		terms = slices.Clone(terms)
		for i, t := range terms {
			terms[i] = Term{node[t.Node], vector[t.Vector]}
		}
		return terms
	}
	for i := range step.Nodes {
		switch n := &step.Nodes[i]; {
		case n.Op == Variable:
			n.A = number[n.A]
		case n.Op == Dot || n.Op == Entrywise:
			n.A, n.B = vector[n.A], vector[n.B]
		case n.Op >= Add:
			n.A, n.B = node[n.A], node[n.B]
		}
	}
	for i := range step.Numbers {
		step.Numbers[i].Next = node[step.Numbers[i].Next]
	}
	for i := range step.Vectors {
		v := &step.Vectors[i]
		v.Terms = renumber(v.Terms)
		if v.Function != nil {
			for k, arg := range v.Function.Args {
				v.Function.Args[k] = Argument{renumber(arg.Terms), node[arg.Number]}
			}
		}
	}
	return step
}

func keep[T any](all []T, live []bool) (kept []T, index []int) {
	for i, item := range all {
		index = append(index, len(kept))
		if live[i] {
			kept = append(kept, item)
		}
	}
	return kept, index
}

// A liveness marks what is needed.
type liveness struct {
	*Step
	nodes, numbers, vectors []bool
}

func (l *liveness) node(i int) {
	if l.nodes[i] {
		return
	}
	l.nodes[i] = true
	switch n := l.Nodes[i]; {
	case n.Op == Variable:
		l.numbers[n.A] = true
		l.node(l.Numbers[n.A].Next)
	case n.Op == Dot:
		l.vector(n.A)
		l.vector(n.B)
	case n.Op >= Add:
		l.node(n.A)
		l.node(n.B)
	}
}

func (l *liveness) vector(i int) {
	if l.vectors[i] {
		return
	}
	l.vectors[i] = true
	terms := l.Vectors[i].Terms
	if f := l.Vectors[i].Function; f != nil {
		terms = slices.Concat(f.Args[0].Terms, f.Args[1].Terms)
		l.node(f.Args[0].Number)
		l.node(f.Args[1].Number)
		l.node(slices.Index(l.Nodes, Node{Op: Entrywise, A: i}))
	}
	for _, t := range terms {
		l.node(t.Node)
		l.vector(t.Vector)
	}
}
