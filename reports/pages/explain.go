package pages

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

// Explain says why a cell diverges or does not, and where the edge is.
func Explain(e *explain.Explanation, style reports.Style) Page {
	x := explanation{e, rowOf(e.Settings, e.Rule), style}
	data := *e
	data.Notes = reports.Worded(e.Notes)
	page := Page{Data: &data, Notes: reports.Words(e.Notes), Figures: x.figures}
	if style.Short {
		page.Document = x.shortForm()
	} else {
		page.Document = slices.Concat(x.opening(), x.problem(), x.update(), x.network(), x.spectrum(), x.fixedPoint(), x.edge(), x.methods())
	}
	return page
}

// An explanation makes the sections of the page. For reading, long tables are cut short.
type explanation struct {
	*explain.Explanation
	cell  *result.Row
	style reports.Style
}

// shownRows is how many rows a table of an explanation shows for reading.
const shownRows = 16

// cut shortens a table for reading, and says so in its caption.
func (x explanation) cut(t reports.Table) reports.Table {
	if x.style.ForReading() && len(t.Rows) > shownRows {
		t.Caption += fmt.Sprintf(" (the first %d of %s; --format csv has all)", shownRows, notation.Plural(len(t.Rows), "row"))
		t.Rows = t.Rows[:shownRows]
	}
	return t
}

// hasMatrix reports whether the mean update is linear, and small enough to have a spectrum.
func (x explanation) hasMatrix() bool { return len(x.Theory.Eigenvalues) > 0 }

func (x explanation) control() bool { return study.IsControl(x.cell) }

func pointName(p explain.Point) string { return valueName(p.State, p.Action) }

// weightName names a weight, which in a table is the value itself.
func (x explanation) weightName(i int) string {
	if !x.cell.Approximation && i < len(x.Points) {
		return pointName(x.Points[i])
	}
	return fmt.Sprint("w", i+1)
}

func (x explanation) alpha() (alpha float64, used bool) {
	alpha, used = x.Settings["alpha"].(float64)
	return alpha, used
}

// value shows a value or an error, in which what is below rounding counts as zero.
func (x explanation) value(v result.Number) reports.Cell {
	if x.style.ForReading() {
		return reports.Num(x.rounded(v))
	}
	return reports.Num(float64(v))
}

func (x explanation) rounded(v result.Number) float64 {
	if math.Abs(float64(v)) < 1e-10*float64(x.Scale) {
		return 0
	}
	return float64(v)
}

func (x explanation) opening() reports.Document {
	text := x.verdict()
	if t := x.Theory; t.RunawayRuns > 0 {
		preposition, noun := "From", "start"
		if _, drawn := x.Settings["dataset"].(float64); drawn {
			preposition, noun = "On", "dataset"
		}
		text += fmt.Sprintf(" %s %d of %s, the values pass a million times the problem's scale, typically once α × steps reaches %s.",
			preposition, t.RunawayRuns, notation.Plural(t.FlowRuns, noun), notation.Number(float64(t.RunawayTime)))
	}
	return reports.Document{reports.Heading(cellTitle(x.Env, x.cell)), reports.Paragraph(notation.Sentences(text, x.varianceWarning()))}
}

func (x explanation) varianceWarning() string {
	if !x.InfiniteVariance {
		return ""
	}
	return "Its samples have infinite variance, so single runs need not follow the average."
}

// verdict uses no word that needs explaining, since it opens the page.
func (x explanation) verdict() string {
	const butNotSmall = " Much smaller steps are unstable."
	stepped := study.HasStep(x.cell)
	switch t := x.Theory; {
	case t.Verdict == result.Unknown:
		return "There is no prediction: " + t.Reason + `. "` + x.style.Command("run") + `" can still measure what happens.`
	case x.Direct && t.Verdict == result.Unstable:
		return "Unstable: the method solves equations that have no solution."
	case x.Direct:
		return "Stable: the method solves for its answer directly, so it has no steps that could run away."
	case t.Verdict == result.Unstable && !stepped && t.GrowthRate > 0:
		return "Unstable: fitting the estimates again and again magnifies their error."
	case t.Verdict == result.Unstable && !stepped:
		return "Unstable: each fit moves the estimates on, and they never come to rest."
	case t.Verdict == result.Unstable:
		return "Unstable: on average the learning runs away, and smaller steps only delay that."
	case t.Verdict == result.StepTooLarge && x.SmallStep == result.Unstable:
		return "Unstable at this step size, but stable at some smaller ones." + butNotSmall
	case t.Verdict == result.StepTooLarge && t.MaxAlpha == 0:
		return "Exactly on the edge: in the limit of a small step the estimates circle, and any real step spirals slowly outward."
	case t.Verdict == result.StepTooLarge:
		return "Stable at a small enough step, but not at this one."
	case !x.hasMatrix():
		return "Stable: with small steps, the learning does not on average run away."
	case t.FixedPoint == nil && x.control():
		return "Stable: on average the estimates stay bounded, though they do not rest under any one policy."
	case t.FixedPoint == nil:
		return "Stable: on average nothing makes the estimates grow, but rounding hides where they come to rest."
	case !t.MinEigenvalue.Finite():
		return "Stable: on average the estimates do not move at all."
	case x.SmallStep == result.Unstable:
		return "Stable at this step size: on average the learning comes to rest." + butNotSmall
	}
	return "Stable: on average the learning comes to rest."
}

func stepCount(steps result.Number) string { return notation.Number(float64(steps)) + " steps" }

// some lists the first few names, and counts the others.
func some(names []string, few int) string {
	if len(names) > few+1 {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:few], ", "), notation.Count(len(names)-few))
	}
	return strings.Join(names, ", ")
}
