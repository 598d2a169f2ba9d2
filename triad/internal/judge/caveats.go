package judge

import (
	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/result"
)

// caveats says where the runs or the theory tell less than they seem to.
func (d *diagnosis) caveats() (notes []result.Note) {
	noisy, isNoisy := d.noisyReturns()
	switch {
	case isNoisy:
		notes = append(notes, noisy)
	case !d.moved:
		notes = append(notes, d.whyUnmoved())
	}
	if d.HeavyTails() {
		notes = append(notes, remark(d.heavyTailsKind()))
	}
	if classes := d.Classes(); classes > 0 {
		notes = append(notes, note.New(result.ClosedClasses, note.Values{"classes": classes}))
	}
	return append(notes, d.Notes()...)
}

func (d *diagnosis) whyUnmoved() result.Note {
	switch atRest, known := d.StartsAtRest(); {
	case !known:
		return remark(result.NeverMoved)
	case atRest:
		return remark(result.StartsAtRest)
	}
	return remark(result.StepsTooSmall)
}

func (d *diagnosis) heavyTailsKind() result.NoteKind {
	if d.cell.Settings.Bootstrapping {
		return result.InfiniteTraces
	}
	return result.InfiniteReturns
}

// noisyReturns finds Monte Carlo runs that kept most of their error, because the returns drown
// the values: a step α leaves noise with a variance of about α/2 times that of a return.
func (d *diagnosis) noisyReturns() (result.Note, bool) {
	if errors := d.row.ValueError; d.cell.Settings.Bootstrapping || errors.Median < errors.Start/2 {
		return result.Note{}, false
	}
	spread, size := d.ReturnSpread()
	noise := d.alpha / 2 * spread * spread
	return note.New(result.NoisyReturns, note.Values{"spread": spread, "size": size}), noise > size*size/4 && spread > 10*size
}
