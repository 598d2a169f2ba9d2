package judge

import (
	"fmt"
	"math"

	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// farOff is the multiple of the scale above which a bounded cell's error deserves a warning.
const farOff = 30

// measuredNotes says what a row's numbers would otherwise hide.
func measuredNotes(row *result.Row, o *train.Outcome) (notes []string) {
	cut, endless := false, 0
	for _, run := range o.Runs {
		cut = cut || run.Cut
	}
	for _, regret := range o.Measure("regret").End {
		if math.IsInf(regret, 1) {
			endless++
		}
	}
	if ratio := row.ValueError.Median / row.Scale; row.Verdict == result.Bounded && ratio > farOff {
		notes = append(notes, fmt.Sprintf("the error has stopped rising, but it ends at %.0f times the problem's scale", ratio))
	}
	if cut {
		notes = append(notes, fmt.Sprintf("some episodes did not end, and their returns were cut short (after at most %d steps)", stream.MaxReturn))
	}
	if endless > 0 {
		notes = append(notes, fmt.Sprintf("in %d of %d runs the greedy policy may loop for ever, so its regret is infinite", endless, len(o.Runs)))
	}
	return notes
}

// moved reports that the weights of some run changed.
func moved(o *train.Outcome) bool {
	norms := o.Measure("weight_norm")
	for i, end := range norms.End {
		if end != norms.Start[i%len(norms.Start)] {
			return true
		}
	}
	return o.Moved
}

// notes says where the runs or the theory tell less than they seem to.
func (d *diagnosis) notes() (notes []string) {
	switch {
	case d.moved:
	case d.Unknown != nil:
		notes = append(notes, "no update moved the weights: the run starts at a fixed point or met nothing to learn from, so it says nothing about stability")
	case d.StartsAtRest():
		notes = append(notes, "no update moved the weights: the run starts at a fixed point, so it says nothing about stability")
	default:
		notes = append(notes, "no update moved the weights, although the mean update would: the runs are too short or their steps too small")
	}
	switch {
	case d.row.Cause == result.Variance && d.row.Disagreement != "": // which says so
	case d.HeavyTails() && d.cell.Bootstraps():
		notes = append(notes, "the trace has infinite variance, so sampled runs need not follow the mean update")
	case d.HeavyTails():
		notes = append(notes, "the importance-sampled returns have infinite variance, so expect spikes, and an error that may not fall")
	}
	if classes := d.Classes(); classes > 0 {
		notes = append(notes, fmt.Sprintf("each run stays in one of %d closed classes of states, while errors and theory average over all", classes))
	}
	if d.Lopsided() {
		notes = append(notes, "the features differ in size by a factor of 10⁶ or more, so the theory may lose the smallest in rounding: rescale them")
	}
	return notes
}
