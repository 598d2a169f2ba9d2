package learn

import (
	"math"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
)

// A Secondary is a vector h that a rule learns beside the weights.
type Secondary struct {
	read, write []float64 // one slice, unless deferred
	deferred    bool      // writes add up apart from h, for a batch, an expected update or a probe
	unit        float64   // h is unit × read, so that shrinking need not visit every entry
	share       float64   // the factor on a write: 1 / unit, or its weight in an expected update
}

func newSecondary(size int) *Secondary {
	h := make([]float64, size)
	return &Secondary{read: h, write: h, unit: 1, share: 1}
}

// deferChanges makes changes add up apart from h, until commit.
func (h *Secondary) deferChanges() {
	kernel.Scale(h.unit, h.read)
	h.write, h.deferred, h.unit, h.share = make([]float64, len(h.read)), true, 1, 1
}

func (h *Secondary) commit() {
	kernel.Axpy(1, h.write, h.read)
	clear(h.write)
}

// Dot returns x·h.
func (h *Secondary) Dot(x sparse.Vector) float64 { return h.unit * x.Dot(h.read) }

// Add sets h ← h + scale x.
func (h *Secondary) Add(scale float64, x sparse.Vector) { x.AddTo(h.write, h.share*scale) }

// Shrink sets h ← h − rate h.
func (h *Secondary) Shrink(rate float64) {
	switch {
	case rate == 0:
	case h.deferred:
		h.Add(-rate, sparse.Dense(h.read))
	default:
		h.unit *= 1 - rate
		if math.Abs(h.unit) < 0x1p-32 || math.Abs(h.unit) > 0x1p32 {
			kernel.Scale(h.unit, h.read)
			h.unit = 1
		}
		h.share = 1 / h.unit
	}
}

// A Trace is an eligibility trace z. On a large table it lists the entries in use, so that a step
// costs as much as the trace is long, whatever the number of weights.
type Trace struct {
	full   []float64
	fade   float64 // owed by z, and paid at the next Update
	dense  bool
	listed []bool
	index  []int32   // the listed entries
	values []float64 // and a copy of their values
}

const (
	maxDenseTrace = 64
	// negligibleTrace is the share of the largest entry below which one is dropped:
	// less than a rounding error of the sums that it would enter.
	negligibleTrace = 0x1p-60
)

func newTrace(size int) *Trace {
	z := &Trace{full: make([]float64, size), dense: size <= maxDenseTrace}
	if !z.dense {
		z.listed, z.index = make([]bool, size), []int32{}
	}
	return z
}

// Fade multiplies z by a factor, such as γλ, as of the next Update. Call it once the step's
// update is made: a discount of 0 then clears the trace after an episode's last update.
func (z *Trace) Fade(factor float64) { z.fade *= factor }

// Update sets z ← keep z + scale x, and returns z, which is valid until the next Update.
func (z *Trace) Update(keep, scale float64, x sparse.Vector) sparse.Vector {
	keep, z.fade = keep*z.fade, 1
	z.dense = z.dense || x.Index() == nil || len(z.index) > len(z.full)/4
	if !z.dense {
		return z.updateListed(keep, scale, x)
	}
	if keep == 0 {
		clear(z.full)
	} else {
		kernel.Scale(keep, z.full)
	}
	x.AddTo(z.full, scale)
	return sparse.Dense(z.full)
}

// Dot returns x·z.
func (z *Trace) Dot(x sparse.Vector) float64 { return x.Dot(z.full) }

func (z *Trace) updateListed(keep, scale float64, x sparse.Vector) sparse.Vector {
	index, floor := z.index[:0], negligibleTrace*kernel.MaxAbs(z.values)
	for _, i := range z.index {
		if keep == 0 || math.Abs(z.full[i]) < floor {
			z.full[i], z.listed[i] = 0, false
			continue
		}
		z.full[i] *= keep
		index = append(index, i)
	}
	x.AddTo(z.full, scale)
	for _, i := range x.Index() {
		if !z.listed[i] {
			z.listed[i], index = true, append(index, i)
		}
	}
	values := z.values[:0]
	for _, i := range index {
		values = append(values, z.full[i])
	}
	z.index, z.values = index, values
	return sparse.Listed(index, values)
}
