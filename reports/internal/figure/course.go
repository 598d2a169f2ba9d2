package figure

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A course is one quantity of one cell through training. It holds nothing of a run after it has stopped.
type course struct {
	name              string
	x, low, mid, high []float64 // low and high are nil without a spread; beyond marks an edge among stopped runs
	stops             []float64 // when each of its runs that blew up did, rising
	exit              float64   // ±beyond if the median ends before the course does
	runs              int
	mean              bool // mid is the mean, and not the median
}

// beyond lies past the end of any axis.
const beyond = math.MaxFloat64

// coursesOf returns the courses of a measure: one, or one for each weight or action, or none.
func coursesOf(row *result.Row, measure string, mean bool) []course {
	if !hasCurve(row) {
		return nil
	}
	curve := &row.Record.Curve
	var list []course
	switch measure {
	case result.Weights:
		for i, weight := range curve.Weights {
			list = append(list, newCourse(row, weightKey(i).Label, result.Band{Median: weight}, 1, false))
		}
	case result.StartActions:
		for _, a := range curve.StartActions {
			// The shares are of the episodes that took place, so no stopped run is in them.
			list = append(list, course{name: a.Action, x: floats(curve.Steps), mid: floats(a.Share), runs: row.Runs, mean: true})
		}
	default:
		band := curve.Of(measure)
		runs := cmp.Or(band.Runs, curve.Runs)
		if len(band.Q95) == 0 {
			runs = 1
		}
		if len(band.Median) > 0 {
			list = append(list, newCourse(row, study.MeasureTitle(measure, true), band, runs, mean && len(band.Mean) > 0))
		}
	}
	return list
}

// newCourse cuts a stored band, in which a stopped run stays at its last value, down to what is known.
//
// A run that has blown up ranks beyond all others. So a quantile ends at the stop of the first run
// that it rests on, a mean ends at the first stop of all, and the band's outer edge is then open.
func newCourse(row *result.Row, name string, band result.Band, runs int, mean bool) course {
	curve := &row.Record.Curve
	s := course{name: name, x: floats(curve.Steps), mid: floats(band.Median), runs: runs, mean: mean}
	if mean {
		s.mid = floats(band.Mean)
	} else if runs > 1 {
		s.low, s.high = floats(band.Q05), floats(band.Q95)
	}
	for _, run := range head(row.Record.Runs, runs) {
		if stop := curve.StopOf(run); stop > 0 {
			s.stops = append(s.stops, float64(stop))
		}
	}
	if s.stops == nil {
		return s
	}
	slices.Sort(s.stops)

	// Once the middle line has ended, nothing is drawn past the last stop. If that was the last run
	// of all, the next checkpoint holds what the runs were there.
	if last := s.stops[len(s.stops)-1]; s.end() <= last {
		i, _ := slices.BinarySearch(s.x, last)
		s.x = head(s.x, i+1)
		if len(s.stops) == runs {
			s.x[len(s.x)-1] = min(s.x[len(s.x)-1], last)
		}
	}
	near, far, open := s.low, s.high, beyond
	if n := min(len(s.low), len(s.high)); n > 0 && -s.low[n-1] > s.high[n-1] {
		near, far, open = s.high, s.low, -beyond
	}
	s.replaceAfter(s.mid, s.end(), math.NaN())
	s.replaceAfter(near, s.quantileEnd(0.05), math.NaN())
	s.replaceAfter(far, s.quantileEnd(0.95), open)
	if far != nil && s.end() < s.x[len(s.x)-1] {
		s.exit = open
	}
	return s
}

// line returns the middle line. A median leaves the panel at the stop that ends it.
func (s course) line() (x, y []float64) {
	if s.exit == 0 {
		return s.x, s.mid
	}
	n := min(sort.Search(len(s.x), func(i int) bool { return s.x[i] > s.end() }), len(s.mid))
	return append(s.x[:n:n], s.end()), append(s.mid[:n:n], s.exit)
}

// end returns when the middle line ends: +Inf if it does not.
func (s course) end() float64 {
	if s.mean {
		return s.quantileEnd(1)
	}
	return s.quantileEnd(0.5)
}

// quantileEnd returns the stop at which a quantile comes to rest on a stopped run: +Inf if it never does.
func (s course) quantileEnd(share float64) float64 {
	above := s.runs - 1 - int(math.Ceil(share*float64(s.runs-1)))
	if above >= len(s.stops) {
		return math.Inf(1)
	}
	return s.stops[above]
}

func (s course) replaceAfter(values []float64, end, with float64) {
	for i := range min(len(values), len(s.x)) {
		if s.x[i] > end {
			values[i] = with
		}
	}
}

// draw adds s to a panel whose Y is set, and lengthens its X to hold it. Each run that blew up is a
// cross along the top, in the given row of them.
func (s course) draw(p *chart.Panel, row *result.Row, pen pen, crossRow int) {
	if x := timeAxis(row, s.x); x.Max > p.X.Max {
		p.X = x
	}
	x, y := s.line()
	p.Add(
		chart.Band{X: s.x, Low: s.low, High: s.high, Color: tint(pen.color)},
		chart.Line{X: x, Y: y, Style: pen.stroke(1.6).Line},
		crosses(p, s.stops, pen, crossRow),
	)
}

// crosses returns marks along the top of a panel, in the given row of them.
func crosses(p *chart.Panel, x []float64, pen pen, row int) chart.Points {
	const gap = 4.5 // between two rows
	return chart.Points{X: x, Y: slices.Repeat([]float64{p.Y.Max}, len(x)), Style: chart.Cross.Style(pen.color, 2), Drop: gap * vg.Length(row)}
}
