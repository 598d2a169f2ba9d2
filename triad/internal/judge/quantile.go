package judge

import (
	"math"

	"example.com/triadlab.git/internal/kernel"
)

func median(values []float64) float64 { return quantiles(values, []float64{0.5})[0] }

// spread holds the shares at which runs are summarised.
var spread = [3]float64{0.05, 0.5, 0.95}

// interpolate returns the point that lies a part of the way between two neighbours in order,
// as the quantiles of R and NumPy do by default.
func interpolate(low, high, part float64) float64 {
	if part == 0 || high == low {
		return low
	}
	return low*(1-part) + high*part
}

// overflowNaN turns NaN, which comes of overflow, into +Inf.
func overflowNaN(values []float64) {
	for i, v := range values {
		if math.IsNaN(v) {
			values[i] = math.Inf(1)
		}
	}
}

// quantiles replaces rising shares by their quantiles. It reorders the values.
func quantiles(values, shares []float64) []float64 {
	overflowNaN(values)
	settled := 0 // no later value is less than one before this place
	for i, share := range shares {
		whole, part := math.Modf(share * float64(len(values)-1))
		rest, k := values[settled:], int(whole)-settled
		low, high := settle(rest, k), math.Inf(1)
		for _, v := range rest[k+1:] {
			if v < high {
				high = v
			}
		}
		shares[i], settled = interpolate(low, high, part), settled+k
	}
	return shares
}

// settle puts at k the value that sorting would, with none greater before it or smaller after it.
// This is Hoare's selection: sorting short runs would cost more than training them.
func settle(values []float64, k int) float64 {
	for {
		n := len(values)
		a, b := values[n/4], values[n*3/4]
		pivot := max(min(a, b), min(max(a, b), values[n/2]))
		below := partition(values, pivot)
		if below == 0 { // the pivot is the least, so set it and its equals apart instead
			if pivot > math.MaxFloat64 {
				return pivot
			}
			below = partition(values, math.Nextafter(pivot, math.Inf(1)))
			if k < below {
				return pivot
			}
		}
		if k < below {
			values = values[:below]
		} else {
			values, k = values[below:], k-below
		}
	}
}

// partition moves the values below the bound to the front, without a branch, and counts them.
func partition(values []float64, bound float64) (below int) {
	for i, v := range values {
		values[i], values[below] = values[below], v
		below += kernel.Count(v < bound)
	}
	return below
}
