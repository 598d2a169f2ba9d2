package chart

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
)

// ticks returns the most round numbers, by place, whose labels keep clear of each other on an axis
// of the given length. A label takes so much room along it.
func (a Axis) ticks(length vg.Length, room func(label string) vg.Length) []plot.Tick {
	for most := min(max(8, min(len(a.names), 12)), int(length/15)); ; most-- {
		var ticks []plot.Tick
		crowded := false
		for _, t := range a.roundNumbers(max(most, 1)) {
			t.Value = a.place(t.Value)
			if t.Value < -1e-9 || t.Value > 1-a.headroom+1e-9 {
				continue
			}
			t.Value = clamp(t.Value, 0, 1)
			if n := len(ticks); n > 0 {
				crowded = crowded || vg.Length(t.Value-ticks[n-1].Value)*length < (room(t.Label)+room(ticks[n-1].Label))/2
			}
			ticks = append(ticks, t)
		}
		if !crowded || most <= 1 {
			return ticks
		}
	}
}

// roundNumbers returns rising ticks that cut a into at most so many parts. Some may lie outside it.
func (a Axis) roundNumbers(most int) []plot.Tick {
	var ticks []plot.Tick
	switch a.kind {
	case named:
		for i := 0; i < len(a.names); i += (len(a.names) + most - 1) / most {
			ticks = append(ticks, plot.Tick{Value: float64(i), Label: a.names[i]})
		}
	case signedLog:
		ticks = []plot.Tick{{Label: "0"}}
		stride := decadeStride(a.warp(a.Max)-a.warp(a.Min), most)
		for _, t := range decades(a.unit*math.Pow10(stride), max(a.Max, -a.Min), stride, int(math.Round(math.Log10(a.unit)))) {
			ticks = append(slices.Insert(ticks, 0, plot.Tick{Value: -t.Value, Label: "−" + t.Label}), t)
		}
	case logarithmic:
		switch span := math.Log10(a.Max) - math.Log10(a.Min); {
		case span >= 2:
			return decades(a.Min, a.Max, decadeStride(span, most), 0)
		case span >= 0.8:
			return withinDecades(a.Min, span*3 <= float64(most))
		}
		fallthrough
	default:
		step := roundStep((a.Max - a.Min) / float64(most))
		if a.kind == whole {
			step = max(step, 1)
		}
		for i := range most + 2 {
			x := (math.Floor(a.Min/step) + float64(i)) * step
			label := tickLabel(x, step)
			if a.kind == whole && x > 0 && step >= 1000 && step < 1e6 {
				label = notation.Count(int(x/1000)) + "k"
			}
			ticks = append(ticks, plot.Tick{Value: x, Label: label})
		}
	}
	return ticks
}

// roundStep returns the least of 1, 2, 5, 10, … that is no less than x.
func roundStep(x float64) float64 {
	power := math.Pow10(int(math.Floor(math.Log10(x))))
	for _, factor := range []float64{1, 2, 5} {
		if factor*power >= x*(1-1e-9) {
			return factor * power
		}
	}
	return 10 * power
}

func decadeStride(span float64, most int) int {
	stride := max(1, int(math.Ceil(span/float64(most))))
	if stride > 6 {
		return int(roundStep(float64(stride)))
	}
	return stride
}

// decades returns the powers of ten from lo to hi that are a whole number of strides from 10^origin.
func decades(lo, hi float64, stride, origin int) []plot.Tick {
	from, to := math.Log10(min(lo, math.MaxFloat64)), math.Log10(hi)
	var ticks []plot.Tick
	for power := origin + stride*int(math.Ceil((from-float64(origin))/float64(stride)-1e-9)); float64(power) <= to+1e-9; power += stride {
		label := "10" + superscript(power)
		if from > -4 && to < 4 || power == 0 || power == 1 {
			label = tickLabel(math.Pow10(power), 0)
		}
		ticks = append(ticks, plot.Tick{Value: math.Pow10(power), Label: label})
	}
	return ticks
}

// withinDecades returns ticks for an axis from lo that is shorter than two decades.
func withinDecades(lo float64, fine bool) []plot.Tick {
	factors := []float64{1, 3}
	if fine {
		factors = []float64{1, 2, 5}
	}
	var ticks []plot.Tick
	for i := range 3 {
		for _, factor := range factors {
			x := factor * math.Pow10(int(math.Floor(math.Log10(lo)))+i)
			ticks = append(ticks, plot.Tick{Value: x, Label: tickLabel(x, 0)})
		}
	}
	return ticks
}

// tickLabel writes x, one of a row of ticks a step apart.
func tickLabel(x, step float64) string {
	text := notation.Digits(x, 12)
	if whole := math.Round(x); math.Abs(x) >= 1000 && math.Abs(x) < 1e7 && step < 1e6 && math.Abs(x-whole) < 1e-6 {
		text = notation.Count(int(whole))
	}
	if mantissa, exponent, found := strings.Cut(text, "e"); found {
		power, _ := strconv.Atoi(exponent)
		text = strings.TrimPrefix(mantissa+"×10", "1×") + superscript(power)
	}
	return strings.Replace(text, "-", "−", 1)
}
