package program

import (
	"math"

	"example.com/triadlab.git/internal/kernel"
)

// unaries holds gorgonia's functions of one number, by its names for them.
var unaries = map[string]func(float64) float64{
	"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sin": math.Sin, "cos": math.Cos,
	"exp": math.Exp, "expm1": math.Expm1, "ln": math.Log, "log2": math.Log2, "log1p": math.Log1p,

	"sign":     func(x float64) float64 { return kernel.Indicator(x > 0) - kernel.Indicator(x < 0) },
	scalarSign: func(x float64) float64 { return math.Copysign(1, x) },
	"invSqrt":  func(x float64) float64 { return 1 / math.Sqrt(x) },
	"cube":     func(x float64) float64 { return x * x * x },
	"sigmoid":  sigmoid,
	"softplus": softplus,
}

// scalarSign stands for the sign of a scalar, which in gorgonia is ±1 at zero, unlike a tensor's.
const scalarSign = "scalar sign"

// sigmoid and softplus saturate where gorgonia's do, which is before rounding would make them.
func sigmoid(x float64) float64 {
	if x > 19 {
		return 1
	}
	return 1 / (1 + math.Exp(-x))
}

func softplus(x float64) float64 {
	if x > 16 {
		return x
	}
	return math.Log1p(math.Exp(x))
}

// unary returns the named function of x, or nil if the name is unknown.
func unary(name string, x *expr) *expr {
	switch name {
	case "tanh":
		return apply(other, x.size, kernel.Ops.Tanh, x)
	case "square":
		return multiply(x, x)
	case "sqrt": // spelled out, so that it is inlined
		return apply(other, x.size, func(op *kernel.Op) {
			for i, a := range op.A {
				op.Dst[i] = math.Sqrt(a)
			}
		}, x)
	case "inv":
		return binary("÷", filled(1, 1), x)
	case "neg":
		return multiply(x, filled(-1, x.size))
	}
	f, ok := unaries[name]
	if !ok {
		return nil
	}
	return apply(other, x.size, func(op *kernel.Op) {
		for i, a := range op.A {
			op.Dst[i] = f(a)
		}
	}, x)
}

// binaries holds gorgonia's functions of two numbers that have no vector kernel.
var binaries = map[string]func(a, b float64) float64{
	"^":  math.Pow,
	"<":  func(a, b float64) float64 { return kernel.Indicator(a < b) },
	">":  func(a, b float64) float64 { return kernel.Indicator(a > b) },
	"<=": func(a, b float64) float64 { return kernel.Indicator(a <= b) },
	">=": func(a, b float64) float64 { return kernel.Indicator(a >= b) },
	"==": func(a, b float64) float64 { return kernel.Indicator(a == b) },
	"!=": func(a, b float64) float64 { return kernel.Indicator(a != b) },
}

// binary returns the named function of a and b, or nil if the name is unknown.
// Either operand may be a single number.
func binary(name string, a, b *expr) *expr {
	size := max(a.size, b.size)
	a, b = spread(a, size), spread(b, size)
	k := other
	switch name {
	case "+":
		return add(a, b)
	case "-":
		if b.kind == repeated {
			return add(a, unary("neg", b))
		}
		return arithmetic(difference, subtractOne, kernel.Ops.Sub, a, b)
	case "⊙":
		return multiply(a, b)
	case "÷":
		if size == 1 {
			return divideNumbers(a, b)
		}
		return apply(other, size, kernel.Ops.Div, a, b)
	case ">=":
		k = atLeast
	}
	f, ok := binaries[name]
	if !ok {
		return nil
	}
	return apply(k, size, func(op *kernel.Op) {
		for i := range op.Dst {
			op.Dst[i] = f(op.A[i], op.B[i])
		}
	}, a, b)
}

// spread repeats a single number to the given size, and leaves an array of that size alone.
func spread(x *expr, size int) *expr {
	if x.size == size {
		return x
	}
	return gather(x, make([]int32, size))
}
