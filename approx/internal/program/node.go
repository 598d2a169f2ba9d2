package program

import (
	"reflect"
	"strings"

	"gorgonia.org/gorgonia"
	"gorgonia.org/tensor"
)

// Name identifies one of gorgonia's operations, which it does not export. Arithmetic is named as
// it prints, such as "tanh", "+" or "×", and all else by its type, such as "sumOp". An operation
// from another package has the name "".
func Name(op gorgonia.Op) string {
	switch class := class(op); class {
	case "elemUnaryOp", "elemBinOp":
		return strings.Fields(op.String())[0]
	case "linAlgBinOp":
		return strings.Fields(op.String())[1]
	default:
		return class
	}
}

// class returns the name of an operation's type, or "" if that is not one of gorgonia's.
func class(op gorgonia.Op) string {
	t := reflect.Indirect(reflect.ValueOf(op)).Type()
	if t.PkgPath() != reflect.TypeFor[gorgonia.Node]().PkgPath() {
		return ""
	}
	return t.Name()
}

// Operands returns the nodes that n is computed from, in order.
func Operands(n *gorgonia.Node) (operands gorgonia.Nodes) {
	for children := n.Graph().From(n.ID()); children.Next(); {
		operands = append(operands, children.Node().(*gorgonia.Node))
	}
	return operands
}

// ValueOf wraps data as a value of n's shape.
func ValueOf(n *gorgonia.Node, data []float64) gorgonia.Value {
	if n.IsScalar() {
		return gorgonia.NewF64(data[0])
	}
	return tensor.New(tensor.WithShape(n.Shape()...), tensor.WithBacking(data))
}

// Entries returns a value's numbers, row by row.
func Entries(v gorgonia.Value) []float64 {
	if view, ok := v.(tensor.View); ok && view.IsMaterializable() {
		v = view.Materialize()
	}
	if x, ok := v.Data().(float64); ok {
		return []float64{x}
	}
	return v.Data().([]float64)
}
