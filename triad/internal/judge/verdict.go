package judge

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/triadlab.git/triad/internal/train"
	"example.com/triadlab.git/triad/result"
)

// verdict says what a cell's runs did, given their median value error at each checkpoint.
func verdict(o *train.Outcome, errors []float64) result.Verdict {
	switch {
	case slices.ContainsFunc(o.Runs, crossedLimit):
		return result.Diverges
	case slices.ContainsFunc(o.Runs, collapsed):
		return result.Collapses
	case growing(o.Steps, errors, o.Scale), o.Longer != nil && goesOnGrowing(o.Longer):
		return result.Growing
	}
	return result.Bounded
}

func crossedLimit(r train.Run) bool { return r.StoppedAt > 0 }
func collapsed(r train.Run) bool    { return r.Collapsed }

// rise is the factor by which the error must grow to count as growing.
const rise = 1.5

// growing reports that the median error keeps rising. Its peak in the last quarter must pass both
// half the scale and 1.5 times its peak in the first half, which rules out a small error and a hump.
// Its typical level must rise as much, and that or its last value must pass the earlier peak, which
// rules out a late spike of noise.
func growing(steps []int, errors []float64, scale float64) bool {
	before, late := between(steps, errors, 0, 0.5).peak, between(steps, errors, 0.75, 1)
	// The second quarter stands for the first half, whose start is sampled far more densely.
	level := between(steps, errors, 0.25, 0.5).level
	return late.peak > scale/2 && late.peak > rise*before && late.level > rise*level && max(late.level, errors[len(errors)-1]) > before
}

// The runs of a cell that is Undecided are made again, LongerBy times as long, for at most LongerRuns seeds.
const LongerBy, LongerRuns = 8, 16

// Undecided reports that the runs are too short to tell growth from its absence. The error has
// risen and has not settled, but does not plainly keep rising: the first turn of an outward spiral
// looks like a hump, and growth as a power of t like the approach to a plateau.
func Undecided(o *train.Outcome) bool {
	high := max(o.Scale/2, rise*o.Errors[0][0])
	if slices.Max(o.Measure("peak_error").End) <= high ||
		slices.ContainsFunc(o.Runs, crossedLimit) || slices.ContainsFunc(o.Runs, collapsed) {
		return false
	}
	return undecided(o.Steps, newBand(o.Errors).median, o.Scale)
}

func undecided(steps []int, errors []float64, scale float64) bool {
	risen := between(steps, errors, 0.5, 1).peak > max(scale/2, rise*errors[0])
	var levels []float64
	for eighth := 2.0; eighth < 8; eighth++ {
		levels = append(levels, between(steps, errors, eighth/8, (eighth+1)/8).level)
	}
	settled := slices.Max(levels) < 1.1*slices.Min(levels)
	return risen && !settled && !growing(steps, errors, scale)
}

// goesOnGrowing judges the longer runs of a cell that was Undecided.
func goesOnGrowing(o *train.Outcome) bool {
	errors := newBand(o.Errors).median
	stopped := 0
	for _, run := range o.Runs {
		stopped += min(run.StoppedAt, 1)
	}
	return 2*stopped > len(o.Runs) || risesWithEachDoubling(o.Steps, errors)
}

// risesWithEachDoubling reports that the error gains about as much, or more, each time that the
// time doubles. Growth as fast as log t does. An approach to a plateau gains less and less, and
// neither a hump nor noise gains in both its peak and its typical level.
func risesWithEachDoubling(steps []int, errors []float64) bool {
	first := between(steps, errors, 0, 0.125)
	a, b, c := between(steps, errors, 0.125, 0.25), between(steps, errors, 0.25, 0.5), between(steps, errors, 0.5, 1)
	peakRises := c.peak > 1.1*max(first.peak, a.peak) && c.peak > b.peak
	levelRises := c.level > 1.15*a.level && c.level > b.level
	keepsPace := c.level-b.level > 0.75*(b.level-a.level) || c.peak-b.peak > 0.75*(b.peak-a.peak)
	return peakRises && levelRises && keepsPace
}

// A stretch describes part of a curve by its largest and its median value.
type stretch struct{ peak, level float64 }

// between describes the curve from one share of its length to another.
func between(steps []int, errors []float64, from, to float64) stretch {
	total := float64(steps[len(steps)-1])
	last, _ := slices.BinarySearch(steps, int(to*total)+1)
	first, _ := slices.BinarySearch(steps, int(math.Ceil(from*total)))
	part := slices.Clone(errors[min(first, last-1):last])
	return stretch{slices.Max(part), median(part)}
}

// growthRate fits a line to the log median error, over the later half of the time for which
// most runs were still running.
func growthRate(o *train.Outcome, errors []float64) float64 {
	followed := o.Runs[:len(o.Errors)]
	ends, steps, episodes := make([]int, len(followed)), 0, 0
	for i, run := range followed {
		ends[i], steps, episodes = o.EndOf(run), steps+run.Steps, episodes+run.Episodes
	}
	slices.Sort(ends)
	end := ends[(len(ends)-1)/2]
	var times, logs []float64
	for k := len(o.Steps) - 1; k >= 0 && (2*o.Steps[k] >= end || len(times) < 2); k-- {
		if log := math.Log(errors[k]); o.Steps[k] <= end && math.Abs(log) <= math.MaxFloat64 {
			times, logs = append(times, float64(o.Steps[k])), append(logs, log)
		}
	}
	if len(times) < 2 {
		return math.NaN()
	}
	_, slope := stat.LinearRegression(times, logs, nil, false)
	if o.InEpisodes {
		slope *= float64(episodes) / float64(steps)
	}
	return slope
}
