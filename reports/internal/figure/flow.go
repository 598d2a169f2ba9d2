package figure

import (
	"cmp"
	"image/color"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A MeanUpdate is w ← w + Step (g − M w), from Start.
type MeanUpdate struct {
	Matrix [][]float64 // M, by rows
	Vector []float64   // g
	Start  []float64
	Step   float64
	Names  []string // of the weights
}

var (
	fieldKey    = chart.Key{Label: "direction of the mean update", Line: chart.Stroke(color.NRGBA{0x9a, 0xa3, 0xad, 0xff}, 0.7)}
	meanPathKey = chart.Key{Label: "mean path", Line: chart.Stroke(chart.Ink, 1.4)}
	runPathKey  = chart.Key{Label: "first seed's path", Line: chart.Stroke(vermilion, 1, 3, 1.5)}
	startKey    = chart.Key{Label: "start", Glyph: chart.Dot.Style(blue, 3)}
	restKey     = chart.Key{Label: "fixed point", Glyph: chart.Ring.Style(chart.Ink, 3.5)}
)

// flowOf draws the first run of a cell that learns two weights over its mean update.
func flowOf(g *study.Group) *Figure {
	rows := featured(g, func(row *result.Row) bool {
		return hasWeights(row) && len(row.Record.Matrix) == 2 && len(row.Record.Curve.Weights) == 2
	})
	if len(rows) == 0 {
		return nil
	}
	row := rows.Gravest()[0]
	run := [][]float64{floats(row.Record.Curve.Weights[0]), floats(row.Record.Curve.Weights[1])}
	f := Flow(MeanUpdate{
		Matrix: [][]float64{floats(row.Record.Matrix[0]), floats(row.Record.Matrix[1])}, Vector: floats(row.Record.Vector),
		Start: slices.Concat(head(run[0], 1), head(run[1], 1)), Step: study.MeanStep(row), Names: []string{"w₁", "w₂"},
	}, run)
	if f != nil {
		f.Panels[0].Title = rowName(g, row)
	}
	return f
}

// Flow draws the path of the weights over the arrows of their mean update, with the series of a
// run's two weights if there is one. It returns nil if there is nothing finite to draw.
func Flow(u MeanUpdate, run [][]float64) *Figure {
	numbers := slices.Concat(append([][]float64{u.Vector, u.Start, {u.Step}}, u.Matrix...)...)
	if n := len(u.Matrix); n == 0 || len(numbers) != (n+1)*(n+1) || slices.ContainsFunc(numbers, func(x float64) bool { return !notation.Finite(x) }) {
		return nil
	}
	caption := "The arrows show which way the mean update moves the weights, and the line follows it from the initial weights."
	if len(u.Matrix) > 2 {
		caption += " The axes are the directions in weight space that belong to the least stable eigenvalues. The motion along them depends on no other."
		u = u.leastStable()
	}
	switch len(u.Matrix) {
	case 1:
		p, legend := u.linePanel()
		return grid("flow", "The mean change of "+u.Names[0]+" in one update, against its value. The arrows show which way it moves.", []*chart.Panel{p}, legend)
	case 2:
		p, legend := u.planePanel(run)
		return grid("flow", caption, []*chart.Panel{p}, legend)
	}
	return nil
}

func (u MeanUpdate) dense() *mat.Dense {
	return mat.NewDense(len(u.Matrix), len(u.Matrix), slices.Concat(u.Matrix...))
}

// change returns g − M w.
func (u MeanUpdate) change(w ...float64) []float64 {
	change := slices.Clone(u.Vector)
	for i, row := range u.Matrix {
		for j, m := range row {
			change[i] -= m * w[j]
		}
	}
	return change
}

// fixedPoint returns nil unless there is exactly one.
func (u MeanUpdate) fixedPoint() []float64 {
	var w mat.VecDense
	if m := u.dense(); mat.Cond(m, 2) > 1e12 || w.SolveVec(m, mat.NewVecDense(len(u.Vector), u.Vector)) != nil {
		return nil
	}
	return w.RawVector().Data
}

// leastStable returns the update of U w, where the orthonormal rows of U span the left eigenvectors
// of the two least stable non-zero eigenvalues. Then U M = (U M Uᵀ) U, so U w needs no other weight.
func (u MeanUpdate) leastStable() MeanUpdate {
	var eigen mat.Eigen
	m := u.dense()
	if !eigen.Factorize(m, mat.EigenLeft) {
		return MeanUpdate{}
	}
	var vectors mat.CDense
	eigen.LeftVectorsTo(&vectors)
	values := eigen.Values(nil)
	var order []int
	for k, value := range values {
		if cmplx.Abs(value) > 1e-10*mat.Norm(m, 2) {
			order = append(order, k)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(real(values[a]), real(values[b])) })
	var basis []*mat.VecDense
	include := func(k int, part func(complex128) float64) {
		v := mat.NewVecDense(len(values), nil)
		for i := range values {
			v.SetVec(i, part(vectors.At(i, k)))
		}
		for _, b := range basis {
			v.AddScaledVec(v, -mat.Dot(v, b), b)
		}
		if length := v.Norm(2); length > 1e-6 {
			v.ScaleVec(1/length, v)
			basis = append(basis, v)
		}
	}
	for _, k := range order {
		if len(basis) == 0 || len(basis) == 1 && imag(values[k]) == 0 {
			include(k, func(z complex128) float64 { return real(z) })
			include(k, func(z complex128) float64 { return imag(z) })
		}
	}
	part := MeanUpdate{Step: u.Step, Names: []string{"first direction", "second direction"}}
	for _, b := range basis {
		var row []float64
		for _, c := range basis {
			row = append(row, mat.Inner(b, m, c))
		}
		part.Matrix = append(part.Matrix, row)
		part.Vector = append(part.Vector, mat.Dot(b, mat.NewVecDense(len(values), u.Vector)))
		part.Start = append(part.Start, mat.Dot(b, mat.NewVecDense(len(values), u.Start)))
	}
	return part
}

// reach is the distance over which there is something to see.
func (u MeanUpdate) reach() float64 {
	reach := 0.0
	rest := u.fixedPoint()
	for i, w := range u.Start {
		reach = max(reach, math.Abs(w))
		if rest != nil {
			reach = max(reach, math.Abs(w-rest[i]))
		}
	}
	return cmp.Or(reach, 1)
}

// path follows two weights exactly, until they have left the picture. Where they move slowly it
// squares the update's matrix, and so takes twice as many updates at a time.
func (u MeanUpdate) path() (xs, ys []float64) {
	const points = 600
	m, s, reach := u.Matrix, u.Step, u.reach()
	stride := mat.NewDense(3, 3, []float64{
		1 - s*m[0][0], -s * m[0][1], s * u.Vector[0],
		-s * m[1][0], 1 - s*m[1][1], s * u.Vector[1],
		0, 0, 1,
	})
	w := mat.NewVecDense(3, []float64{u.Start[0], u.Start[1], 1})
	far := 3 * reach
	// Eigenvalues a ± bi make a spiral that grows by exp(−2π a/b) in a turn: leave room for one, within reason.
	if a := (m[0][0] + m[1][1]) / 2; a*a < mat.Det(u.dense()) {
		far *= min(100, 3*math.Exp(-2*math.Pi*a/math.Sqrt(mat.Det(u.dense())-a*a)))
		far = max(far, 10*reach)
	}
	for doublings := 0; len(xs) < points; {
		x, y := w.AtVec(0), w.AtVec(1)
		xs, ys = append(xs, x), append(ys, y)
		if math.Hypot(x-u.Start[0], y-u.Start[1]) > far {
			break
		}
		w.MulVec(stride, w)
		if math.Hypot(w.AtVec(0)-x, w.AtVec(1)-y) < far/150 && doublings < 30 { // more would magnify rounding
			stride.Mul(stride, stride)
			doublings++
		}
	}
	return xs, ys
}

func (u MeanUpdate) planePanel(run [][]float64) (*chart.Panel, []chart.Key) {
	const arrows = 13 // along each axis
	xs, ys := u.path()
	rest, room := u.fixedPoint(), u.reach()/4
	axis := func(i int, path []float64) chart.Axis {
		shown := append(slices.Clip(path), u.Start[i]-room, u.Start[i]+room)
		if rest != nil {
			shown = append(shown, rest[i]-room, rest[i]+room)
		}
		return chart.Linear(u.Names[i], shown).Padded()
	}
	p := &chart.Panel{X: axis(0, xs), Y: axis(1, ys)}
	field := chart.Vectors{Style: fieldKey.Line, Length: 10}
	for i := range arrows * arrows {
		x, y := along(p.X, i%arrows, arrows), along(p.Y, i/arrows, arrows)
		d := u.change(x, y)
		scale := room / 100 / math.Hypot(d[0], d[1])
		field.Ends = append(field.Ends, chart.Box{X0: x, Y0: y, X1: x + scale*d[0], Y1: y + scale*d[1]})
	}
	p.Add(field, chart.Line{X: xs, Y: ys, Style: meanPathKey.Line})
	legend := []chart.Key{fieldKey, meanPathKey}
	if run != nil {
		p.Add(chart.Line{X: run[0], Y: run[1], Style: runPathKey.Line, Guide: true})
		legend = append(legend, runPathKey)
	}
	return p, append(legend, markEnds(p, u.Start, rest)...)
}

func (u MeanUpdate) linePanel() (*chart.Panel, []chart.Key) {
	const arrows = 12
	start, rest := u.Start[0], u.fixedPoint()
	p := &chart.Panel{X: chart.Linear(u.Names[0], []float64{start - 2*u.reach(), start + 2*u.reach()})}
	ends := []float64{p.X.Min, p.X.Max}
	changes := []float64{u.Step * u.change(ends[0])[0], u.Step * u.change(ends[1])[0]}
	p.Y = chart.Linear("mean change", changes, []float64{0}).Padded()
	field := chart.Vectors{Style: fieldKey.Line, Length: vg.Length(14)}
	for i := range arrows {
		if w := along(p.X, i, arrows); u.change(w)[0] != 0 {
			field.Ends = append(field.Ends, chart.Box{X0: w, X1: w + math.Copysign(u.reach(), u.change(w)[0])})
		}
	}
	line := chart.Key{Label: "mean change", Line: meanPathKey.Line}
	p.Add(field, chart.Line{X: ends, Y: changes, Style: line.Line})
	if rest != nil {
		rest = []float64{rest[0], 0}
	}
	return p, append([]chart.Key{fieldKey, line}, markEnds(p, []float64{start, 0}, rest)...)
}

// along returns the middle of the i-th of n equal parts of a linear axis.
func along(a chart.Axis, i, n int) float64 { return a.Min + (a.Max-a.Min)*(float64(i)+0.5)/float64(n) }

func markEnds(p *chart.Panel, start, rest []float64) []chart.Key {
	p.Add(chart.Points{X: start[:1], Y: start[1:], Style: startKey.Glyph})
	if rest == nil {
		return []chart.Key{startKey}
	}
	p.Add(chart.Points{X: rest[:1], Y: rest[1:], Style: restKey.Glyph})
	return []chart.Key{startKey, restKey}
}
