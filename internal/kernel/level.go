// Package kernel holds the arithmetic of the inner loops. Each kernel exists in plain Go and,
// on amd64, in AVX2 and AVX-512; the best set that the processor runs is chosen at start-up.
// The sets agree to rounding, not bit for bit.
//
// The environment variable TRIAD_KERNELS=go, avx2 or avx512 caps the choice.
package kernel

//go:generate go run ./gen -out kernels_amd64.s -stubs kernels_amd64.go -pkg kernel

import (
	"os"
	"strings"
)

// An InstructionSet names a set of kernels. A later one includes the earlier ones.
type InstructionSet int

// The instruction sets. AVX2 includes FMA and BMI2, and AVX512 means its F, DQ and VL parts.
const (
	Go InstructionSet = iota
	AVX2
	AVX512
)

func (s InstructionSet) String() string { return [...]string{"go", "avx2", "avx512"}[s] }

// Level is the instruction set in use. It is for reading only.
var Level = choose(os.Getenv("TRIAD_KERNELS"))

var active = supported()[Level]

// choose returns the instruction set of the given name if the processor has it, else its best.
func choose(name string) InstructionSet {
	best := InstructionSet(len(supported()) - 1)
	for s := range best {
		if strings.EqualFold(name, s.String()) {
			return s
		}
	}
	return best
}

// A set holds every kernel in one instruction set.
type set struct {
	dot         func(x, y []float64) float64
	axpySquares func(a float64, x, y []float64) float64
	axpby       func(a float64, x []float64, b float64, y []float64)
	scale       func(a float64, x []float64)
	maxAbs      func(x []float64) float64
	order       func(x, y []float64)
	adam        func(m, v, g, step []float64, beta1, beta2, c1, c2, eps float64)
	walk        func(c *Chain, events []Event, walkers []Walker, steps int, keep []uint8) int
	OpSet
	machines []machineKernel // by rising width; the plain one takes any
}

var plain = set{dotGo, axpySquaresGo, axpbyGo, scaleGo, maxAbsGo, orderGo, adamGo, walkGo, plainOps, nil}
