// Package lanes trains linear and tabular TD(0) for several seeds and step sizes at once:
//
//	δ = r + γ v(s′) − v(s)
//	w ← w + α ρ δ x(s)
//
// The step sizes of one seed learn from one stream, side by side as the lanes of a vector, and
// the seeds take turns so that the processor overlaps their steps. Each lane gets the same
// weights, bit for bit, and stops at the same step as the method "td" would on its own.
package lanes

import (
	"math"
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/learn"
)

// MaxLanes is the most step sizes that a Block takes.
const MaxLanes = kernel.MaxLanes

// A Block runs MaxSeeds seeds at once, or fewer if they would hold more than maxWeights weights.
const (
	MaxSeeds   = kernel.LockstepWalkers
	maxWeights = 1 << 21
)

// A Block holds the weights of Seeds × lanes runs. It is not safe for concurrent use.
//
// A seed's numbers lie in rows of one number a lane: the step sizes, a row of zeros that pads
// short feature vectors, then a row for each weight. A lane that stops is moved to kept, and
// leaves zeros behind that no update changes.
type Block struct {
	alphas      []float64
	limit       float64
	size, seeds int
	shape       kernel.Lanes
	live, kept  []float64
	stoppedAt   []int // by seed, then lane
	anyStopped  [MaxSeeds]bool
	running     int
	step        int
	stream

	scratch [MaxLanes]float64
}

// The rows of a seed.
const (
	alphaRow = iota
	paddingRow
	firstWeightRow
)

// Suits reports whether a Block trains the model faster than its own Functions do. It does so
// if the gradients are constant and sparse, and padding them to one length wastes little.
func Suits(model *approx.Model) bool {
	x := model.Gradients()
	if x == nil || model.Dense() {
		return false
	}
	points, _ := x.Dims()
	return longestRow(model)*points <= 4*(x.NonZeros()+points)
}

func longestRow(model *approx.Model) int {
	points, _ := model.Gradients().Dims()
	longest := 1
	for p := range points {
		longest = max(longest, len(model.Gradients().Row(p).Index()))
	}
	return longest
}

// New returns a Block with a lane for each of 1 to MaxLanes positive step sizes, for a model that
// Suits. A lane stops when a weight or value passes ±limit. Walk needs the transition of each
// outcome that its sampler numbers; Learn needs none.
func New(model *approx.Model, alphas []float64, limit float64, outcomes []learn.Transition) *Block {
	b := &Block{alphas: alphas, limit: min(limit, math.MaxFloat64), size: model.Size()}
	b.shape = kernel.Lanes{Width: kernel.LaneWidth(len(alphas)), Terms: longestRow(model), Near: kernel.NearLimit(b.limit)}
	b.shape.Stride = (firstWeightRow + b.size) * b.shape.Width
	b.seeds = max(1, min(MaxSeeds, maxWeights/b.shape.Stride))
	points, _ := model.Gradients().Dims()
	b.shape.Entries = make([]kernel.Entry, 0, points*b.shape.Terms)
	for p := range points {
		x := model.Gradients().Row(p)
		for k, i := range x.Index() {
			b.shape.Entries = append(b.shape.Entries, kernel.Entry{At: (firstWeightRow + int(i)) * b.shape.Width, Value: x.Value()[k]})
		}
		for range b.shape.Terms - len(x.Index()) { // adding −0 changes no sum, not even its sign
			b.shape.Entries = append(b.shape.Entries, kernel.Entry{At: paddingRow * b.shape.Width, Value: math.Copysign(0, -1)})
		}
	}
	b.shape.Ones = !slices.ContainsFunc(b.shape.Entries, func(e kernel.Entry) bool { return e.Value != 1 })
	b.setOutcomes(outcomes)
	return b
}

// Seeds returns how many seeds the Block runs at once.
func (b *Block) Seeds() int { return b.seeds }

// Start begins new runs for the given number of seeds, at most Seeds, all from the weights w.
func (b *Block) Start(w []float64, seeds int) {
	if len(b.live) < seeds*b.shape.Stride {
		b.live, b.kept = kernel.Aligned(seeds*b.shape.Stride), nil
		b.stoppedAt = make([]int, seeds*len(b.alphas))
	}
	first := b.seed(b.live, 0)
	clear(first)
	copy(first[alphaRow*b.shape.Width:], b.alphas)
	for i, x := range w {
		for lane := range b.alphas {
			first[(firstWeightRow+i)*b.shape.Width+lane] = x
		}
	}
	for seed := 1; seed < seeds; seed++ {
		copy(b.seed(b.live, seed), first)
	}
	clear(b.stoppedAt)
	clear(b.anyStopped[:])
	b.step, b.running = 0, seeds*len(b.alphas)
}

// Running reports whether any lane has yet to stop.
func (b *Block) Running() bool { return b.running > 0 }

// StoppedAt returns the step, from 1, at which a lane passed the limit, or 0 while it runs.
func (b *Block) StoppedAt(seed, lane int) int { return b.stops(seed)[lane] }

// Weights copies a lane's weights to dst.
func (b *Block) Weights(seed, lane int, dst []float64) {
	w := b.lane(seed, lane)
	for i := range dst[:b.size] {
		dst[i] = w[(firstWeightRow+i)*b.shape.Width]
	}
}

// lane returns a seed's numbers from the given lane on, wherever that lane now lies.
func (b *Block) lane(seed, lane int) []float64 {
	if b.StoppedAt(seed, lane) != 0 {
		return b.seed(b.kept, seed)[lane:]
	}
	return b.seed(b.live, seed)[lane:]
}

func (b *Block) seed(all []float64, seed int) []float64 {
	return all[seed*b.shape.Stride:][:b.shape.Stride]
}

func (b *Block) stops(seed int) []int { return b.stoppedAt[seed*len(b.alphas):][:len(b.alphas)] }

func (b *Block) stop(seed, lane, step int) {
	if b.kept == nil {
		b.kept = kernel.Aligned(len(b.live))
	}
	live, kept := b.seed(b.live, seed), b.seed(b.kept, seed)
	for i := lane; i < b.shape.Stride; i += b.shape.Width {
		kept[i], live[i] = live[i], 0
	}
	kept[paddingRow*b.shape.Width+lane] = 0
	b.stops(seed)[lane], b.anyStopped[seed] = max(1, step), true
	b.running--
}

func (b *Block) within(x float64) bool { return math.Abs(x) <= b.limit }

// row returns the entries of the point that starts at the given one.
func (b *Block) row(first uint32) []kernel.Entry { return b.shape.Entries[first:][:b.shape.Terms] }

// value returns w·x for the lane that w starts with.
func value(w []float64, x []kernel.Entry) (v float64) {
	for _, e := range x {
		v = math.FMA(e.Value, w[e.At], v)
	}
	return v
}
