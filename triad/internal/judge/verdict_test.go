package judge

import (
	"math"
	"testing"
)

func TestGrowingNeedsALastingRise(t *testing.T) {
	for name, c := range map[string]struct {
		at   func(time float64) float64
		want bool
	}{
		"exponential":         {func(x float64) float64 { return math.Exp(2 * x) }, true},
		"steady drift":        {func(x float64) float64 { return 5 * x }, true},
		"a widening spiral":   {func(x float64) float64 { return math.Exp(4*x) * math.Abs(math.Sin(20*x)) }, true},
		"a hump":              {func(x float64) float64 { return 1 + 50*x*math.Exp(-4*x) }, false},
		"a rise to a plateau": {func(x float64) float64 { return 9 - 8*math.Exp(-6*x) }, false},
		"a rise that is tiny": {func(x float64) float64 { return 0.1 * x }, false},
		"a late spike":        {func(x float64) float64 { return 1 + 99*math.Exp(-1e5*(x-0.9)*(x-0.9)) }, false},
		"a spike as it falls": {func(x float64) float64 {
			return 0.1 + math.Exp(-50*x) + 9*math.Exp(-500*(x-0.9)*(x-0.9))*math.Abs(math.Cos(60*x))/4
		}, false},
		"an error of nothing": {func(float64) float64 { return 0 }, false},
	} {
		steps, errors := sampled(c.at, 1)
		if got := growing(steps, errors, 1); got != c.want {
			t.Errorf("%s: growing = %v", name, got)
		}
	}
}

func sampled(at func(time float64) float64, length float64) (steps []int, errors []float64) {
	for step := range 161 {
		steps, errors = append(steps, step), append(errors, at(length*float64(step)/160))
	}
	return steps, errors
}

// Up to time 1 none of these plainly keeps rising, and the pairs look alike.
func TestLongerRunsTellSlowGrowthFromItsLookalikes(t *testing.T) {
	for name, c := range map[string]struct {
		at   func(time float64) float64
		want bool
	}{
		"a square root":     {func(x float64) float64 { return 1 + 9*math.Sqrt(x) }, true},
		"a logarithm":       {func(x float64) float64 { return 1 + 3*math.Log1p(20*x) }, true},
		"a slow plateau":    {func(x float64) float64 { return 11 - 10*math.Exp(-2*x) }, false},
		"a plateau as 1/t":  {func(x float64) float64 { return 13 - 12/(1+3*x) }, false},
		"an outward spiral": {func(x float64) float64 { return 1 + 9*math.Exp(0.2*x)*math.Abs(math.Sin(2.3*x)) }, true},
		"a circle":          {func(x float64) float64 { return 1 + 9*math.Abs(math.Sin(2.3*x)) }, false},
		"an inward spiral":  {func(x float64) float64 { return 1 + 9*math.Exp(-0.05*x)*math.Abs(math.Sin(2.3*x)) }, false},
		"a hump":            {func(x float64) float64 { return 1 + 40*x*math.Exp(-1.5*x) }, false},
	} {
		if steps, errors := sampled(c.at, 1); !undecided(steps, errors, 1) {
			t.Errorf("%s is decided by the short run", name)
		}
		if got := risesWithEachDoubling(sampled(c.at, LongerBy)); got != c.want {
			t.Errorf("%s: growing = %v", name, got)
		}
	}
}
