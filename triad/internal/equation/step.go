package equation

import (
	"math"
	"slices"
)

// A Step is a rule in normal form. First come its numbers, all from the vectors as they were
// before the step. Then each vector changes by a sum of those numbers times those vectors.
//
// In TD(λ), for example, w grows by (αδρ) z + (αδρ) x, and z becomes (γλρ) z + (γλρ) x.
type Step struct {
	Nodes   []Node   // each after those that it reads
	Numbers []Number // that are kept from step to step
	Vectors []Vector // X, XNext and W, then the rule's own
	Shape
	// IgnoresZeroRatio reports that a transition with ρ = 0 changes nothing.
	IgnoresZeroRatio bool
}

// An Op is what a Node does with its A and B.
type Op uint8

// The operations. From Add on, A and B are nodes.
const (
	Constant  Op = iota // Value
	Given               // the Input A
	Setting             // Rule.Settings[A]
	Variable            // Numbers[A], before the step
	Dot                 // Vectors[A] · Vectors[B]
	Entrywise           // no number: fills in Vectors[A] from its Function
	Add
	Sub
	Mul
	Div
	Min
	Max
	Abs
	Sqrt
	sign // compiled to others
)

func (op Op) unary() bool { return op >= Abs }

// Apply returns the result of an operation from Add on.
func (op Op) Apply(a, b float64) float64 {
	switch op {
	case Add:
		return a + b
	case Sub:
		return a - b
	case Mul:
		return a * b
	case Div:
		return a / b
	case Min:
		return min(a, b)
	case Max:
		return max(a, b)
	case Abs:
		return math.Abs(a)
	case Sqrt:
		return math.Sqrt(a)
	}
	return max(-1, min(1, a*huge*huge))
}

// huge twice takes any number but 0 past ±1.
const huge = 0x1p1000

// A Node is one number of a step. A unary operation has B equal to A.
type Node struct {
	Op    Op
	A, B  int
	Value float64
}

// A Number is kept from step to step. It grows by the node Next if it is learned, and otherwise becomes it.
type Number struct {
	Name    string
	Learned bool
	Next    int
}

// A Vector grows by the sum of its Terms if it is learned, and becomes that sum if it is memory.
// One that has a Function lasts for a step only.
type Vector struct {
	Name     string
	Learned  bool
	Terms    []Term
	Function *Function
}

// A Term is a node times a vector.
type Term struct{ Node, Vector int }

// A Function applies Op to each entry of its arguments.
type Function struct {
	Op   Op
	Args [2]Argument
}

// An Argument is a sum of Terms, with the node Number added to every entry.
type Argument struct {
	Terms  []Term
	Number int
}

// Reads reports whether the step needs an input.
func (s *Step) Reads(in Input) bool {
	return slices.Contains(s.Nodes, Node{Op: Given, A: int(in)})
}

// Uses reports whether the step reads a vector, other than in the Terms of the one excepted.
func (s *Step) Uses(vector, except int) bool {
	for i, v := range s.Vectors {
		terms := v.Terms
		if v.Function != nil {
			terms = slices.Concat(v.Function.Args[0].Terms, v.Function.Args[1].Terms)
		}
		if i != except && Coefficient(terms, vector) >= 0 {
			return true
		}
	}
	return slices.ContainsFunc(s.Nodes, func(n Node) bool { return n.Op == Dot && (n.A == vector || n.B == vector) })
}

// Coefficient returns the node that multiplies a vector in a sum, or −1.
func Coefficient(terms []Term, vector int) int {
	for _, t := range terms {
		if t.Vector == vector {
			return t.Node
		}
	}
	return -1
}

// IsMemory reports whether a vector is carried to the next step without being learned.
func (s *Step) IsMemory(vector int) bool {
	return vector > W && !s.Vectors[vector].Learned && s.Vectors[vector].Function == nil
}

// Memory returns the names of all that is carried to the next step without being learned.
func (s *Step) Memory() (names []string) {
	for i, v := range s.Vectors {
		if s.IsMemory(i) {
			names = append(names, v.Name)
		}
	}
	for _, n := range s.Numbers {
		if !n.Learned {
			names = append(names, n.Name)
		}
	}
	return names
}

// Overwritten reports whether a vector's old value is still needed after it has changed, when the
// vectors change one by one in their order. It must then be copied first.
func (s *Step) Overwritten(vector int) bool {
	return vector >= W && s.Vectors[vector].Function == nil && slices.ContainsFunc(s.Vectors[vector+1:], func(later Vector) bool {
		return Coefficient(later.Terms, vector) >= 0
	})
}
