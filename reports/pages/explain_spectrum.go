package pages

import (
	"cmp"
	"fmt"
	"math"
	"math/cmplx"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

func (x explanation) update() reports.Document {
	document := reports.Document{reports.Heading("The update")}
	if equation := study.Equation(x.cell, x.Equation); equation != "" {
		document = append(document, reports.Code(equation))
	}
	if !x.hasMatrix() {
		return document
	}
	stepped, period := study.HasStep(x.cell), int(study.Number(x.cell, "target_period"))
	text := "Averaged over d and over what follows each state, a step is w ← w + α (g − M w), for a matrix M and a vector g. " +
		"Along an eigenvector of M with eigenvalue m, it multiplies the distance from the fixed point by 1 − α m."
	switch {
	case x.Direct:
		text = "With enough data the method solves M w = g, where w ← w + α (g − M w) would be the mean of the steps that it saves. " +
			"The signs of M's eigenvalues do not matter to it."
	case !stepped:
		text = "With enough data a fit is w ← w + g − M w, for a matrix M and a vector g. Along an eigenvector of M with " +
			"eigenvalue m, it multiplies the distance from the fixed point by 1 − m. So |1 − m| above 1 means growth."
	case period > 1:
		text = fmt.Sprintf("On average, the %s steps from one copy to the next make w ← w + %[1]s α (g − M w), for a matrix M and a vector g that "+
			"depend on α. Along an eigenvector of M with eigenvalue m, they multiply the distance from the fixed point by 1 − %[1]s α m.", notation.Count(period))
	case x.SmallStep != "":
		text += " M itself depends on α."
	default:
		text += " So a negative real part means growth at every α."
	}
	if len(x.Theory.Eigenvalues) > x.Weights {
		text += " Here w stands for the weights followed by the other numbers that the rule learns."
	}
	if x.Theory.Derived {
		text += " M was derived by feeding the rule every transition."
	}
	document = append(document, reports.Paragraph(text))
	if x.showsMatrix() {
		document = append(document, x.matrixBlock())
	}
	return document
}

func (x explanation) spectrum() reports.Document {
	if !x.hasMatrix() {
		return nil
	}
	document := reports.Document{reports.Heading("The spectrum"), x.cut(x.eigenvalues())}
	if x.Runaway == nil {
		return document
	}
	w := x.Runaway.Direction[:x.Weights]
	text := "The weights run away along " + x.vector(w)
	if !x.control() || !x.Greedy[0].Lasts {
		text += ", or its opposite"
	}
	if x.Runaway.Turn.Finite() {
		text = "The weights spiral outwards through " + x.vector(w) + ", once round in " + stepCount(x.Runaway.Turn)
	}
	if x.Theory.GrowthRate > 0 {
		text += ". In the long run the error grows e-fold every " + stepCount(1/x.Theory.GrowthRate)
	}
	document = append(document, reports.Paragraph(text+"."))
	if why := x.imbalance(); why != "" {
		document = append(document, reports.Paragraph(why))
	}
	return append(document, x.cut(x.pointTable(
		"How the estimates move in that direction", []string{"change", "share of updates d", "weight in one-step targets"},
		func(p explain.Point) []reports.Cell {
			return []reports.Cell{reports.Fixed(float64(p.Runaway), 3), reports.Num(p.Visits), reports.Num(p.Targets)}
		})))
}

// imbalance names the estimate whose weight in the targets most exceeds its share of the updates.
// One-step TD can grow along values v only if Σ (targets − d) v² > 0; for other rules it proves nothing.
func (x explanation) imbalance() string {
	excess := func(p explain.Point) float64 { return (p.Targets - p.Visits) * float64(p.Runaway*p.Runaway) }
	p := slices.MaxFunc(x.Points, func(a, b explain.Point) int { return cmp.Compare(excess(a), excess(b)) })
	if excess(p) <= 0 || !x.cell.OffPolicy || !study.OneStepTD(x.cell) {
		return ""
	}
	name := "state " + p.State
	if x.control() {
		name = p.Action + " in " + name
	}
	return fmt.Sprintf("The estimate for %s has a weight of %s in the bootstrapped targets, but gets only %s of the updates. "+
		"Other estimates chase it, and through shared weights move it on faster than it is corrected. "+
		"On-policy, no weight in the targets exceeds the share of updates.", name, notation.Number(p.Targets), notation.Number(p.Visits))
}

// eigenvalues gives equal ones, and the two of a complex pair, one row for reading.
func (x explanation) eigenvalues() reports.Table {
	t := reports.Table{Caption: "Eigenvalues of M", Header: []string{"real part", "imaginary part"}}
	if !x.style.ForReading() {
		for _, m := range x.Theory.Eigenvalues {
			t.Rows = append(t.Rows, []reports.Cell{reports.Num(float64(m.Re)), reports.Num(float64(m.Im))})
		}
		return t
	}
	t.Header = []string{"eigenvalue", "count", "along it, the error"}
	rows, counts := map[string]int{}, map[string]int{}
	for _, value := range x.Theory.Eigenvalues {
		m := eigenvalue(value)
		text := complexText(m, 6)
		counts[text]++
		if counts[text] == 1 {
			rows[text], t.Rows = len(t.Rows), append(t.Rows, []reports.Cell{reports.Text(text), {}, x.fate(m)})
		}
		t.Rows[rows[text]][1] = reports.Int(counts[text])
	}
	return t
}

// eigenvalue drops an imaginary part that is only rounding.
func eigenvalue(e result.Eigenvalue) complex128 {
	m := complex(float64(e.Re), float64(e.Im))
	if math.Abs(imag(m)) <= 1e-7*cmplx.Abs(m) {
		return complex(real(m), 0)
	}
	return m
}

// complexText writes m together with its conjugate.
func complexText(m complex128, digits int) string {
	if imag(m) == 0 {
		return notation.Digits(real(m), digits)
	}
	return notation.Digits(real(m), digits) + " ± " + notation.Digits(math.Abs(imag(m)), digits) + "i"
}

// fate says what happens along an eigenvector.
func (x explanation) fate(m complex128) reports.Cell {
	turning := ""
	if imag(m) != 0 {
		turning = ", as it turns"
	}
	switch {
	case m == 0 && x.Theory.FixedPoint == nil:
		return reports.Text("stays, or drifts")
	case m == 0:
		return reports.Text("stays")
	case x.Direct:
		return reports.Text("is solved away")
	case real(m) < 0:
		return reports.Mark("GROWS"+turning, false)
	case study.Grows(x.cell, m):
		return reports.Mark("GROWS, as each update overshoots", false)
	}
	return reports.Text("shrinks" + turning)
}

// vector writes a short vector whole, and of a long one the largest entries.
func (x explanation) vector(w []float64) string {
	const whole, largest = 16, 6
	order, size := make([]int, len(w)), 0.0
	for i := range w {
		order[i], size = i, max(size, math.Abs(w[i]))
	}
	var entries []string
	for _, v := range w {
		if math.Abs(v) < 1e-10*size {
			v = 0
		}
		entries = append(entries, notation.Number(v))
	}
	if len(w) <= whole {
		return "(" + strings.Join(entries, ", ") + ")"
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(math.Abs(w[b]), math.Abs(w[a])) })
	var named []string
	for _, i := range order[:largest] {
		named = append(named, x.weightName(i)+" = "+entries[i])
	}
	return "a vector whose largest entries are " + strings.Join(named, ", ")
}
