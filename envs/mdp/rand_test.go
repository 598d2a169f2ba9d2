package mdp_test

import (
	"slices"
	"testing"

	"example.com/triadlab.git/envs/mdp"
)

// Independent uniform digits make each of the 25 pairs equally likely.
func TestRandomNumbersArePairwiseUniform(t *testing.T) {
	digit := func(seed int64, purpose uint64) int {
		r := mdp.NewRand(seed, purpose)
		return r.IntN(5)
	}
	stream := mdp.NewRand(1, 0)
	for name, pair := range map[string]func(i int64) (int, int){
		"successive draws":      func(int64) (int, int) { return stream.IntN(5), int(5 * stream.Float64()) },
		"neighbouring seeds":    func(i int64) (int, int) { return digit(2*i, 0), digit(2*i+1, 0) },
		"neighbouring purposes": func(i int64) (int, int) { return digit(i, 0), digit(i, 1) },
	} {
		counts := make([]int, 25)
		for i := range int64(50_000) {
			a, b := pair(i)
			counts[5*a+b]++
		}
		t.Run(name, func(t *testing.T) { wantShares(t, "pairs", counts, slices.Repeat([]float64{1.0 / 25}, 25)) })
	}
}
