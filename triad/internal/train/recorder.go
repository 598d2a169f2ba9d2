package train

import (
	"slices"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
)

// A recorder writes one run into its cell's Outcome. At checkpoint k of its schedule, a training
// loop calls addError, and then addMeasures unless needsValues is false.
type recorder struct {
	*schedule
	worker  *worker
	outcome *Outcome
	run     int

	curve      []float64 // of the value error; nil if the run has none
	mean, peak float64   // of the value error so far
	initial    []float64 // the first run's weights at the start
	softLimit  float64   // in control, the largest |q| that rewards and start can explain

	dataset     *cell.Dataset
	episodes    episodes
	nextOnCurve int // the place on the curves of the next checkpoint that has one
}

func (w *worker) newRecorder(member, run int) recorder {
	r := recorder{schedule: w.withoutCurve, worker: w, outcome: w.Outcomes[member], run: run}
	if run < CurveRuns {
		r.schedule, r.curve = w.withCurve, r.outcome.Errors[run]
	}
	return r
}

// A Checkpoint is the value error of one run at one time.
type Checkpoint struct {
	Run, Runs    int
	Time, Length int
	ValueError   float64
}

// addError records the value error.
func (r *recorder) addError(k int, e float64) {
	r.mean += r.shares[k] * e
	if !(e <= r.peak) {
		r.peak = e
	}
	if r.curve != nil && r.onCurve[k] >= 0 {
		r.curve[r.onCurve[k]] = e
		if watch := r.worker.Watch; watch != nil {
			watch(Checkpoint{r.run, len(r.outcome.Runs), r.steps[k], r.steps[len(r.steps)-1], e})
		}
	}
}

// addDetails records what only the plain loop follows: spikes since the checkpoint before, and the Closeup.
func (r *recorder) addDetails(k int, l *learner) {
	r.peak = max(r.peak, l.spikes.peak)
	r.nextOnCurve = max(r.nextOnCurve, r.onCurve[k]+1)
	if c := r.outcome.Closeup; c != nil && c.Run == r.run && r.onCurve[k] >= 0 {
		c.add(l, r.onCurve[k], k == len(r.steps)-1)
	}
}

// needsValues reports whether addMeasures has anything to do at checkpoint k, in prediction and if
// all runs start alike. Lanes ask, because fetching a lane's values costs more than its value error.
func (r *recorder) needsValues(k int) bool {
	return k == len(r.steps)-1 || r.run == 0 && k == 0 || r.run < r.worker.followed && r.onCurve[k] >= 0
}

// addMeasures takes the measures that are due, of the weights w and the values v.
func (r *recorder) addMeasures(k int, w, v []float64) {
	o, s, place, last := r.outcome, r.worker.snapshot, r.onCurve[k], k == len(r.steps)-1
	s.w, s.v, s.peakError, s.episodes, s.dataset = w, v, r.peak, &r.episodes, r.dataset
	if k == 0 {
		s.peakError = s.ValueError(v, s.scale) // as value_error rounds it, which lanes do not
	}
	for i, m := range r.worker.measures {
		values := &o.Measures[i]
		if k == 0 && r.run < len(values.Start) {
			values.Start[r.run] = m.take(s)
		}
		if place >= 0 && r.run < len(values.Curves) {
			values.Curves[r.run][place] = m.along(s)
		}
		if last {
			values.End[r.run] = m.take(s)
		}
	}
	if last {
		o.Runs[r.run].MeanError = r.mean
	}
	if s.Control {
		r.checkSoftDivergence(k, v)
	}
	if r.run == 0 {
		r.followWeights(k, w, v)
	}
}

// checkSoftDivergence looks for an action value that neither the rewards nor the start can explain.
// Twice the largest initial value is allowed for, which keeps the test meaningful where all rewards are 0.
func (r *recorder) checkSoftDivergence(k int, q []float64) {
	largest := kernel.MaxAbs(q)
	if k == 0 {
		r.softLimit = r.worker.largestValue + 2*largest
	}
	// A peak between checkpoints counts too, if no values within the limit could have so large an error.
	if !(largest <= r.softLimit) || r.peak > r.softLimit+r.worker.largestValue {
		r.outcome.Runs[r.run].Soft = true
	}
}

func (r *recorder) followWeights(k int, w, v []float64) {
	o := r.outcome
	if k == 0 {
		r.initial = slices.Clone(w)
	}
	if place := r.onCurve[k]; place >= 0 {
		for i, curve := range o.WeightCurves {
			curve[place] = w[i]
		}
	}
	if k == len(r.steps)-1 {
		o.Weights, o.Moved = slices.Clone(w), !slices.Equal(w, r.initial)
		if r.worker.Control {
			o.Greedy = r.worker.Greedy(nil, v)
		}
	}
}

// finish records how the run ended.
func (r *recorder) finish(stoppedAt int, collapsed, cut bool) {
	run := &r.outcome.Runs[r.run]
	run.StoppedAt, run.Collapsed, run.Cut = stoppedAt, collapsed, cut
	run.Soft = run.Soft || r.worker.Control && stoppedAt > 0
}

// finishWith is finish for a run of the plain loop, which may be of a network or counted in episodes.
func (r *recorder) finishWith(l *learner) {
	run, collapsed := &r.outcome.Runs[r.run], false
	if l.Nonlinear && l.stoppedAt == 0 && r.peak > runawayRatio*l.scale {
		collapsed = l.dead(l.Values.Weights()) && !l.dead(l.initial)
		run.Recovered, run.PeakAt = !collapsed && l.ValueError(l.values, l.scale) < r.peak/2, l.spikes.at
	}
	if l.cell.Settings.Episodes > 0 {
		run.Steps, run.Episodes, run.Stuck = l.step, r.episodes.count, l.stuck
	}
	r.finish(l.stoppedAt, collapsed, l.stream != nil && l.stream.Cut)
}
