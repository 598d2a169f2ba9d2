package mdp

import (
	"math/bits"

	"example.com/triadlab.git/internal/kernel"
)

// A Rand is the wyrand generator: a counter and one wide multiplication, so that a draw costs
// less than the update it feeds. It is a math/rand/v2 Source.
type Rand struct{ counter uint64 }

// NewRand returns the generator for one purpose of one seed. Different purposes, such as moves
// and reward noise, draw independently, so that one never shifts the numbers of another.
func NewRand(seed int64, purpose uint64) Rand {
	first := Rand{uint64(seed)}
	second := Rand{first.Uint64() + purpose}
	return Rand{second.Uint64()}
}

// Uint64 returns 64 random bits.
func (r *Rand) Uint64() uint64 { return kernel.Random(&r.counter) }

// Float64 returns a uniform number in [0, 1).
func (r *Rand) Float64() float64 { return float64(r.Uint64()>>11) * 0x1p-53 }

// IntN returns a uniform integer in [0, n).
func (r *Rand) IntN(n int) int {
	hi, _ := bits.Mul64(r.Uint64(), uint64(n))
	return int(hi)
}
