package train

import (
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/learn"
)

// blockSteps is how many transitions are sampled at a time, few enough to stay in the cache.
const blockSteps = 64

// A laneBatch trains plain linear rules in one block of weights.
type laneBatch struct {
	*Group
	block   *lanes.Block
	initial []float64
	w, v    []float64

	walkers []envs.Walker    // if the block can sample for itself
	streams []*stream.Stream // otherwise
	sampled [][]learn.Transition
}

func newLaneBatch(g *Group) *laneBatch {
	var alphas []float64
	for _, c := range g.cells {
		alphas = append(alphas, c.Settings.Number("alpha"))
	}
	var outcomes []learn.Transition
	if g.source.Plain() {
		outcomes = g.source.Outcomes
	}
	holder := g.lead.Holder
	b := &laneBatch{
		Group: g, block: lanes.New(holder.Model, alphas, g.gauge.limit, outcomes),
		initial: holder.Start(0), w: make([]float64, holder.Size()), v: make([]float64, holder.Points),
	}
	for range b.block.Seeds() {
		if outcomes == nil {
			b.sampled = append(b.sampled, make([]learn.Transition, blockSteps))
		}
	}
	return b
}

func (b *laneBatch) size() (seeds, stride int) {
	if b.sampled != nil {
		return b.block.Seeds(), blockSteps
	}
	return b.block.Seeds(), 1 << 14
}

func (b *laneBatch) start(firstRun, seeds int) error {
	b.block.Start(b.initial, seeds)
	b.walkers, b.streams = b.walkers[:0], b.streams[:0]
	first := b.lead.Seed(firstRun)
	for seed := first; seed < first+int64(seeds); seed++ {
		if b.sampled == nil {
			b.walkers = append(b.walkers, b.source.Walker(seed))
		} else {
			b.streams = append(b.streams, b.source.Open(seed, nil))
		}
	}
	return nil
}

func (b *laneBatch) advance(steps int) error {
	if b.sampled == nil {
		b.block.Walk(b.source.Sampler, b.walkers, steps)
		return nil
	}
	for seed, s := range b.streams {
		b.sampled[seed] = b.sampled[seed][:steps]
		s.Fill(b.sampled[seed])
	}
	b.block.Learn(b.sampled[:len(b.streams)])
	return nil
}

func (b *laneBatch) measure(seed int, errors []float64) {
	b.block.Measure(seed, b.gauge.Truth, b.gauge.Visits, b.gauge.scale, errors)
}

func (b *laneBatch) stoppedAt(seed, lane int) int { return b.block.StoppedAt(seed, lane) }

func (b *laneBatch) state(seed, lane int) (w, v []float64) {
	b.block.Weights(seed, lane, b.w)
	b.lead.Holder.Gradients().MulVec(b.v, b.w)
	return b.w, b.v
}

func (b *laneBatch) cut(seed int) bool { return b.sampled != nil && b.streams[seed].Cut }

func (b *laneBatch) fate(int, int) (spike float64, died bool) { return 0, false }
