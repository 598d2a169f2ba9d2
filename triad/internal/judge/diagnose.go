package judge

import (
	"math"

	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// A diagnosis sets a measured row beside its theory.
type diagnosis struct {
	*predict.Forecast
	row   *result.Row
	cell  *cell.Cell
	alpha float64
	steps float64 // the length of the runs that the verdict rests on
	moved bool    // the weights of some run changed
}

// Compare adds the theory to a measured row, with the cause, any disagreement and their notes.
func Compare(row *result.Row, c *cell.Cell, o *train.Outcome, f *predict.Forecast) {
	d := diagnosis{Forecast: f, row: row, cell: c, alpha: c.Settings.Alpha, steps: float64(c.Settings.Steps), moved: moved(o)}
	if o.Longer != nil && row.Verdict == result.Growing {
		d.steps *= LongerBy
	}
	row.Theory = f.Theory(d.alpha)
	addPictures(row, c, f)
	row.Notes = append(row.Notes, d.caveats()...)

	var why result.Note
	predicted, bounded := row.Theory.Verdict, row.Verdict == result.Bounded
	expectsGrowth := predicted == result.Unstable || predicted == result.StepTooLarge
	switch {
	case !bounded:
		row.Cause, why = d.cause()
	case expectsGrowth:
		why = d.whyBounded()
	}
	if _, said := row.Note(why.Kind); why.Kind != "" && !said {
		row.Notes = append(row.Notes, why)
	}
	if predicted != result.Unknown && bounded == expectsGrowth {
		row.Disagreement = string(why.Kind)
	}
}

func remark(kind result.NoteKind) result.Note { return result.Note{Kind: kind} }

// cause says why runs were not bounded. Each cause is a claim about the mean flow, and about what a
// rerun would do. The note, if any, adds to it.
func (d *diagnosis) cause() (result.Cause, result.Note) {
	fate, predicted := d.RunFate(), d.row.Theory.Verdict
	switch {
	case d.Unknown != nil:
		return result.UnknownCause, result.Note{}
	case fate == theory.Undecided:
		return result.UnknownCause, remark(result.UndecidedFlow)
	case fate.Settles():
		return d.causeWithinFlow()
	case d.Fate != theory.RunsAway:
		return result.Structure, remark(result.UnstableClass)
	case predicted != result.Unstable:
		return result.UnknownCause, remark(result.MiddlingSteps)
	}
	return result.Structure, result.Note{}
}

// causeWithinFlow explains runs that were not bounded although their mean flow settles.
func (d *diagnosis) causeWithinFlow() (result.Cause, result.Note) {
	v := d.cell.Settings
	tooLarge := d.row.Theory.Verdict == result.StepTooLarge
	failed := d.row.Verdict != result.Growing
	// A trace multiplies the weights, and so do a network's gradients, so one huge update can undo
	// any step size. Returns only add to linear weights.
	explosive := d.HeavyTails() && (d.cell.Settings.Bootstrapping || d.Update == nil)
	// A flow that comes near the limit itself would stop a run with any step.
	high := cell.LimitRatio * float64(d.row.Scale) / 10
	nearLimit := d.restsPastLimit() || failed && d.PeakError(0, d.Span(d.alpha, d.steps)) > high

	switch {
	case explosive && (failed || !d.flowRises()):
		return result.Variance, remark(d.heavyTailsKind())
	case explosive, nearLimit && tooLarge && !d.DependsOnAlpha(): // two causes at once
		return result.UnknownCause, remark(result.Unexplained)
	case tooLarge && !v.Method.Batch:
		return result.StepSize, result.Note{}
	case d.restsPastLimit():
		return result.Transient, remark(result.RestsPastLimit)
	case nearLimit || !failed && d.flowRises() && d.PeakError(0, math.Inf(1)) < high:
		return result.Transient, d.howItEnds()
	case d.HeavyTails():
		return result.Variance, remark(d.heavyTailsKind())
	case failed && !v.Method.Batch:
		return result.StepSize, remark(result.Overshoots)
	}
	return result.UnknownCause, remark(result.Unexplained)
}

// restsPastLimit reports that the runs crossed the limit only on their way to the fixed point:
// it lies beyond, and they solved for it or still had values within the limit.
func (d *diagnosis) restsPastLimit() bool {
	valuesWithin := d.row.MaxValueError.Q95 < cell.LimitRatio*d.row.Scale/100
	return d.row.Verdict == result.Diverges && d.RestsPastLimit() && (d.cell.Settings.Method.Batch || valuesWithin)
}

// flowRises reports that late in the runs' time the flow's own error is higher than it was
// early on, and accounts for most of theirs.
func (d *diagnosis) flowRises() bool {
	span := d.Span(d.alpha, d.steps)
	late := d.PeakError(span/2, span)
	return late > d.PeakError(0, span/4) && late > float64(d.row.ValueError.Median)/2
}

// howItEnds says whether the flow's error turns back or levels off.
func (d *diagnosis) howItEnds() result.Note {
	peak, final := d.PeakError(0, math.Inf(1)), d.FinalError()
	if peak > 1.1*final {
		return note.New(result.TurnsBack, note.Values{"peak": peak, "error": final})
	}
	return note.New(result.LevelsOff, note.Values{"error": final})
}

// visibleGrowth is the log of a growth that no start and no oscillation is likely to hide.
const visibleGrowth = 5

// whyBounded explains runs that stayed bounded, although theory expects growth.
func (d *diagnosis) whyBounded() result.Note {
	v, t := d.cell.Settings, d.row.Theory
	steps, span := d.steps, d.Span(d.alpha, d.steps)
	lastAlpha := cell.Decay(d.alpha, v.AlphaDecay, v.Steps)
	switch {
	case !d.moved:
		return d.whyUnmoved()
	case t.Verdict == result.Unstable:
	case lastAlpha < d.alpha && !d.DependsOnAlpha() && d.Theory(lastAlpha).Verdict == result.Stable:
		return remark(result.AlphaDecays)
	case !d.Grows(d.alpha):
		return note.New(result.AboveMeanSquare, note.Values{"limit": float64(t.MaxAlphaMeanSquare)})
	case !(t.GrowthRate > 0 && float64(t.GrowthRate)*steps < visibleGrowth):
		return remark(result.NoOvershoot)
	}

	switch {
	case t.RunawayRuns > 0 && float64(t.RunawayTime) > span:
		return note.New(result.LateRunaway, note.Values{"time": float64(t.RunawayTime), "span": span})
	case t.RunawayRuns > 0 && d.Update == nil && float64(v.TargetPeriod)+v.Polyak > 0:
		return remark(result.TargetSlowsFlow)
	case t.RunawayRuns > 0:
		return remark(result.RunsLeaveFlow)
	case t.GrowthRate > 0 && float64(t.GrowthRate)*steps < visibleGrowth:
		return note.New(result.SlowGrowth, note.Values{"steps": 1 / float64(t.GrowthRate)})
	}
	peak := d.PeakError(0, span)
	switch {
	case peak <= 10*max(float64(d.row.PeakError.Q95), float64(d.row.Scale)):
		return note.New(result.MeanStillSmall, note.Values{"error": peak})
	case peak > 0 && !v.Expected && d.Classes() == 0:
		return note.New(result.FalseIsland, note.Values{"error": peak})
	}
	return remark(result.RunsLeaveFlow)
}
