package equation

import "slices"

// A Shape tells how a step depends on its memory, on what it learns and on α, and so what can be
// said of its mean.
//
// If the step is affine in its memory, that may be replaced by its mean in each state, since the
// transition from a state is independent of how the state was reached. If the step is also affine
// in what it learns, and the memory is free of that, the mean update is a matrix.
type Shape struct {
	// Each of these names a part of the rule that spoils the property, or is empty.
	NotAffineInMemory  string
	NotAffineInLearned string
	MemoryLearns       string // memory that depends on what is learned
	MemoryLooksAhead   string // memory that depends on the next point
	// LinearInAlpha reports that every change is α times something free of α.
	LinearInAlpha bool
}

// A degree is that of a polynomial. Anything else has the degree many.
type degree struct {
	memory, learned, next int
	alpha                 int // many unless all terms have the same
}

const many = 1 << 20

func (a degree) times(b degree) degree {
	return degree{min(many, a.memory+b.memory), min(many, a.learned+b.learned), min(many, a.next+b.next), min(many, a.alpha+b.alpha)}
}

func (a degree) plus(b degree) degree {
	if a.alpha != b.alpha {
		a.alpha = many
	}
	return degree{max(a.memory, b.memory), max(a.learned, b.learned), max(a.next, b.next), a.alpha}
}

// curved returns the degree of a function that is no polynomial.
func (a degree) curved() degree {
	return degree{many * min(a.memory, 1), many * min(a.learned, 1), many * min(a.next, 1), many * min(a.alpha, 1)}
}

func keptDegree(learned bool) degree {
	if learned {
		return degree{learned: 1}
	}
	return degree{memory: 1}
}

func (s *Step) shape() Shape {
	nodes, vectors := s.degrees()
	shape := Shape{LinearInAlpha: true}
	note := func(field *string, holds bool, name string) {
		if holds && *field == "" {
			*field = name
		}
	}
	consider := func(name string, learned bool, d degree) {
		note(&shape.NotAffineInMemory, d.memory > 1, name)
		note(&shape.NotAffineInLearned, d.learned > 1, name)
		note(&shape.MemoryLearns, !learned && d.learned > 0, name)
		note(&shape.MemoryLooksAhead, !learned && d.next > 0, name)
		shape.LinearInAlpha = shape.LinearInAlpha && (learned && d.alpha == 1 || !learned && d.alpha == 0)
	}
	for _, n := range s.Numbers {
		consider(n.Name, n.Learned, nodes[n.Next])
	}
	for _, v := range s.Vectors {
		for _, t := range v.Terms {
			consider(v.Name, v.Learned, nodes[t.Node].times(vectors[t.Vector]))
		}
	}
	return shape
}

func (s *Step) degrees() (nodes, vectors []degree) {
	nodes, vectors = make([]degree, len(s.Nodes)), make([]degree, len(s.Vectors))
	vectors[XNext].next = 1
	for i := W; i < len(vectors); i++ {
		vectors[i] = keptDegree(s.Vectors[i].Learned)
	}
	for i, n := range s.Nodes {
		switch n.Op {
		case Constant, Setting:
		case Given:
			nodes[i] = map[Input]degree{V: {learned: 1}, VNext: {learned: 1, next: 1}, VExpected: {learned: 1}, Delta: {learned: 1, next: 1}, Alpha: {alpha: 1}}[Input(n.A)]
		case Variable:
			nodes[i] = keptDegree(s.Numbers[n.A].Learned)
		case Dot:
			nodes[i] = vectors[n.A].times(vectors[n.B])
		case Entrywise:
			args := s.Vectors[n.A].Function.Args
			all := nodes[args[0].Number].times(nodes[args[1].Number])
			for _, t := range slices.Concat(args[0].Terms, args[1].Terms) {
				all = all.times(nodes[t.Node]).times(vectors[t.Vector])
			}
			vectors[n.A] = all.curved()
		case Add, Sub:
			nodes[i] = nodes[n.A].plus(nodes[n.B])
			if s.Nodes[n.A] == (Node{}) { // a change of sign
				nodes[i] = nodes[n.B]
			}
		case Mul:
			nodes[i] = nodes[n.A].times(nodes[n.B])
		case Div:
			nodes[i] = nodes[n.A].times(nodes[n.B].curved())
		default:
			nodes[i] = nodes[n.A].times(nodes[n.B]).curved()
		}
	}
	return nodes, vectors
}
