package theory

import (
	"math"
	"slices"
)

// A Stability is the state of a system at one value of a parameter.
type Stability string

// The states.
const (
	Stable    Stability = "stable"
	Unstable  Stability = "unstable"
	Undefined Stability = "undefined" // there is no system at this value
)

// A Sample is what a scan learns at one value of its parameter.
type Sample struct {
	Stability Stability
	// Margins, if known, guide the scan. They rise, each varies continuously with the parameter,
	// and the first is negative where the system is unstable: the eigenvalues' real parts, say.
	Margins []float64
}

// A Stretch is a range of a parameter over which the Stability does not change.
type Stretch struct {
	From      float64   `json:"from"`
	To        float64   `json:"to"`
	Stability Stability `json:"stability"`
}

const (
	precision = 1e-13 // of a change of stability
	finest    = 1e-7  // the narrowest interval that is searched for a hidden pair of changes
	// fringe is how near a scan goes to where the system is undefined, since rounding rules there.
	fringe = 1e-6
)

// Stretches divides [0, 1] at every change of stability that it finds.
//
// It samples the ends of so many equal intervals. A close pair of changes can hide between two
// samples, so it then spends up to extra samples on halving the intervals in which a margin could
// reach zero. Each change is finally bracketed to 10⁻¹³.
func Stretches(f func(x float64) Sample, intervals, extra int) []Stretch {
	at := func(x float64) point { return point{x, f(x)} }
	points := make([]point, intervals+1)
	for i := range points {
		points[i] = at(float64(i) / float64(intervals))
	}
	for before := 0; before < len(points); {
		before = len(points)
		finer := []point{points[0]}
		for i, next := range points[1:] {
			if extra > 0 && mayHide(points, i) {
				finer, extra = append(finer, at((points[i].x+next.x)/2)), extra-1
			}
			finer = append(finer, next)
		}
		points = finer
	}

	stretches, last := []Stretch{{0, 1, points[0].Stability}}, points[0]
	for _, next := range points[1:] {
		for last.Stability != next.Stability {
			var left point
			left, last = bracket(at, last, next)
			stretches[len(stretches)-1].To = (left.x + last.x) / 2
			stretches = append(stretches, Stretch{(left.x + last.x) / 2, 1, last.Stability})
		}
		last = next
	}
	return stretches
}

type point struct {
	x float64
	Sample
}

// mayHide reports that a margin could reach zero between points i and i + 1, if it were twice as
// steep there as it is anywhere in this interval and the two beside it.
func mayHide(points []point, i int) bool {
	a, b := points[i], points[i+1]
	watched := min(len(a.Margins), len(b.Margins))
	if b.x-a.x < finest || watched == 0 {
		return false
	}
	rounding := 1e-11 * max(math.Abs(a.Margins[0]), math.Abs(a.Margins[len(a.Margins)-1]))
	if a.Stability == Unstable && b.Stability == Unstable {
		watched = 1
	}
	for k := range watched {
		slope := 0.0
		for j := max(i-1, 0); j <= min(i+1, len(points)-2); j++ {
			if p, q := points[j], points[j+1]; k < min(len(p.Margins), len(q.Margins)) {
				slope = max(slope, math.Abs(q.Margins[k]-p.Margins[k])/(q.x-p.x))
			}
		}
		if room := math.Abs(a.Margins[k]) + math.Abs(b.Margins[k]); rounding < room && room < 2*slope*(b.x-a.x) {
			return true
		}
	}
	return false
}

// bracket closes in on a place where a's stability ends, by the Illinois form of false position.
// Stability alone decides the side, so a margin that jumps or has a pole costs only time:
// whenever three steps have not halved the bracket, the next one does.
func bracket(at func(float64) point, a, b point) (left, right point) {
	fa, fb := a.distance(), b.distance()
	var widths []float64
	for movedLeft := false; b.x-a.x > precision; {
		width := b.x - a.x
		if width < fringe && (a.Stability == Undefined || b.Stability == Undefined) {
			break
		}
		x := a.x + width*fa/(fa+fb)
		widths = append(widths, width)
		if math.IsNaN(x) || len(widths) > 3 && width > widths[len(widths)-4]/2 {
			x = a.x + width/2
		}
		p := at(min(max(x, a.x+precision/2), b.x-precision/2))
		again := len(widths) > 1 && movedLeft == (p.Stability == a.Stability)
		movedLeft = p.Stability == a.Stability
		if movedLeft {
			a, fa = p, p.distance()
			if again {
				fb /= 2
			}
		} else {
			b, fb = p, p.distance()
			if again {
				fa /= 2
			}
		}
	}
	return a, b
}

// distance returns the size of the margin that is next to change sign, or NaN.
func (s Sample) distance() float64 {
	i := slices.IndexFunc(s.Margins, func(m float64) bool { return m != 0 && m < 0 == (s.Stability == Unstable) })
	if i < 0 {
		return math.NaN()
	}
	return math.Abs(s.Margins[i])
}
