// Package train runs cells and measures them. It knows nothing of what theory predicts.
//
// The training loop is trainRun, below. A rule without tricks, on a table or linear features, takes
// a faster road to the same results, up to rounding: trainLanes, which makes each run one lane of
// a vector register. A run depends on its own cell and seed only, never on what is
// trained beside it.
package train

import (
	"context"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/lanes"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/learn"
)

// trainRun trains the Group's cell number member from one seed: sample, update, and at each checkpoint measure.
func (w *worker) trainRun(ctx context.Context, member, run int) error {
	record := w.newRecorder(member, run)
	l, err := w.newLearner(w.cells[member], &record)
	if err != nil {
		return err
	}
	t := new(learn.Transition)
	for k, checkpoint := range record.steps {
		for l.runningBefore(checkpoint) {
			if l.expected == nil {
				l.stream.Next(t) // sample
				l.watchForSpike(t.From)
				l.rule.Learn(t, l.alpha()) // update
			} else if err := l.expected.update(); err != nil { // or make the mean of all updates
				return err
			}
			l.endStep()
			if l.step%reportEvery == 0 {
				if err := w.report(ctx, reportEvery); err != nil {
					return err
				}
			}
		}
		weights, values := l.read() // measure
		record.addError(k, w.ValueError(values, w.scale))
		record.addDetails(k, l)
		record.addMeasures(k, weights, values)
	}
	record.finishWith(l)
	unreported := l.cell.Settings.Steps - l.step/reportEvery*reportEvery
	return w.report(ctx, unreported)
}

// reportEvery is the number of steps between two reports of progress.
const reportEvery = 256

// A Group is cells with one GroupKey. They have the same data and the same true values.
type Group struct {
	// Outcomes has an entry for each cell. It is complete once Train has covered every run.
	Outcomes []*Outcome
	// Watch, if set, is told each point of a curve as it is measured.
	Watch func(Checkpoint)

	cells  []*cell.Cell
	source *stream.Source
	*reference
	measures                []measure
	hasEpisodes             bool      // episodes can end, and a setting or a measure counts them
	followed                int       // how many of the first runs have curves of measures other than the value error
	withCurve, withoutCurve *schedule // of the first CurveRuns runs, and of the others
}

// GroupKey returns a key that is equal for cells of one Task and Approximator that can share a Group,
// and how many of them one Group holds.
func GroupKey(s setting.Settings, a *cell.Approximator) (key string, size int) {
	switch {
	case InLanes(&s, a):
		return lanesKey(s), lanes.MaxLanes
	case s.Control || s.Expected:
		return "", 1
	}
	s.Alpha, s.Lambda, s.Eta = 0, 0, 0
	return s.Key(), 8
}

// NewGroup prepares cells for training. It keeps the curve of the value error, and with allCurves
// those of the other measures and of the weights.
func NewGroup(cells []*cell.Cell, allCurves bool) *Group {
	c := cells[0]
	g := &Group{cells: cells, source: stream.NewSource(c), reference: newReference(c), withCurve: newSchedule(c, true)}
	if c.Runs() > CurveRuns {
		g.withoutCurve = newSchedule(c, false)
	}
	g.hasEpisodes = c.Settings.Episodes > 0 || hasEpisodeReturn(c)
	g.measures = measuresOf(c, allCurves)
	for _, m := range g.measures {
		g.followed = max(g.followed, m.curves)
	}
	for range cells {
		g.Outcomes = append(g.Outcomes, g.newOutcome(allCurves))
	}
	return g
}

// A worker is one goroutine's working memory, for the runs of a Group.
type worker struct {
	*Group
	progress func(updates int)
	function approx.Function // used for one run after another
	snapshot *snapshot
}

// Train makes the runs numbered from first up to last, and tells progress of the updates made.
// Goroutines may train different runs at once.
func (g *Group) Train(ctx context.Context, first, last int, progress func(updates int)) error {
	w := &worker{Group: g, progress: progress, snapshot: g.newSnapshot()}
	if c := g.cells[0]; InLanes(&c.Settings, c.Approximator) {
		return w.trainLanes(ctx, first, last)
	}
	for member := range g.cells {
		for run := first; run < last; run++ {
			if err := w.trainRun(ctx, member, run); err != nil {
				return err
			}
		}
	}
	return nil
}

// report tells of further updates, and returns an error if training is to stop.
func (w *worker) report(ctx context.Context, updates int) error {
	w.progress(updates)
	return ctx.Err()
}
