package train

import (
	"context"
	"fmt"
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/learn"
)

// Lanes are given sampledSteps transitions at a time, few enough to stay in the cache.
// Where they sample for themselves, they take walkedSteps between two reports.
const sampledSteps, walkedSteps = 64, 1 << 12

// InLanes reports whether the cell's rule is just its equations, on a table or linear features,
// so that the vector kernels can run it.
func InLanes(s *setting.Settings, a *cell.Approximator) bool {
	plain := s.Method.Plain
	if s.Episodes > 0 || s.Offline() { // each run then has a length, or data, of its own
		return false
	}
	if s.Control && (!s.Bootstrapping || s.N > 1) { // a return looks ahead by the values of its own run
		return false
	}
	if s.Expected || plain == nil || !plain(s.Config) || s.Engine != approx.Compiled || a.Gradients() == nil {
		return false
	}
	step, _ := s.Method.Step(s.Config)
	return step != nil && lanes.Suits(step, a.Gradients(), a.First)
}

// lanesKey is equal for cells that differ only in the numbers of one compiled step. Cells of
// control share no stream, so each has its own.
func lanesKey(s setting.Settings) string {
	if s.Control {
		return s.Key()
	}
	step, _ := s.Method.Step(s.Config)
	key := fmt.Sprintf("%p %t ", step, s.AlphaDecay != 0)
	s.Alpha, s.AlphaDecay, s.Lambda, s.Eta, s.Ridge, s.Own = 0, 0, 0, 0, 0, nil
	return key + s.Key()
}

// laneRuns is trainRun for several seeds at once, and for all the Group's cells.
type laneRuns struct {
	*worker
	block   *lanes.Block
	records [][]recorder // by seed, then cell

	walkers []envs.Walker    // by seed, if the block can sample for itself
	streams []*stream.Stream // otherwise
	sampled [][]learn.Transition
	actors  *stream.Actors // in control, in place of both

	weights, values []float64 // working space
}

func (w *worker) trainLanes(ctx context.Context, first, last int) error {
	a := w.cells[0].Approximator
	sampled := w.Control || w.source.Plain() // by the block itself
	job := lanes.Job{
		Features: a.Gradients(), First: a.First, OffPolicy: w.OffPolicy, Seeds: last - first, Limit: w.limit, Truth: w.Truth, Visits: w.Visits, Scale: w.scale,
		Outcomes: len(w.source.Outcomes), Ends: !sampled || slices.ContainsFunc(w.source.Outcomes, func(t learn.Transition) bool { return t.Discount == 0 }),
	}
	for _, c := range w.cells {
		lane := lanes.Cell{Alpha: c.Settings.Alpha, Decay: c.Settings.AlphaDecay}
		job.Step, lane.Settings = c.Settings.Method.Step(c.Settings.Config)
		job.Cells = append(job.Cells, lane)
	}
	l := &laneRuns{worker: w, block: lanes.New(job), weights: make([]float64, a.Size()), values: make([]float64, a.Points)}
	if sampled {
		l.block.SetOutcomes(w.source.Outcomes)
	}
	for first < last {
		seeds := min(l.block.Capacity(), last-first)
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
	weights := c.Approximator.Start(c.Seed(first))
	l.block.Start(seeds, func(seed int) []float64 {
		if c.Approximator.RandomStart {
			return c.Approximator.Start(c.Seed(first + seed))
		}
		return weights
	})
	l.walkers, l.streams = l.walkers[:0], l.streams[:0]
	for i, seed := 0, c.Seed(first); i < seeds; i, seed = i+1, seed+1 {
		if i == len(l.records) {
			l.records = append(l.records, make([]recorder, len(l.cells)))
			l.sampled = append(l.sampled, make([]learn.Transition, sampledSteps))
		}
		for member := range l.cells {
			l.records[i][member] = l.newRecorder(member, first+i)
		}
		switch {
		case l.Control:
		case l.source.Plain():
			l.walkers = append(l.walkers, l.source.Walker(seed))
		default:
			l.streams = append(l.streams, l.source.Open(seed, nil))
		}
	}
	if l.Control {
		l.actors = l.source.Actors(c.Seed(first), seeds, l.block.NeedsProbabilities())
	}
	if l.hasEpisodes {
		l.actors.OnEpisode = func(seed int, sum float64) {
			if l.block.StoppedAt(seed, 0) == 0 {
				l.records[seed][0].episodes.Add(sum)
			}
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
		l.block.Measure()
		for seed := range seeds {
			l.record(seed, k)
		}
	}
	for seed := range seeds {
		for member := range l.cells {
			l.records[seed][member].finish(l.block.StoppedAt(seed, member), false, len(l.streams) > 0 && l.streams[seed].Cut)
		}
	}
	return nil
}

// advance samples and updates for at most so many steps, and returns how many it took.
func (l *laneRuns) advance(steps int) int {
	switch {
	case !l.block.Running():
	case l.actors != nil:
		steps = min(steps, walkedSteps)
		l.block.Act(l.actors, steps)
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

func (l *laneRuns) record(seed, k int) {
	records, a := l.records[seed], l.cells[0].Approximator
	for member := range records {
		records[member].addError(k, l.block.Error(seed, member))
	}
	if !records[0].needsValues(k) && (k > 0 || !a.RandomStart) {
		if l.Control {
			l.values[0] = l.block.Largest(seed, 0)
			records[0].checkSoftDivergence(k, l.values[:1])
		}
		return
	}
	for member := range records {
		l.block.Weights(seed, member, l.weights)
		a.Gradients().MulVec(l.values, l.weights)
		records[member].addMeasures(k, l.weights, l.values)
	}
}
