package lanes

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

const (
	// maxTerms is the most features of a point. With more, one run fills the vector registers by itself.
	maxTerms = 128
	// maxSwept is the most weights of a rule that visits them all at every step, as a trace does.
	// With more, a list of the trace's entries costs less.
	maxSwept = 512
	// maxGathered is the most weights for which a point's features are ever fetched in full.
	maxGathered = 128
)

// Suits reports whether lanes can run a step on the features, and faster than one run at a time.
// The answer is the same for any number of runs, so that a run's rounding does not depend on its company.
func Suits(step *equation.Step, features *sparse.Matrix) bool {
	points, size := features.Dims()
	terms := longestRow(features)
	if terms > maxTerms || terms*points > 4*(features.NonZeros()+points) || (size+vectorStart)*kernel.MaxLanes > math.MaxInt32/len(step.Vectors) {
		return false
	}
	for i, v := range step.Vectors {
		if v.Function != nil || step.Overwritten(i) {
			return false
		}
	}
	return size <= maxSwept || !sweeps(step)
}

// sweeps reports whether a step visits every entry of some vector.
func sweeps(step *equation.Step) bool {
	ofKept := func(t equation.Term) bool { return t.Vector >= equation.W }
	return slices.ContainsFunc(step.Vectors, func(v equation.Vector) bool { return slices.ContainsFunc(v.Terms, ofKept) }) ||
		slices.ContainsFunc(step.Nodes, func(n equation.Node) bool { return n.Op == equation.Dot && n.A >= equation.W })
}

func longestRow(features *sparse.Matrix) int {
	points, _ := features.Dims()
	longest := 1
	for p := range points {
		longest = max(longest, len(features.Row(p).Value()))
	}
	return longest
}

// A vector's rows begin with a bound on its entries, and a row of zeros that pads short lists of features.
const (
	boundRow = iota
	paddingRow
	vectorStart
)

// setFeatures lays the features out for the machine. After the last point comes one without any,
// to which an episode's end leads.
func (b *Block) setFeatures() {
	m, points := &b.machine, b.points
	m.Terms = longestRow(b.features)
	m.Index = slices.Repeat([]uint32{uint32(paddingRow * m.Width)}, (points+1)*m.Terms)
	m.Value = make([]float64, len(m.Index))
	for p := range points {
		x := b.features.Row(p)
		copy(m.Value[p*m.Terms:], x.Value())
		for k, i := range x.Index() {
			m.Index[p*m.Terms+k] = uint32((vectorStart + int(i)) * m.Width)
		}
	}
	b.largestFeature, b.pointSize = kernel.MaxAbs(m.Value), m.Terms
	// A uniform value would reach the padding too, which must stay zero.
	writesNext := slices.ContainsFunc(b.step.Vectors, func(v equation.Vector) bool { return equation.Coefficient(v.Terms, equation.XNext) >= 0 })
	uniform := !slices.ContainsFunc(m.Value[:points*m.Terms], func(x float64) bool { return x != m.Value[0] })
	if uniform && (!writesNext || !b.Ends) {
		m.Uniform = m.Value[0]
	}

	b.rows = (m.Size + 3) &^ 3
	b.gathers = b.apart && b.rows <= maxGathered && b.rows <= 4*m.Terms && (m.Uniform == 0 || m.Terms > 4)
	if b.gathers {
		b.pointSize, m.Table = b.rows, kernel.Aligned((points+1)*b.rows)
		for p := range points {
			b.features.Row(p).AddTo(m.Table[p*b.rows:], 1)
		}
	}
}
