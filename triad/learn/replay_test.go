package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"
)

// With |δ| = 1 … 5 and a power of 2, transition i has the chance i² / 55. The oldest is overwritten first.
func TestPrioritisedDraws(t *testing.T) {
	r, random := newReplay(Config{Replay: 5, Priority: 2, PriorityCorrection: 1}), rand.New(rand.NewPCG(1, 2))
	for range 7 {
		r.add(&Transition{})
	}
	for at := range 5 {
		r.prioritize(at, -float64(at+1))
	}
	const draws = 100_000
	var shares, weighted [5]float64
	for range draws {
		at, weight := r.draw(random)
		shares[at] += 1.0 / draws
		weighted[at] += weight / draws
	}
	for at := range 5 {
		if want := float64((at+1)*(at+1)) / 55; math.Abs(shares[at]-want) > 0.005 || math.Abs(weighted[at]-0.2) > 0.02 {
			t.Errorf("place %d: share %g, want %g; weighted %g, want 1/5", at, shares[at], want, weighted[at])
		}
	}
	r.add(&Transition{})
	if got := r.priorities.total(); got != 55-9+25 {
		t.Errorf("the total is %g after a new transition, of the highest priority, replaced the third", got)
	}
}

func BenchmarkPrioritisedDraw(b *testing.B) {
	for size := 100; size <= 1_000_000; size *= 100 {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			r, random := newReplay(Config{Replay: size, Priority: 1}), rand.New(rand.NewPCG(1, 2))
			for at := range size {
				r.add(&Transition{})
				r.prioritize(at, random.Float64())
			}
			for b.Loop() {
				at, _ := r.draw(random)
				r.prioritize(at, random.Float64())
			}
		})
	}
}
