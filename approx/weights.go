package approx

import (
	"math"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// weights is the part that every Function shares: the weight vector, and the check for divergence.
type weights struct {
	w       []float64
	limit   float64 // finite, so that one comparison also catches NaN and ±Inf
	stop    Stop
	version uint64 // rises from 1 with each change
}

func newWeights(w []float64, limit float64) weights {
	own := make([]float64, len(w))
	copy(own, w)
	return weights{w: own, limit: min(limit, math.MaxFloat64), version: 1}
}

func (f *weights) clone() weights {
	c := newWeights(f.w, f.limit)
	c.stop = f.stop
	return c
}

func (f *weights) Weights() []float64 { return f.w }

func (f *weights) Stopped() Stop { return f.stop }

func (f *weights) SetWeights(w []float64) {
	copy(f.w, w)
	f.stop = Running
	f.version++
}

func (f *weights) Add(scale float64, direction sparse.Vector) {
	if f.stop == Running {
		f.add(scale, direction)
	}
}

// add is direction.AddTo(w, scale), with a check of each weight that it writes.
func (f *weights) add(scale float64, direction sparse.Vector) {
	f.version++
	if direction.Index() == nil {
		f.wrote(kernel.AxpySquares(scale, direction.Value(), f.w))
		return
	}
	w, value := f.w, direction.Value()
	for k, i := range direction.Index() {
		x := math.FMA(scale, value[k], w[i])
		w[i] = x
		if !f.within(x) {
			f.stop = WeightCrossed
		}
	}
}

// wrote checks the weights after a write, given the sum of the squares of those written.
// The sum bounds each of them, so the weights are searched only when they near the limit.
func (f *weights) wrote(squares float64) {
	if safe := squares < f.limit*f.limit; !safe && !f.within(kernel.MaxAbs(f.w)) {
		f.stop = WeightCrossed
	}
}

// read returns v, and stops the Function if v is past the limit.
func (f *weights) read(v float64) float64 {
	if !f.within(v) && f.stop == Running {
		f.stop = ValueCrossed
	}
	return v
}

func (f *weights) within(x float64) bool { return x <= f.limit && x >= -f.limit }
