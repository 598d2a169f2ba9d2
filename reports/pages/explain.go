package pages

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

// Explain says why a cell diverges or does not, and where the edge is.
func Explain(e *explain.Explanation, style reports.Style) Page {
	x := explanation{e, style}
	return Page{Document: slices.Concat(x.opening(), x.problem(), x.update(), x.spectrum(), x.fixedPoint(), x.edge(), x.methods()), Data: e}
}

// An explanation makes the sections of the page. For reading, long tables are cut short.
type explanation struct {
	*explain.Explanation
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

func (x explanation) on(name string) bool { return x.Settings[name] == true }

func (x explanation) control() bool { return x.Greedy != nil }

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
	title := fmt.Sprintf("%s: %s, γ = %v", x.Env, cellName(x.Settings, x.Rule), x.Settings["gamma"])
	alpha, stepped := x.alpha()
	if stepped {
		title += fmt.Sprintf(", α = %v", alpha)
	}
	var text string
	switch t := x.Theory; {
	case t.Verdict == result.Unknown:
		text = "There is no prediction: " + t.Reason + `. "` + x.style.Command("run") + `" can still measure what happens.`
	case x.Direct:
		text = "Stable: the method solves for its fixed point, so it has no steps that could run away."
	case t.Verdict == result.Unstable && !stepped:
		text = fmt.Sprintf("Unstable: in the long run the error grows e-fold every %s.", stepCount(1/t.GrowthRate))
	case t.Verdict == result.Unstable:
		text = "Unstable: the mean update pushes the weights away, and a smaller step only delays that."
	case t.Verdict == result.StepTooLarge:
		text = "Stable at a small enough step, but not at this one."
	case t.FixedPoint == nil:
		text = "No eigenvalue makes the weights grow, but the mean update never comes to rest."
	default:
		text = "Stable: the mean update brings the weights to rest."
	}
	if x.control() && x.Theory.Verdict != result.Unknown {
		text += " That holds while the greedy policy below stays greedy."
	}
	if x.InfiniteVariance {
		text += " Its samples have infinite variance, so runs need not follow the mean."
	}
	return reports.Document{reports.Heading(title), reports.Paragraph(text)}
}

func stepCount(steps result.Number) string { return notation.Number(float64(steps)) + " steps" }

// some lists the first few names, and counts the others.
func some(names []string, few int) string {
	if len(names) > few+1 {
		return fmt.Sprintf("%s and %s more", strings.Join(names[:few], ", "), notation.Count(len(names)-few))
	}
	return strings.Join(names, ", ")
}
