// Package theory analyses a mean update y ← y + α (g − M y): its spectrum, its fixed point, the
// steps at which it is stable, and its flow. It takes matrices, and knows nothing of rules or runs.
package theory

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// A System is the mean update y ← y + α (G − M y). The vector y begins with the weights, and goes
// on with whatever else the rule learns.
type System struct {
	M *mat.Dense
	G []float64
	// Terms, if set, holds for each entry of M and G the size of the terms that were summed to get
	// it. An entry far smaller than its terms is what rounding has left of a zero.
	Terms *System
}

// Drift returns g − M y: the mean update at y, for a step size of 1.
func (s System) Drift(y []float64) []float64 {
	drift := mulVec(s.M, y)
	return floats.SubTo(drift, s.G, drift)
}

// WithTerms returns s with its Terms, which it reads off the same System made from inputs that
// each moved by about the given share. A sum moves with its terms even where they cancel.
func (s System) WithTerms(moved System, share float64) System {
	s.Terms = &System{M: combineSizes(s.M, moved.M, share), G: combineSizes(column(s.G), column(moved.G), share).RawMatrix().Data}
	return s
}

// combineSizes returns |a| + |a − moved| / share, entry by entry.
func combineSizes(a, moved *mat.Dense, share float64) *mat.Dense {
	sizes := mat.DenseCopyOf(a)
	for i := range sizes.RawMatrix().Rows {
		row := sizes.RawRowView(i)
		for j, other := range moved.RawRowView(i) {
			row[j] = math.Abs(row[j]) + math.Abs(row[j]-other)/share
		}
	}
	return sizes
}

// withoutRounding returns a copy of s that has Terms, and in which what is only rounding is zero.
func (s System) withoutRounding() System {
	if s.Terms == nil {
		s = s.WithTerms(s, 1)
	}
	clean := System{M: mat.DenseCopyOf(s.M), G: append([]float64(nil), s.G...), Terms: s.Terms}
	flush := func(entries, terms []float64) {
		for i, entry := range entries {
			if math.Abs(entry) <= rounding*terms[i] {
				entries[i] = 0
			}
		}
	}
	flush(clean.M.RawMatrix().Data, s.Terms.M.RawMatrix().Data)
	flush(clean.G, s.Terms.G)
	return clean
}

// within returns the System that z follows, if y = start + lift z.
func (s System) within(r restriction, start []float64) System {
	sizes := restriction{r.rows, absolute(r.lift)}
	driftTerms := times(s.Terms.M, absolute(column(start)))
	driftTerms.Add(driftTerms, column(s.Terms.G))
	return System{
		M: r.reduce(s.M), G: r.pick(column(s.Drift(start))).RawMatrix().Data,
		Terms: &System{M: sizes.reduce(s.Terms.M), G: r.pick(driftTerms).RawMatrix().Data},
	}
}

// outside returns the part of G that lies outside the range of M, as a share of G's terms.
// No y can cancel that part.
func (s System) outside(r restriction) float64 {
	inside := make([]float64, len(s.G))
	if r.lift != nil {
		inside = times(r.lift, r.pick(column(s.G))).RawMatrix().Data
	}
	miss, size := 0.0, 0.0
	for i, unit := range rowSizes(s.Terms.M) {
		miss, size = max(miss, math.Abs(s.G[i]-inside[i])/unit), max(size, s.Terms.G[i]/unit)
	}
	if miss == 0 {
		return 0
	}
	return miss / size
}
