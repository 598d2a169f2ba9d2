package mdp

import (
	"math"

	"example.com/triadlab.git/internal/kernel"
)

type choice struct {
	kernel.Hop
	probability float64
}

// addRow appends a distribution by Vose's construction: each column that is short of the mean
// probability is topped up from one that has more. It rescales the choices in place, to a mean of 1.
func (s *Sampler) addRow(choices []choice) {
	a := &s.chain
	first := len(a.Columns)
	a.Rows = append(a.Rows, kernel.Span{First: uint32(first), Width: uint32(len(choices))})
	total := 0.0
	for _, c := range choices {
		total += c.probability
	}
	stacks := make([]int32, 2*len(choices))
	short, tall := stacks[:0], stacks[len(choices):len(choices)]
	for i, c := range choices {
		a.Columns = append(a.Columns, kernel.Column{Threshold: math.MaxUint64, Hops: [2]kernel.Hop{c.Hop, c.Hop}})
		choices[i].probability = c.probability / total * float64(len(choices))
		if choices[i].probability < 1 {
			short = append(short, int32(i))
		} else {
			tall = append(tall, int32(i))
		}
	}
	for len(short) > 0 && len(tall) > 0 {
		i, donor := short[len(short)-1], tall[len(tall)-1]
		short = short[:len(short)-1]
		a.Columns[first+int(i)].Threshold = uint64(choices[i].probability * 0x1p64)
		a.Columns[first+int(i)].Hops[1] = choices[donor].Hop
		choices[donor].probability -= 1 - choices[i].probability
		if choices[donor].probability < 1 {
			tall, short = tall[:len(tall)-1], append(short, donor)
		}
	}
}
