package theory

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/kernel"
)

// A Fate is what a flow comes to.
type Fate string

// The fates.
const (
	RunsAway  Fate = "runs-away" // a value passed the limit
	Rests     Fate = "rests"     // the values stopped changing
	Hovers    Fate = "hovers"    // they keep changing within a range, as between two greedy policies
	Undecided Fate = "undecided" // none of these, within the work allowed
)

// Settles reports that the values stay bounded.
func (f Fate) Settles() bool { return f == Rests || f == Hovers }

// A flow rests once time has grown by a factor of patience, while its values have changed by less
// than a share stillness, both of their size and of the way that they have come.
const stillness, patience = 1e-3, 1e6

// A watch reads a flow's fate from its values, step by step.
type watch struct {
	scale, limit float64
	steps        int

	start  []float64 // the first values
	anchor []float64 // those at the latest change that counts
	since  float64   // and its time

	// Steps are taken in windows, each as long as all before it.
	window, previous window
	calm             int // how many windows in a row went nowhere
}

// A window holds the values at its first and its latest step, their range, and their largest change in one step.
type window struct {
	first, last, low, high []float64
	jitter                 float64
}

const firstWindow = 32

func newWatch(start []float64, scale, limit float64) *watch {
	return &watch{scale: scale, limit: limit, start: start, window: newWindow(start)}
}

func (w *watch) fate(time float64, here Local) Fate {
	values := here.Values
	size := max(kernel.MaxAbs(values), w.scale)
	switch {
	case !(size <= w.limit):
		return RunsAway
	case kernel.MaxAbs(here.Drift) == 0:
		return Rests
	case w.since == 0 || distance(values, w.anchor) > stillness*min(size, distance(values, w.start))+rounding*size:
		w.anchor, w.since = values, time
	case time > patience*w.since:
		return Rests
	}

	for i, v := range values {
		w.window.low[i], w.window.high[i] = min(w.window.low[i], v), max(w.window.high[i], v)
	}
	w.window.last, w.window.jitter = values, max(w.window.jitter, distance(values, w.window.last))
	w.steps++
	if w.steps < firstWindow || w.steps&(w.steps-1) != 0 {
		return Undecided
	}
	if w.previous.first != nil && w.wentNowhere(size) {
		w.calm++
	} else {
		w.calm = 0
	}
	w.previous, w.window = w.window, newWindow(values)
	if w.calm == 2 {
		return Hovers
	}
	return Undecided
}

func newWindow(values []float64) window {
	return window{first: values, last: values, low: slices.Clone(values), high: slices.Clone(values)}
}

func (w window) width() float64 { return distance(w.low, w.high) }

// wentNowhere reports that in the present window the values all but stopped, or went to and fro
// within a narrow range, or within that of the window before.
func (w *watch) wentNowhere(size float64) bool {
	now, before := w.window, w.previous
	net := distance(now.first, now.last)
	if now.width() <= min(0.01*size, before.width()) || now.width() <= 0.05*size && net <= now.width()/2 {
		return true
	}
	slack := 0.02*before.width() + min(now.jitter, 0.02*size)
	for i := range now.last {
		if now.low[i] < before.low[i]-slack || now.high[i] > before.high[i]+slack {
			return false
		}
	}
	return net <= max(0.75*now.width(), min(2*now.jitter, 0.02*size))
}

func distance(a, b []float64) float64 { return floats.Distance(a, b, math.Inf(1)) }
