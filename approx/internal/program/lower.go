package program

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/internal/kernel"
)

// A lowering maps gorgonia's nodes to exprs. It starts with the graph's inputs.
type lowering map[*gorgonia.Node]*expr

func (l lowering) lower(n *gorgonia.Node) (*expr, error) {
	if e, ok := l[n]; ok {
		return e, nil
	}
	if n.Op() == nil {
		return nil, fmt.Errorf("the variable %q", n.Name())
	}
	var operands []operand
	for _, child := range Operands(n) {
		e, err := l.lower(child)
		if err != nil {
			return nil, err
		}
		operands = append(operands, operand{child, e})
	}
	e := translate(n, operands)
	if e == nil || e.size != n.Shape().TotalSize() {
		return nil, fmt.Errorf("the operation %v", n.Op())
	}
	l[n] = e
	return e, nil
}

type operand struct {
	node *gorgonia.Node
	*expr
}

// translate returns the expr for one node, or nil if there is none.
func translate(n *gorgonia.Node, in []operand) *expr {
	if n.Dtype() != gorgonia.Float64 {
		return nil
	}
	switch name := n.Op().String(); class(n.Op()) {
	case "constantScalar", "constantTensor", "sizeOp":
		if data := probe(n, in); data != nil {
			return constantOf(data)
		}
	case "elemUnaryOp":
		if name == "sign" && n.IsScalar() {
			name = scalarSign
		}
		return unary(name, in[0].expr)
	case "elemBinOp":
		return binary(Name(n.Op()), in[0].expr, in[1].expr)
	case "linAlgBinOp":
		return linearAlgebra(strings.Fields(name), in[0], in[1])
	case "sumOp":
		if n.Shape().TotalSize() == 1 {
			return total(in[0].expr)
		}
		return reduce(name, in[0], 0, func(a, b float64) float64 { return a + b })
	case "maxOp":
		return reduce(name, in[0], math.Inf(-1), math.Max)
	case "reshapeOp":
		return in[0].expr
	case "repeatOp", "sliceOp", "sliceIncrOp", "transposeOp", "concatOp":
		return rearrange(n, in)
	}
	return nil
}

// linearAlgebra lowers a product that prints like "Aᵀ × b" or "a ⊗ b".
func linearAlgebra(words []string, a, b operand) *expr {
	read := func(x operand, word string) matrix {
		shape := x.node.Shape()
		if strings.ToLower(word) == word || len(shape) != 2 {
			return matrix{x.expr, x.size, 1, false}
		}
		m := matrix{x.expr, shape[0], shape[1], false}
		if strings.HasSuffix(word, "ᵀ") {
			return m.transpose()
		}
		return m
	}
	left, right := read(a, words[0]), read(b, words[2])
	switch words[1] {
	case "⋅":
		left = matrix{a.expr, 1, a.size, false}
	case "⊗":
		right = matrix{b.expr, 1, b.size, false}
	case "×":
	default:
		return nil
	}
	if left.cols != right.rows {
		return nil
	}
	return product(left, right)
}

// reduce lowers a sum or maximum that prints its axes like "Σ[0 1]".
func reduce(name string, x operand, start float64, combine func(a, b float64) float64) *expr {
	_, list, _ := strings.Cut(strings.TrimSuffix(name, "]"), "[")
	axes, shape := strings.Fields(list), x.node.Shape()
	into, size, stride := make([]int32, x.size), 1, 1
	for axis, length := range slices.Backward(shape) {
		if !slices.Contains(axes, fmt.Sprint(axis)) {
			for i := range into {
				into[i] += int32(i / stride % length * size)
			}
			size *= length
		}
		stride *= length
	}
	return apply(other, size, func(op *kernel.Op) {
		for j := range op.Dst {
			op.Dst[j] = start
		}
		for i, j := range into {
			op.Dst[j] = combine(op.Dst[j], op.A[i])
		}
	}, x.expr)
}

// rearrange lowers an operation that only moves entries, by watching where gorgonia puts them.
func rearrange(n *gorgonia.Node, in []operand) *expr {
	result := filled(0, n.Shape().TotalSize())
	moved := in
	if strings.HasPrefix(n.Op().String(), "Repeat") { // its other operand is the count
		moved = in[:1]
		if in[1].kind != constant {
			return nil
		}
	}
	for i, x := range moved {
		marked := slices.Clone(in)
		for j := range moved {
			marked[j].expr = filled(0, in[j].size)
		}
		for k := range x.size {
			marked[i].data[k] = float64(k + 1)
		}
		marks := probe(n, marked)
		if len(marks) != result.size {
			return nil
		}
		from := make([]int32, len(marks))
		for k, mark := range marks {
			from[k] = int32(mark) - 1
		}
		result = add(result, gather(x.expr, from))
	}
	return result
}

// probe has gorgonia run n's operation, with zeros for the operands that are not constant.
// It returns nil if that fails.
func probe(n *gorgonia.Node, in []operand) []float64 {
	values := make([]gorgonia.Value, len(in))
	for i, x := range in {
		data := make([]float64, x.size)
		copy(data, x.data)
		values[i] = ValueOf(x.node, data)
	}
	result, err := n.Op().Do(values...)
	if err != nil {
		return nil
	}
	return slices.Clone(Entries(result))
}
