package train

import (
	"context"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/learn"
)

const (
	maxLanes = lanes.MaxLanes
	// Lanes are given sampledSteps transitions at a time, few enough to stay in the cache.
	// Where they sample for themselves, they take walkedSteps between two reports.
	sampledSteps, walkedSteps = 64, 1 << 14
)

// InLanes reports whether the cell is a plain linear rule on a fixed policy, which the vector kernels run.
func InLanes(s *setting.Settings, a *cell.Approximator) bool {
	plain := s.Method.Plain
	return !s.Control && !s.Expected && plain != nil && plain(s.Config) && s.AlphaDecay == 0 &&
		s.Engine == approx.Compiled && !a.RandomStart && a.Gradients() != nil && lanes.Suits(a.Model)
}

// laneRuns is trainRun for several seeds at once, and for all the Group's cells: each is a lane.
type laneRuns struct {
	*worker
	block   *lanes.Block
	records [][]recorder // by seed, then lane

	walkers []envs.Walker    // by seed, if the block can sample for itself
	streams []*stream.Stream // otherwise
	sampled [][]learn.Transition

	errors, weights, values []float64 // working space
}

func (w *worker) trainLanes(ctx context.Context, first, last int) error {
	approximator := w.cells[0].Approximator
	var alphas []float64
	for _, c := range w.cells {
		alphas = append(alphas, c.Settings.Alpha)
	}
	var outcomes []learn.Transition
	if w.source.Plain() {
		outcomes = w.source.Outcomes
	}
	l := &laneRuns{
		worker: w, block: lanes.New(approximator.Model, alphas, w.limit, outcomes),
		errors: make([]float64, len(alphas)), weights: make([]float64, approximator.Size()), values: make([]float64, approximator.Points),
	}
	for first < last {
		seeds := min(l.block.Seeds(), last-first)
		if first < CurveRuns { // runs that are made together must have the same checkpoints
			seeds = min(seeds, CurveRuns-first)
		}
		l.start(first, seeds)
		if err := l.train(ctx, seeds); err != nil {
			return err
		}
		first += seeds
	}
	return nil
}

func (l *laneRuns) start(first, seeds int) {
	c := l.cells[0]
	l.block.Start(c.Approximator.Start(0), seeds)
	l.walkers, l.streams = l.walkers[:0], l.streams[:0]
	for i, seed := 0, c.Seed(first); i < seeds; i, seed = i+1, seed+1 {
		if i == len(l.records) {
			l.records = append(l.records, make([]recorder, len(l.cells)))
			l.sampled = append(l.sampled, make([]learn.Transition, sampledSteps))
		}
		for lane := range l.cells {
			l.records[i][lane] = l.newRecorder(lane, first+i)
		}
		if l.source.Plain() {
			l.walkers = append(l.walkers, l.source.Walker(seed))
		} else {
			l.streams = append(l.streams, l.source.Open(seed, nil))
		}
	}
}

func (l *laneRuns) train(ctx context.Context, seeds int) error {
	step := 0
	for k, checkpoint := range l.records[0][0].steps {
		for step < checkpoint {
			made := l.advance(checkpoint - step)
			step += made
			if err := l.report(ctx, made*seeds*len(l.cells)); err != nil {
				return err
			}
		}
		for seed := range seeds {
			l.measure(seed, k)
		}
	}
	for seed := range seeds {
		for lane := range l.cells {
			l.records[seed][lane].finish(l.block.StoppedAt(seed, lane), false, len(l.streams) > 0 && l.streams[seed].Cut)
		}
	}
	return nil
}

// advance samples and updates for at most so many steps, and returns how many it took.
func (l *laneRuns) advance(steps int) int {
	switch {
	case !l.block.Running():
	case len(l.walkers) > 0:
		steps = min(steps, walkedSteps)
		l.block.Walk(l.source.Sampler, l.walkers, steps)
	default:
		steps = min(steps, sampledSteps)
		for seed, s := range l.streams {
			l.sampled[seed] = l.sampled[seed][:steps]
			for i := range steps {
				s.Next(&l.sampled[seed][i])
			}
		}
		l.block.Learn(l.sampled[:len(l.streams)])
	}
	return steps
}

func (l *laneRuns) measure(seed, k int) {
	records := l.records[seed]
	l.block.Measure(seed, l.Truth, l.Visits, l.scale, l.errors)
	for lane, e := range l.errors {
		records[lane].addError(k, e)
	}
	if !records[0].needsValues(k) {
		return
	}
	for lane := range records {
		l.block.Weights(seed, lane, l.weights)
		l.cells[0].Approximator.Gradients().MulVec(l.values, l.weights)
		records[lane].addMeasures(k, l.weights, l.values)
	}
}
