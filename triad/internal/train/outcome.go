package train

import (
	"slices"

	"example.com/triadlab.git/internal/kernel"
)

// followedWeights is how many weights have a curve.
const followedWeights = 16

// An Outcome is everything that was measured of one cell.
type Outcome struct {
	Scale  float64
	Runs   []Run
	Starts []Measures // by run; a single one if all runs start alike
	Steps  []int      // the checkpoints of the curves
	// Longer holds the first runs again, trained for longer, if these leave the verdict open.
	Longer *Outcome

	// These are by run, for the first CurveRuns runs, then by checkpoint.
	Errors        [][]float64
	Overestimates [][]float64 // in control, if the Group follows every series

	// These are of the first run.
	Weights []float64 // at the end
	Greedy  []int     // at the end, in control
	Moved   bool      // Weights differ from the initial ones

	// So are these, if the Group follows every series.
	ProjectedErrors []float64   // by checkpoint
	WeightCurves    [][]float64 // by weight, then checkpoint
}

// A Run is what became of one seed.
type Run struct {
	End       Measures
	StoppedAt int     // the step at which it crossed the limit, or 0
	MeanError float64 // over training
	Soft      bool    // in control, a value left the range that rewards and start allow
	Collapsed bool    // the values ran away, and the network then died
	Cut       bool    // a return was cut short
}

func (g *Group) newOutcome() *Outcome {
	c, steps := g.lead, g.plan.curveSteps
	curves := func(count int) [][]float64 {
		return slices.AppendSeq(make([][]float64, 0, count), slices.Chunk(make([]float64, count*len(steps)), len(steps)))
	}
	followed := min(c.Runs(), CurveRuns)
	o := &Outcome{Scale: g.gauge.scale, Runs: make([]Run, c.Runs()), Starts: make([]Measures, 1), Steps: steps, Errors: curves(followed)}
	if c.Holder.Drawn {
		o.Starts = make([]Measures, c.Runs())
	}
	if g.everySeries {
		o.ProjectedErrors, o.WeightCurves = make([]float64, len(steps)), curves(min(c.Holder.Size(), followedWeights))
		if c.Task.Control {
			o.Overestimates = curves(followed)
		}
	}
	return o
}

// A watch writes what it sees of a batch into the Outcomes. Each goroutine has its own.
type watch struct {
	*Group
	meter  *meter
	errors []float64 // by lane
	means  []float64 // by seed, then lane: the MeanError so far
	peaks  []float64 // and the PeakError

	start     *Measures // of the latest run that was measured at its start
	softLimit float64
	initial   []float64
}

func newWatch(g *Group, seeds int) *watch {
	return &watch{Group: g, meter: g.gauge.newMeter(), errors: make([]float64, len(g.cells)), means: make([]float64, seeds*len(g.cells)), peaks: make([]float64, seeds*len(g.cells))}
}

func (w *watch) observe(b batch, plan *schedule, seed, run, checkpoint int) {
	if checkpoint == 0 && (w.start == nil || w.lead.Holder.Drawn) {
		weights, values := b.state(seed, 0)
		start := w.meter.measure(weights, values)
		w.start, w.softLimit, w.initial = &start, w.gauge.softLimit(values), append(w.initial[:0], weights...)
	}
	b.measure(seed, w.errors)
	means, peaks := w.means[seed*len(w.errors):][:len(w.errors)], w.peaks[seed*len(w.errors):][:len(w.errors)]
	if checkpoint == 0 {
		clear(means)
		clear(peaks)
	}
	share := plan.shares[checkpoint]
	for lane, e := range w.errors {
		means[lane] += share * e
		if !(e <= peaks[lane]) {
			peaks[lane] = e
		}
	}
	place, last := plan.onCurve[checkpoint], checkpoint == len(plan.steps)-1
	if place >= 0 && run < CurveRuns {
		for lane, o := range w.Outcomes {
			o.Errors[run][place] = w.errors[lane]
		}
	}
	if last || place >= 0 && (run == 0 && w.everySeries || w.lead.Task.Control) {
		for lane := range w.Outcomes {
			w.examine(b, seed, lane, run, place, last)
		}
	}
	if last {
		for lane, o := range w.Outcomes {
			r := &o.Runs[run]
			spike, died := b.fate(seed, lane)
			r.MeanError, r.End.PeakError = means[lane], max(peaks[lane], spike)
			r.Collapsed = died && r.StoppedAt == 0 && r.End.PeakError > runawayRatio*w.gauge.scale
			r.Soft = r.Soft || w.lead.Task.Control && r.End.PeakError > w.softLimit+kernel.MaxAbs(w.gauge.Truth)
		}
	}
}

// examine takes the measures that need a lane's weights and values.
func (w *watch) examine(b batch, seed, lane, run, checkpoint int, last bool) {
	o := w.Outcomes[lane]
	r := &o.Runs[run]
	weights, values := b.state(seed, lane)
	if w.lead.Task.Control {
		r.Soft = r.Soft || !(kernel.MaxAbs(values) <= w.softLimit)
		if run < len(o.Overestimates) {
			o.Overestimates[run][checkpoint] = w.meter.overestimation(values)
		}
	}
	if run == 0 && w.everySeries {
		o.ProjectedErrors[checkpoint] = w.meter.projectedError(values)
		for i, curve := range o.WeightCurves {
			curve[checkpoint] = weights[i]
		}
	}
	if !last {
		return
	}
	if r.End = w.meter.measure(weights, values); run < len(o.Starts) {
		o.Starts[run] = *w.start
	}
	r.StoppedAt, r.Cut = b.stoppedAt(seed, lane), b.cut(seed)
	r.Soft = r.Soft || w.lead.Task.Control && r.StoppedAt > 0
	if run == 0 {
		o.Weights, o.Moved = slices.Clone(weights), !slices.Equal(weights, w.initial)
		if w.lead.Task.Control {
			o.Greedy = w.lead.Task.Greedy(nil, values)
		}
	}
}
