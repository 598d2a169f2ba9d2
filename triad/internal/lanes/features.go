package lanes

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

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
// In control, first holds each state's first pair, and then the number of pairs. The answer is the
// same for any number of runs, so that a run's rounding does not depend on its company.
func Suits(step *equation.Step, features *sparse.Matrix, first []int) bool {
	points, size := features.Dims()
	states, actions := shape(points, first)
	terms := longestRow(features)
	switch {
	case terms > maxTerms || actions > maxActions || states*actions*terms > 4*(features.NonZeros()+points):
		return false
	case (size+vectorStart)*kernel.MaxLanes > math.MaxInt32/len(step.Vectors):
		return false
	case first != nil && slices.ContainsFunc(step.Nodes, func(n equation.Node) bool { return n.Op == equation.Dot && n.B == equation.XNext }):
		return false // a record could not hold that product, since the next action is not part of the outcome
	}
	for i, v := range step.Vectors {
		if v.Function != nil || step.Overwritten(i) {
			return false
		}
	}
	return size <= maxSwept || !sweeps(step)
}

// shape returns the number of states, and the most actions of any: 1 in prediction.
func shape(points int, first []int) (states, actions int) {
	if first == nil {
		return points, 1
	}
	for s := range len(first) - 1 {
		actions = max(actions, first[s+1]-first[s])
	}
	return len(first) - 1, actions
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

// setFeatures lays the features out for the machine, in slots. Every state has a slot for each action,
// and fills those that it lacks with its last. After the states comes one without features, to which an
// episode's end leads.
func (b *Block) setFeatures() {
	m := &b.machine
	states, actions := shape(b.points, b.First)
	b.actions, b.slots, m.Terms = actions, make([]int, b.points+1), longestRow(b.features)
	m.Index = slices.Repeat([]uint32{uint32(paddingRow * m.Width)}, (states+1)*actions*m.Terms)
	m.Value, m.Targets = make([]float64, len(m.Index)), make([]kernel.Target, states*actions)
	for slot := range slices.Backward(m.Targets) {
		point := slot
		if b.First != nil {
			point = min(b.First[slot/actions]+slot%actions, b.First[slot/actions+1]-1)
		}
		b.slots[point] = slot
		x := b.features.Row(point)
		copy(m.Value[slot*m.Terms:], x.Value())
		for k, i := range x.Index() {
			m.Index[slot*m.Terms+k] = uint32((vectorStart + int(i)) * m.Width)
		}
	}
	for point, d := range b.Visits {
		m.Targets[b.slots[point]] = kernel.Target{Value: b.Truth[point], Factor: math.Sqrt(d) / b.Scale}
	}
	b.slots[b.points], b.largestFeature, b.pointSize = len(m.Targets), kernel.MaxAbs(m.Value), m.Terms

	// A uniform value would reach the padding too, which must stay zero.
	writesNext := slices.ContainsFunc(b.step.Vectors, func(v equation.Vector) bool { return equation.Coefficient(v.Terms, equation.XNext) >= 0 })
	uniform := !slices.ContainsFunc(m.Value[:len(m.Targets)*m.Terms], func(x float64) bool { return x != m.Value[0] })
	if uniform && (!writesNext || !b.Ends) {
		m.Uniform = m.Value[0]
	}
	longest := 1.0 // no value exceeds this times the largest weight
	for values := range slices.Chunk(m.Value, m.Terms) {
		longest = max(longest, floats.Norm(values, 1))
	}
	m.Safe = b.Limit / longest / 2
	b.rows = (b.size + 3) &^ 3
	_, b.plainTD = factorsBesideDelta(b.step)
	b.plainTD = b.plainTD && b.First == nil && m.Terms <= kernel.ShortcutTerms
	few := b.plainTD || m.Uniform != 0 && m.Terms <= 4 // those have the fastest kernels
	b.full, b.canGather = b.features.NonZeros() == b.points*b.size, b.First == nil && !few && b.rows <= min(maxGathered, 4*m.Terms)
	switch {
	case b.First != nil && !few:
		b.tabulateStates()
	case b.canGather && b.apart:
		b.gathers, b.pointSize, m.Table = true, b.rows, kernel.Aligned((b.points+1)*b.rows)
		for p := range b.points {
			b.features.Row(p).AddTo(m.Table[p*b.rows:], 1)
		}
	}
}

// tabulateStates looks for the usual features of control: a block of weights for each action, all of
// which see the state's features. If those are dense, they are fetched once for all actions.
func (b *Block) tabulateStates() {
	m, block := &b.machine, b.size/b.actions
	if b.points != len(m.Targets) || (block+3)&^3 > min(maxGathered, b.actions*m.Terms, 4*m.Terms) {
		return
	}
	table := kernel.Aligned(len(m.Value))
	for point := range b.points {
		action := point % b.actions
		x, first := b.features.Row(point), b.features.Row(point-action)
		shifted := func(i, j int32) bool { return int(j) < block && int(i) == int(j)+action*block }
		if !slices.Equal(x.Value(), first.Value()) || !slices.EqualFunc(x.Index(), first.Index(), shifted) {
			return
		}
		if action == 0 {
			x.AddTo(table[point*m.Terms:], 1)
		}
	}
	b.block, m.Table = block, table
}
