package judge

import (
	"math"

	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/stream"
	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// farOff is the multiple of the scale above which a bounded cell's error deserves a warning.
const farOff = 30

// measuredNotes says what a row's numbers would otherwise hide.
func measuredNotes(row *result.Row, o *train.Outcome) (notes []result.Note) {
	cut, endless, stuck := false, 0, 0
	for _, run := range o.Runs {
		cut = cut || run.Cut
		if run.Stuck {
			stuck++
		}
	}
	for _, regret := range o.Measure("regret").End {
		if math.IsInf(regret, 1) {
			endless++
		}
	}
	if ratio := row.ValueError.Median / row.Scale; row.Verdict == result.Bounded && ratio > farOff {
		notes = append(notes, note.New(result.FarOff, note.Values{"ratio": math.Round(float64(ratio))}))
	}
	if row.Verdict == result.Growing && o.Longer != nil {
		notes = append(notes, note.New(result.GrowsInLongerRuns, note.Values{"times": LongerBy}))
	}
	if cut {
		notes = append(notes, note.New(result.CutReturns, note.Values{"steps": stream.MaxReturn}))
	}
	if count, peak := recoveries(o); count > 0 {
		notes = append(notes, note.New(result.Recovered, note.Values{"count": count, "runs": len(o.Runs), "peak": peak}))
	}
	if stuck > 0 {
		notes = append(notes, note.New(result.EndlessEpisode, note.Values{"count": stuck, "runs": len(o.Runs)}))
	}
	if endless > 0 {
		notes = append(notes, note.New(result.EndlessPolicy, note.Values{"count": endless, "runs": len(o.Runs)}))
	}
	return notes
}

// recoveries counts the runs whose network ran away and came back, and gives the highest of their peaks.
func recoveries(o *train.Outcome) (count int, peak float64) {
	for i, run := range o.Runs {
		if run.Recovered {
			count, peak = count+1, max(peak, o.Measure("peak_error").End[i])
		}
	}
	return count, peak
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
