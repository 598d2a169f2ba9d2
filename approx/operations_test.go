package approx_test

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	g "gorgonia.org/gorgonia"
	"gorgonia.org/tensor"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/approx/internal/program"
	"example.com/triadlab.git/envs/sparse"
)

// An operand makes positive, learned numbers of the given shape.
type operand = func(shape ...int) *g.Node

// A use applies an operation to operands.
type use = func(x operand) (*g.Node, error)

// uses returns a use of each admitted operation, in each form for which gorgonia has separate code.
func uses() []use {
	square, none := []int{2, 2}, []int{0, 0}
	all := []use{
		func(x operand) (*g.Node, error) { return g.Mul(x(3), x(3)) },
		func(x operand) (*g.Node, error) { return g.Mul(x(2, 3), x(3)) },
		func(x operand) (*g.Node, error) { return g.Mul(x(2), x(2, 3)) },
		func(x operand) (*g.Node, error) { return g.Mul(x(2, 3), x(3, 4)) },
		func(x operand) (*g.Node, error) { return g.BatchedMatMul(x(2, 2, 3), x(2, 3, 2)) },
		func(x operand) (*g.Node, error) { return g.Tensordot([]int{1}, []int{0}, x(2, 3), x(3, 2)) },
		func(x operand) (*g.Node, error) { return g.MinBetween(x(5), x(5)) },
		func(x operand) (*g.Node, error) { return g.MaxBetween(x(5), x(5)) },
		func(x operand) (*g.Node, error) { return g.Sparsemax(x(2, 3)) },
		func(x operand) (*g.Node, error) { return g.Norm(x(2, 3), 1, 2) },
		func(x operand) (*g.Node, error) { return g.Transpose(x(2, 3)) },
		func(x operand) (*g.Node, error) { return g.Transpose(x(2, 3, 4), 1, 2, 0) },
		func(x operand) (*g.Node, error) { return g.Slice(x(6), g.S(0, 6, 2)) },
		func(x operand) (*g.Node, error) { return g.Slice(x(3, 3), nil, g.S(1, 3)) },
		func(x operand) (*g.Node, error) { return g.Concat(0, x(2, 2), x(3, 2)) },
		func(x operand) (*g.Node, error) { return g.Concat(1, x(2, 2), x(2, 3)) },
		func(x operand) (*g.Node, error) { return g.BroadcastHadamardProd(x(2, 3), x(1, 3), nil, []byte{0}) },
		func(x operand) (*g.Node, error) { return g.BroadcastHadamardDiv(x(2, 3), x(2, 1), nil, []byte{1}) },
		func(x operand) (*g.Node, error) {
			return g.Conv2d(x(1, 2, 4, 4), x(2, 2, 2, 2), square, none, []int{1, 1}, []int{1, 1})
		},
		func(x operand) (*g.Node, error) {
			return g.Conv2d(x(1, 2, 5, 4), x(2, 2, 3, 3), []int{3, 3}, []int{1, 1}, square, []int{1, 1})
		},
		func(x operand) (*g.Node, error) { return g.MaxPool2D(x(1, 2, 4, 4), square, none, square) },
		func(x operand) (*g.Node, error) { return g.MaxPool2D(x(1, 2, 4, 4), square, []int{1, 1}, []int{1, 1}) },
		func(x operand) (*g.Node, error) { return g.Upsample2D(x(1, 2, 2, 2), 2) },
		func(x operand) (*g.Node, error) {
			return g.HadamardProd(x(2), g.NewConstant(tensor.New(tensor.WithBacking([]float64{2, -3}))))
		},
	}
	for _, f := range []func(*g.Node) (*g.Node, error){g.Cube, g.Inverse, g.Log, g.Log1p, g.Sqrt, g.Square} {
		all = append(all, func(x operand) (*g.Node, error) { return f(x()) }, func(x operand) (*g.Node, error) { return f(x(2, 3)) })
	}
	// These take either sign. The factor gives a step function's weights a derivative.
	for _, f := range []func(*g.Node) (*g.Node, error){g.Abs, g.Ceil, g.Cos, g.Exp, g.Expm1, g.Floor, g.Neg, g.Sigmoid, g.Sign, g.Sin, g.Softplus, g.Tanh} {
		for _, shape := range [][]int{nil, {2, 3}} {
			all = append(all, func(x operand) (*g.Node, error) {
				signed := must(g.Sub(x(shape...), g.NewConstant(1.0)))
				return g.HadamardProd(signed, must(f(signed)))
			})
		}
	}
	for _, f := range []func(a, b *g.Node) (*g.Node, error){g.Add, g.Sub, g.HadamardProd, g.HadamardDiv, g.Pow} {
		for _, shapes := range [][2][]int{{nil, nil}, {nil, {3}}, {{3}, nil}, {{2, 3}, {2, 3}}} {
			all = append(all, func(x operand) (*g.Node, error) { return f(x(shapes[0]...), x(shapes[1]...)) })
		}
	}
	for _, f := range []func(a, b *g.Node, retSame bool) (*g.Node, error){g.Lt, g.Lte, g.Gt, g.Gte, g.Eq, g.Ne} {
		all = append(all, func(x operand) (*g.Node, error) {
			a := x(6)
			return g.Add(a, must(g.HadamardProd(a, must(f(a, g.NewConstant(1.0), true)))))
		})
	}
	for _, f := range []func(*g.Node, ...int) (*g.Node, error){g.Sum, g.Max, g.SoftMax, g.LogSoftMax} {
		for _, axes := range [][]int{nil, {0}, {1}} {
			all = append(all, func(x operand) (*g.Node, error) { return f(x(3, 3), axes...) })
		}
	}
	return all
}

// model builds the value function that weighs the entries of a use's result. It calls seen for
// each operation in it.
func model(f use, engine approx.Engine, seen func(name string)) (*approx.Model, error) {
	name := fmt.Sprint("use-", len(approx.Names()))
	register(name, func(n *approx.Graph) *g.Node {
		y := must(f(func(shape ...int) *g.Node { return must(g.Square(must(g.Exp(n.Weights(0.25, shape...))))) }))
		if !y.IsScalar() {
			y = must(g.Ravel(y))
			y = must(g.Mul(y, n.Weights(1, y.DataSize())))
		}
		for _, node := range y.Graph().AllNodes() {
			if node.Op() != nil {
				seen(program.Name(node.Op()))
			}
		}
		return must(g.Mul(y, must(g.Sum(n.Input))))
	})
	return approx.Build(name, domain(sparse.Identity(2), 1), approx.Options{Engine: engine})
}

// Along a direction u, (v(w + hu) − v(w − hu)) / 2h = ∇v·u + O(h²).
func TestCheckedOperations(t *testing.T) {
	const h = 1e-6
	seen := map[string]bool{}
	for i, use := range uses() {
		for _, engine := range engines {
			var names []string
			m, err := model(use, engine, func(name string) { seen[name], names = true, append(names, name) })
			if err != nil {
				t.Fatalf("use %d: %v", i, err)
			}
			for seed := range int64(3) {
				f, u := m.New(m.Initial(seed), math.Inf(1)), randomVector(rand.New(rand.NewPCG(uint64(seed), 1)), m.Size(), 1)
				slope := f.Gradient(0).Dot(u)
				f.Add(h, sparse.Dense(u))
				ahead := f.Value(0)
				f.Add(-2*h, sparse.Dense(u))
				wantClose(t, fmt.Sprint("use ", i, names, " on ", engine), []float64{slope}, []float64{(ahead - f.Value(0)) / (2 * h)}, 1e-6)
			}
		}
	}
	if tested, admitted := slices.Sorted(maps.Keys(seen)), slices.Sorted(slices.Values(approx.Checked)); !slices.Equal(tested, admitted) {
		t.Errorf("tested   %v\nadmitted %v", tested, admitted)
	}
}

// The user graph "quadratic" shows that a wrong derivative does no harm on the input alone.
func TestOtherOperationsAreRefused(t *testing.T) {
	square := []int{2, 2}
	for want, use := range map[string]use{
		"derivative of Log2 is wrong: use":        func(x operand) (*g.Node, error) { return g.Log2(x(2)) },
		"derivative of InverseSqrt is wrong: use": func(x operand) (*g.Node, error) { return g.InverseSqrt(x(2)) },
		"derivative of OuterProd is wrong: use":   func(x operand) (*g.Node, error) { return g.OuterProd(x(2), x(2)) },
		"derivative of AveragePool is wrong: use": func(x operand) (*g.Node, error) { return g.AveragePool2D(x(1, 2, 4, 4), square, []int{0, 0}, square) },
		"Dropout seeds itself":                    func(x operand) (*g.Node, error) { return g.Dropout(x(3), 0.5) },
		"random nodes seed themselves": func(x operand) (*g.Node, error) {
			a := x(3)
			return g.Add(a, g.UniformRandomNode(a.Graph(), g.Float64, 0, 1, 3))
		},
		"has not been checked": func(x operand) (*g.Node, error) { return g.GroupNorm(x(1, 4, 2), x(1, 4, 1), x(1, 4, 1), 2, 4, 1e-3) },
	} {
		if _, err := model(use, approx.Compiled, func(string) {}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got the error %v, want one with %q", err, want)
		}
	}
}
