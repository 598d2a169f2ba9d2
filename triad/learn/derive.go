package learn

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
	"example.com/triadlab.git/triad/theory"
)

// derivedMean is the mean update that follows from a method's equations.
func (m *Method) derivedMean(p *Problem, c Config) (Mean, error) {
	step, settings := m.Step(c)
	if err := checkMatrix(step, c); err != nil {
		return Mean{}, err
	}
	if c.N > 1 {
		return nStepMean(p, c)
	}
	alpha := c.Alpha
	if step.LinearInAlpha {
		alpha = 1
	}
	d, err := newDerivation(step, settings, p, alpha)
	if err != nil {
		return Mean{}, err
	}
	mean := Mean{System: d.system(true), Moments: d.moments}
	if math.IsNaN(0 * (kernel.MaxAbs(mean.M.RawMatrix().Data) + kernel.MaxAbs(mean.G))) {
		return Mean{}, errors.New("the mean update is not finite: the equations overflow, divide by 0 or take the root of a negative number")
	}
	if !step.LinearInAlpha {
		limit, err := newDerivation(step, settings, p, alpha*0x1p-50)
		if err != nil {
			return Mean{}, err
		}
		small := limit.system(true)
		mean.SmallStep = &small
	}
	return withTarget(mean, func() *mat.Dense { return d.system(false).M }, d.size, c), nil
}

// checkMatrix says why a step's mean update is no matrix, if it is none.
func checkMatrix(step *equation.Step, c Config) error {
	switch {
	case c.Optimizer == "adam":
		return errAdam
	case c.Clip > 0:
		return errors.New("a clipped step is not linear in the weights")
	case c.Priority > 0 && c.PriorityCorrection < 1:
		return errors.New("priorities make the data depend on the TD errors, unless priority_correction = 1 undoes that")
	case step.NotAffineInLearned != "":
		return fmt.Errorf("the equation of %s is not affine in what the rule learns, so the mean update has no matrix", step.NotAffineInLearned)
	case step.MemoryLearns != "":
		return fmt.Errorf("the memory %s depends on what the rule learns, so its mean changes as the weights do", step.MemoryLearns)
	case c.Control && !c.OffPolicy && step.Reads(equation.VExpected) && step.Uses(equation.XNext, -1):
		return errors.New("the rule takes x_next at the next action but v_expected over all of them, and no matrix is derived for that")
	}
	for _, v := range step.Vectors {
		if v.Function != nil {
			return fmt.Errorf("no matrix is derived for %s, which works on each entry of a vector", v.Name)
		}
	}
	return checkMemory(step, c)
}

// A derivation averages a step over all moves, with its memory at the long-run mean.
//
// The step sees what is learned, y, only through a few readings, such as v, v_next and x·h, each of
// which is linear in y. Every number of the step is then its value at y = 0, plus a slope times
// each reading. A term c u of a change therefore adds c(0) u to g, and takes slope × u ⊗ reading off M.
type derivation struct {
	frame
	problem *Problem
	alpha   float64
	means   *memoryMeans // nil without memory
	moments *sparse.Matrix

	size, length int   // of w, and of y
	vectorAt     []int // where each learned vector starts in y
	numberAt     []int
	readings     []reading
	slopes       [][]float64 // by node, then reading
}

// A reading is a vector of the frame times the part of y that starts at a place, or if there is no
// vector, the entry of y at that place.
type reading struct{ vector, at int }

// The first two readings.
const readsV, readsVNext = 0, 1

func newDerivation(step *equation.Step, settings []float64, p *Problem, alpha float64) (d *derivation, err error) {
	_, size := p.Features.Dims()
	d = &derivation{frame: newFrame(step, settings, size), problem: p, alpha: alpha, size: size}
	d.layOut()
	if len(step.Memory()) > 0 {
		d.means = newMemoryMeans(&d.frame, p, size)
		d.moments, err = d.means.settle(d.evaluateAtZero)
	}
	return d, err
}

// layOut places what is learned in y, and finds the readings.
func (d *derivation) layOut() {
	d.vectorAt, d.numberAt = make([]int, len(d.Vectors)), make([]int, len(d.Numbers))
	for i, v := range d.Vectors {
		if v.Learned {
			d.vectorAt[i], d.length = d.length, d.length+d.size
			d.vectors[i] = operand{zeroVector, make([]float64, d.size), 1}
		}
	}
	for i, n := range d.Numbers {
		if n.Learned {
			d.numberAt[i], d.length = d.length, d.length+1
		}
	}
	d.readings = []reading{readsV: {equation.X, 0}, readsVNext: {equation.XNext, 0}}
	own := make([]int, len(d.Nodes)) // the reading that a node is, plus 1
	for i, n := range d.Nodes {
		switch {
		case n.Op == equation.Variable && d.Numbers[n.A].Learned:
			d.readings = append(d.readings, reading{-1, d.numberAt[n.A]})
		case n.Op == equation.Dot && d.Vectors[n.A].Learned:
			d.readings = append(d.readings, reading{n.B, d.vectorAt[n.A]})
		case n.Op == equation.Dot && d.Vectors[n.B].Learned:
			d.readings = append(d.readings, reading{n.A, d.vectorAt[n.B]})
		default:
			continue
		}
		own[i] = len(d.readings)
	}
	count := len(d.readings)
	all := make([]float64, len(d.nodes)*count)
	d.slopes = make([][]float64, len(d.nodes))
	for i := range d.slopes {
		d.slopes[i] = all[i*count:][:count]
		if i < len(own) && own[i] > 0 {
			d.slopes[i][own[i]-1] = 1
		}
	}
	d.slopes[d.inputs[equation.V]][readsV], d.slopes[d.inputs[equation.Delta]][readsV] = 1, -1
}

func (d *derivation) evaluateAtZero(t *Transition) {
	d.setInputs(t, d.alpha)
	d.set(equation.Delta, t.Reward)
	d.vectors[equation.X].Vector, d.vectors[equation.XNext].Vector = d.problem.Features.Row(t.From), zeroVector
	if t.Discount != 0 {
		d.vectors[equation.XNext].Vector = d.problem.Features.Row(t.To)
	}
	d.evaluate()
}

// findSlopes applies the rules of sum and product to the evaluated frame.
func (d *derivation) findSlopes(discount, next float64) {
	d.slopes[d.inputs[equation.VNext]][readsVNext], d.slopes[d.inputs[equation.VExpected]][readsVNext] = next, next
	d.slopes[d.inputs[equation.Delta]][readsVNext] = discount * next
	for _, i := range d.computed {
		n := &d.Nodes[i]
		byA, byB := 1.0, 1.0
		switch n.Op {
		case equation.Add:
		case equation.Sub:
			byB = -1
		case equation.Mul:
			byA, byB = d.nodes[n.B], d.nodes[n.A]
		case equation.Div:
			byA, byB = 1/d.nodes[n.B], 0
		default:
			continue
		}
		a, b := d.slopes[n.A], d.slopes[n.B]
		for j := range d.slopes[i] {
			d.slopes[i][j] = times0(a[j], byA) + times0(b[j], byB)
		}
	}
}

// times0 keeps a slope of 0 at 0, even beside a setting that is infinite.
func times0(slope, factor float64) float64 {
	if slope == 0 {
		return 0
	}
	return slope * factor
}

// system returns the mean update. Unless it bootstraps, v_next counts as 0.
//
// Terms are first summed by the point of their vector u, as rows [−slopes ⊗ readings | c(0)].
func (d *derivation) system(bootstraps bool) theory.System {
	p, n := d.problem, d.length
	total := mat.NewDense(n, n+1, nil) // [M | g]
	byPoint := make([]*mat.Dense, len(d.Vectors)*len(d.Vectors))
	row := func(vector, of, point int) []float64 {
		sums := &byPoint[vector*len(d.Vectors)+of]
		if *sums == nil {
			*sums = mat.NewDense(len(p.Visits), n+1, nil)
		}
		return (*sums).RawRowView(point)
	}
	for i := range p.Moves {
		move := &p.Moves[i]
		share := p.share(move) / d.alpha
		if share == 0 || move.Ratio == 0 && d.IgnoresZeroRatio {
			continue
		}
		if d.means != nil {
			d.means.load(move.From)
		}
		d.evaluateAtZero(&move.Transition)
		d.findSlopes(move.Discount, kernel.Indicator(bootstraps))
		for vector := equation.W; vector < len(d.Vectors) && d.Vectors[vector].Learned; vector++ {
			for _, t := range d.Vectors[vector].Terms {
				switch {
				case d.Vectors[t.Vector].Learned: // the first entry stands for the whole diagonal
					row(vector, t.Vector, 0)[0] -= share * d.nodes[t.Node]
				case t.Vector != equation.XNext:
					d.addNode(row(vector, t.Vector, move.From), share, t.Node)
				case move.Discount != 0:
					d.addNode(row(vector, equation.X, move.To), share, t.Node)
				}
			}
		}
		for k, number := range d.Numbers {
			if number.Learned {
				d.addNode(total.RawRowView(d.numberAt[k]), share, number.Next)
			}
		}
	}
	for i, sums := range byPoint {
		if sums != nil {
			d.addOuter(total, d.vectorAt[i/len(d.Vectors)], i%len(d.Vectors), sums)
		}
	}
	return theory.System{M: mat.DenseCopyOf(total.Slice(0, n, 0, n)), G: mat.Col(nil, n, total)}
}

func (d *derivation) addNode(row []float64, share float64, node int) {
	row[d.length] += share * d.nodes[node]
	for j, slope := range d.slopes[node] {
		switch r := d.readings[j]; {
		case slope == 0:
		case r.vector < 0:
			row[r.at] -= share * slope
		default:
			d.vectors[r.vector].AddTo(row[r.at:], -share*slope)
		}
	}
}

// addOuter adds Σ u(point) ⊗ sums(point) to the rows of total from the first on.
func (d *derivation) addOuter(total *mat.Dense, first, u int, sums *mat.Dense) {
	if d.Vectors[u].Learned {
		for i := range d.size {
			total.RawRowView(first + i)[d.vectorAt[u]+i] += sums.At(0, 0)
		}
		return
	}
	for point := range d.problem.Visits {
		entries := d.problem.Features.Row(point)
		if u != equation.X {
			d.means.load(point)
			entries = d.vectors[u].Vector
		}
		for k, value := range entries.Value() {
			if index := entries.Index(); index != nil {
				k = int(index[k])
			}
			if value != 0 {
				kernel.Axpy(value, sums.RawRowView(point), total.RawRowView(first+k))
			}
		}
	}
}
