package train

import (
	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/learn"
)

// A learner is one run of one cell: a value function, the rule that trains it, and its data.
type learner struct {
	learn.Setup
	rule     learn.Rule
	stream   *stream.Stream
	expected *expectedUpdates // in place of rule and stream, under expected updates

	*reference
	cell       *cell.Cell
	alphaDecay float64
	initial    []float64 // the weights at the start
	values     []float64 // working space, by point
	step       int       // the updates made
	stoppedAt  int       // the step at which the run crossed the limit, or 0
	clock      *int      // the run's time: step, or the number of its episodes
	spikes     spikes    // a network's peaks of error between checkpoints

	episodes     *episodes // nil unless they are counted
	episodeStart int       // the step at which the present episode began
	patience     int       // the steps after which an episode is given up, if the run is counted in episodes
	stuck        bool      // an episode was given up
}

func (w *worker) newLearner(c *cell.Cell, r *recorder) (l *learner, err error) {
	seed, source := c.Seed(r.run), w.source
	if c.Task.DatasetSize > 0 {
		c = c.ForRun(r.run)
		source = stream.NewSource(c)
	}
	r.dataset = c.Task.Dataset
	l = &learner{
		reference: w.reference, cell: c, alphaDecay: c.Settings.AlphaDecay,
		initial: c.Approximator.Start(seed), values: make([]float64, c.Approximator.Points),
	}
	l.clock = &l.step
	if w.function == nil {
		w.function = c.Approximator.New(l.initial, w.limit)
	}
	w.function.SetWeights(l.initial)
	l.Setup = learn.Setup{Config: c.Settings.Config, Values: w.function, Nonlinear: c.Approximator.Gradients() == nil, Estimate: w.function}
	source.FillSetup(&l.Setup, seed)
	if c.Settings.Expected {
		l.expected, err = newExpectedUpdates(l)
		return l, err
	}
	l.rule = c.Settings.Method.New(&l.Setup)
	l.stream = source.Open(seed, &l.Setup)
	if w.hasEpisodes {
		l.countEpisodes(r)
	}
	return l, nil
}

// runningBefore reports that the run has not stopped, and has yet to reach a time.
func (l *learner) runningBefore(time int) bool {
	return *l.clock < time && l.stoppedAt == 0 && !l.stuck
}

// alpha returns the present step size.
func (l *learner) alpha() float64 {
	if l.alphaDecay == 0 {
		return l.Alpha
	}
	return cell.Decay(l.Alpha, l.alphaDecay, l.step)
}

// endStep counts an update, and stops the run if a weight or value has crossed the limit.
func (l *learner) endStep() {
	l.step++
	if l.episodes != nil {
		l.followEpisode()
	}
	switch l.Estimate.Stopped() {
	case approx.Running:
	case approx.WeightCrossed:
		l.stoppedAt = l.step
	case approx.ValueCrossed: // noticed when the value is read, one update after the one that caused it
		l.stoppedAt = max(1, l.step-1)
	}
}

// read returns the weights and all values, which are valid until the next update.
// It stops the run if any is past the limit.
func (l *learner) read() (w, v []float64) {
	if solver, ok := l.rule.(learn.Solver); ok && l.stoppedAt == 0 && l.step > 0 {
		solver.Solve()
	}
	w, v = l.Estimate.Weights(), cell.ReadValues(l.values, l.Estimate)
	if within := kernel.MaxAbs(w) <= l.limit && kernel.MaxAbs(v) <= l.limit; !within && l.stoppedAt == 0 {
		l.stoppedAt = max(1, l.step)
	}
	return w, v
}
