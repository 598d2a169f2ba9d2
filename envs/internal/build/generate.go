package build

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// A Generator makes features for any environment. Options that are left out take defaults.
type Generator struct {
	At      input.Place
	Kind    string
	Options map[string]int
}

// GeneratorOptions lists the whole numbers that each kind of generator takes.
var GeneratorOptions = map[string][]string{
	"one-hot":     {},
	"aggregation": {"size"},
	"random":      {"count", "seed"},
	"polynomial":  {"degree"},
	"tiles":       {"tilings", "size"},
}

// String returns g as a file would give it.
func (g Generator) String() string {
	parts := []string{fmt.Sprintf("kind = %q", g.Kind)}
	for _, name := range GeneratorOptions[g.Kind] {
		parts = append(parts, fmt.Sprintf("%s = %d", name, g.Options[name]))
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}

// defaultGenerator shares weights among states, so that approximation differs from a table.
func (d *Draft) defaultGenerator() Generator {
	if d.Cells != nil {
		return d.withDefaults(Generator{Kind: "tiles"})
	}
	return d.withDefaults(Generator{Kind: "random"})
}

func (d *Draft) withDefaults(g Generator) Generator {
	_, extent := d.positions()
	options := map[string]int{
		"count": min((len(d.States)+1)/2, 32), "seed": 1, "degree": 2, "tilings": 2,
		"size": max(2, (max(extent[0], extent[1])+7)/8),
	}
	for name, value := range g.Options {
		options[name] = value
	}
	return Generator{g.At, g.Kind, options}
}

// positions returns each state's row and column, and how many of each there are.
// Without a grid the states form one row, in order.
func (d *Draft) positions() (cells [][2]int, extent [2]int) {
	cells = d.Cells
	if cells == nil {
		for s := range d.States {
			cells = append(cells, [2]int{0, s})
		}
	}
	for _, cell := range cells {
		extent = [2]int{max(extent[0], cell[0]+1), max(extent[1], cell[1]+1)}
	}
	return cells, extent
}

// generate returns nil if the features would pass a limit.
func (d *Draft) generate(g Generator) *sparse.Matrix {
	g = d.withDefaults(g)
	cells, extent := d.positions()
	fits := func(perState int) bool { return d.featuresFit(g.At, perState, perState*len(cells)) }
	switch option := g.Options; g.Kind {
	case "one-hot":
		return sparse.Identity(len(cells))
	case "aggregation":
		return tiles(cells, 1, option["size"])
	case "tiles":
		if fits(option["tilings"]) {
			features := tiles(cells, option["tilings"], option["size"])
			if _, count := features.Dims(); d.featuresFit(g.At, count, 0) {
				return features
			}
		}
	case "random":
		if fits(option["count"]) {
			return randomFeatures(len(cells), option["count"], int64(option["seed"]))
		}
	case "polynomial":
		terms := option["degree"] + 1
		if min(extent[0], extent[1]) > 1 {
			terms = terms * (terms + 1) / 2
		}
		if fits(terms) {
			return polynomial(cells, extent, option["degree"])
		}
	}
	return nil
}

// tiles covers the cells with squares of the given side, once for each tiling, each moved
// size/tilings cells along the diagonal from the last. Only tiles that hold a state get a feature.
func tiles(cells [][2]int, tilings, size int) *sparse.Matrix {
	entries, count := make([]sparse.Entry, len(cells)*tilings), 0
	for tiling := range tilings {
		shift, columns := tiling*size/tilings, map[[2]int]int{}
		for s, cell := range cells {
			tile := [2]int{(cell[0] + shift) / size, (cell[1] + shift) / size}
			if _, ok := columns[tile]; !ok {
				columns[tile] = count
				count++
			}
			entries[s*tilings+tiling] = sparse.Entry{Row: s, Col: columns[tile], Value: 1}
		}
	}
	return sparse.New(len(cells), count, entries)
}

// MaxSeed keeps a seed exact in a float64.
const MaxSeed = 1e15 - 1

// Purposes keep an environment's random numbers apart from those of a run with the same seed.
const (
	FeaturePurpose uint64 = 0xfea7 + iota
	DynamicsPurpose
)

// randomFeatures draws entries uniformly from [−1, 1) and scales each row to length 1,
// so that a step size means the same for any count.
func randomFeatures(states, count int, seed int64) *sparse.Matrix {
	random := mdp.NewRand(seed, FeaturePurpose)
	row := make([]float64, count)
	return sparse.ByRows(states, count, states*count, func(_ int, entries []sparse.Entry) []sparse.Entry {
		for j := range row {
			row[j] = 2*random.Float64() - 1
		}
		for j, x := range Unit(row) {
			entries = append(entries, sparse.Entry{Col: j, Value: x})
		}
		return entries
	})
}

// Unit returns x scaled to length 1.
func Unit(x []float64) []float64 {
	scaled := slices.Clone(x)
	Divide(scaled, math.Sqrt(Dot(x, x)))
	return scaled
}

// polynomial gives every product yⁱ xʲ with i + j ≤ degree, where y and x run from −1 to 1
// over the rows and columns. An axis of length 1 is left out.
func polynomial(cells [][2]int, extent [2]int, degree int) *sparse.Matrix {
	highest := func(axis int) int { return degree * min(1, extent[axis]-1) }
	var entries []sparse.Entry
	count := 0
	for s, cell := range cells {
		power := func(axis, n int) float64 {
			return math.Pow(2*float64(cell[axis])/float64(max(1, extent[axis]-1))-1, float64(n))
		}
		count = 0
		for i := 0; i <= highest(0); i++ {
			for j := 0; j <= min(highest(1), degree-i); j++ {
				entries = append(entries, sparse.Entry{Row: s, Col: count, Value: power(0, i) * power(1, j)})
				count++
			}
		}
	}
	return sparse.New(len(cells), count, entries)
}
