package engine

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// stops are the values that a slider takes, rising and evenly spaced along its track.
// Any other value can be typed.
type stops []float64

// stopsFor covers a short range evenly, and a long one by round numbers in nearly equal ratios.
func stopsFor(lowest, highest float64, whole, positive bool) (s stops) {
	const even = 100
	switch span := highest - lowest; {
	case whole && span <= even:
		for x := lowest; x <= highest; x++ {
			s = append(s, x)
		}
		return s
	case !whole && span <= even:
		for i := range even + 1 {
			s = append(s, round(lowest+span*float64(i)/even))
		}
		return s
	}
	first, last := 1e-4, 10.0
	if whole {
		first, last = 1, 1e6
	}
	if lowest <= 0 && !positive {
		s = append(s, 0)
	}
	return append(s, roundNumbers(max(first, lowest), min(last, highest), whole)...)
}

func roundNumbers(from, to float64, whole bool) (s stops) {
	for decade := math.Floor(math.Log10(from)); math.Pow(10, decade) <= to; decade++ {
		for _, lead := range []float64{1, 1.2, 1.5, 2, 2.5, 3, 4, 5, 6, 8} {
			if x := round(lead * math.Pow(10, decade)); from <= x && x <= to && (!whole || x == math.Trunc(x)) {
				s = append(s, x)
			}
		}
	}
	return s
}

// round takes off what arithmetic has added to a short decimal.
func round(x float64) float64 {
	x, _ = strconv.ParseFloat(strconv.FormatFloat(x, 'g', 10, 64), 64)
	return x
}

// slider returns the attributes of a range input, at the stop nearest to x.
func (s stops) slider(x float64) markup {
	texts := make([]string, len(s))
	for i, stop := range s {
		texts[i] = strconv.FormatFloat(stop, 'f', -1, 64)
	}
	return h(`type="range" max="%d" value="%.0f" data-stops="%s"`, len(s)-1, s.place(x)*float64(len(s)-1), strings.Join(texts, " "))
}

// place returns where x lies on the track, from 0 to 1.
func (s stops) place(x float64) float64 {
	switch i, _ := slices.BinarySearch(s, x); i {
	case 0:
		return 0
	case len(s):
		return 1
	default:
		return (float64(i-1) + (x-s[i-1])/(s[i]-s[i-1])) / float64(len(s)-1)
	}
}

// An edge is what theory says of a slider's values.
type edge struct {
	Zones markup
	Text  string
}

// mark adds a stretch of the track: unstable, or noisy where only the variance grows.
func (e *edge) mark(c control, from, to float64, kind string) {
	a, b := 100*c.Stops.place(from), 100*c.Stops.place(to)
	e.Zones += h(`<span class="zone %s" style="left:%.1f%%;width:%.1f%%"></span>`, kind, a, b-a)
}

func (e edge) view() markup {
	return h(`<div class="zones">%s</div><small>%s</small>`, e.Zones, e.Text)
}

func scannedEdge(c control, scanned explain.Edge) (e edge) {
	if scanned.Skipped != "" {
		return e
	}
	defined := slices.DeleteFunc(slices.Clone(scanned.Stretches), func(s theory.Stretch) bool { return s.Stability == theory.Undefined })
	var ranges []string
	for i, s := range defined {
		if s.Stability != theory.Unstable {
			continue
		}
		e.mark(c, s.From, s.To, "unstable")
		switch from, to := digits(s.From, 3), digits(s.To, 3); {
		case len(defined) == 1:
			ranges = append(ranges, "throughout")
		case s.From == s.To:
			ranges = append(ranges, "at "+from)
		case i == len(defined)-1:
			ranges = append(ranges, "above "+from)
		case i == 0:
			ranges = append(ranges, "below "+to)
		default:
			ranges = append(ranges, "from "+from+" to "+to)
		}
	}
	e.Text = "no unstable value found"
	if ranges != nil {
		e.Text = "unstable " + notation.List(ranges)
	}
	return e
}

// stepEdge marks the step sizes that are too large. Under a target network the mean update itself
// depends on α, and in control on the greedy policy, so there is no one limit.
func stepEdge(c control, row *result.Row) (e edge) {
	t := row.Theory
	switch limit, noisy := float64(t.MaxAlpha), float64(t.MaxAlphaMeanSquare); {
	case study.HasTarget(row):
	case t.Verdict == result.Unstable:
		e.mark(c, 0, math.Inf(1), "unstable")
		e.Text = "no step size is stable"
	case t.MaxAlpha.Finite():
		e.mark(c, limit, math.Inf(1), "unstable")
		e.Text = "unstable above " + digits(limit, 3)
		if !study.Expected(row) && 0 < noisy && noisy < limit {
			e.mark(c, noisy, limit, "noisy")
			e.Text += " (variance: " + digits(noisy, 3) + ")"
		}
	}
	return e
}
