package approx

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"gorgonia.org/gorgonia"

	"example.com/triadlab.git/approx/internal/program"
)

// checked lists the gorgonia operations that a graph may hold, by their program.Name. Their
// derivatives agree with finite differences: TestCheckedOperations fails for a name without a
// case there, and for a case whose operation is not here.
var checked = strings.Fields(`
	abs ceil cos cube exp expm1 floor inv ln log1p neg sigmoid sign sin softplus sqrt square tanh
	+ - ⊙ ÷ ^ < <= > >= == != minBetween maxBetween
	× ××× ⋅ tensordotOp sumOp maxOp softmaxOp sparsemaxOp im2colOp maxPoolOp upsampleOp
	constantScalar constantTensor sizeOp reshapeOp repeatOp sliceOp transposeOp concatOp`)

// wrongDerivative lists operations whose derivative is wrong in gorgonia v0.9.18. They may be
// applied to the input, which is never differentiated.
var wrongDerivative = map[string]struct{ name, instead string }{
	"log2":      {"Log2", "Log, divided by ln 2"},
	"invSqrt":   {"InverseSqrt", "Inverse of Sqrt"},
	"⊗":         {"OuterProd", "Mul of a column and a row"},
	"avgPoolOp": {"AveragePool", "Reshape and Mean, or Conv2d with a constant filter"},
}

// checkOperations returns an error for the first operation behind the output that is not known to be sound.
func (g *Graph) checkOperations() error {
	learned := map[*gorgonia.Node]bool{} // for each node seen, whether it depends on the weights
	for _, block := range g.weights {
		learned[block] = true
	}
	var visit func(n *gorgonia.Node) error
	visit = func(n *gorgonia.Node) error {
		if _, seen := learned[n]; seen || n.Op() == nil {
			return nil
		}
		learned[n] = false
		for _, operand := range program.Operands(n) {
			if err := visit(operand); err != nil {
				return err
			}
			learned[n] = learned[n] || learned[operand]
		}
		return checkOperation(n.Op(), learned[n])
	}
	return visit(g.output)
}

func checkOperation(op gorgonia.Op, learned bool) error {
	name := program.Name(op)
	wrong, isWrong := wrongDerivative[name]
	switch {
	case slices.Contains(checked, name), isWrong && !learned:
		return nil
	case isWrong:
		return fmt.Errorf("gorgonia's derivative of %s is wrong: use %s", wrong.name, wrong.instead)
	case name == "dropoutOp":
		return errors.New("gorgonia's Dropout seeds itself from the clock, so no run could be repeated: leave it out, and regularise with the setting ridge")
	case name == "randomOp":
		return errors.New("gorgonia's random nodes seed themselves from the clock, so no run could be repeated: " +
			"use Graph.Weights for a random start, or NewConstant for numbers that you draw yourself")
	}
	return fmt.Errorf("the derivative of the operation %v has not been checked: build it from those that docs/extending.md lists", op)
}
