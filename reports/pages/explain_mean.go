package pages

import (
	"fmt"
	"math"
	"math/cmplx"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// largestShownMatrix is the most rows of M that the short form prints.
const largestShownMatrix = 3

func (x explanation) showsMatrix() bool { return x.hasMatrix() && len(x.Matrix) <= largestShownMatrix }

// meanUpdate introduces M and g, and says what they do to an error.
func (x explanation) meanUpdate() reports.Document {
	if !x.hasMatrix() {
		return x.followedFlow()
	}
	learned, step := "w", "α "
	if !x.cell.Approximation {
		learned = "the table w"
	}
	if len(x.Matrix) > x.Weights {
		learned = "w (the weights, then all else that the rule learns)"
	}
	text := "On average, an update changes " + learned
	switch period := int(study.Number(x.cell, "target_period")); {
	case x.Direct:
		text, step = "The method solves for the point at which the average TD update rests. That update changes "+learned, ""
	case !study.HasStep(x.cell):
		text, step = "On average, a fit changes "+learned, ""
	case period > 1:
		text, step = "On average, the "+notation.Count(period)+" updates between copies to the target network change "+learned, notation.Count(period)+" α "
	}
	if x.control() {
		text = "Hold π at the policy with which learning ends. " + text
	}
	text += " by " + step + "(g − M w), "
	switch {
	case len(x.Matrix) == 1:
		text += fmt.Sprintf("where M = %s and g = %s.", x.entry(x.Matrix[0][0]), x.entry(x.Vector[0]))
	case x.showsMatrix():
		text += "for the matrix M and the vector g below."
	default:
		text += fmt.Sprintf("for a matrix M (%d × %[1]d) and a vector g.", len(x.Matrix))
	}
	d := reports.Document{reports.Paragraph(notation.Sentences(text, x.growth(step), x.restingPoint()))}
	if x.showsMatrix() && len(x.Matrix) > 1 {
		d = append(d, x.matrixBlock())
	}
	return d
}

// growth gives the factor by which the mean update multiplies an error along its worst eigenvector.
func (x explanation) growth(step string) string {
	var worst complex128
	factor := -1.0
	for _, e := range x.Theory.Eigenvalues {
		m := eigenvalue(e)
		if f := cmplx.Abs(1 - complex(study.MeanStep(x.cell), 0)*m); m != 0 && f > factor {
			worst, factor = m, f
		}
	}
	if x.Direct || factor < 0 {
		return ""
	}
	subject, factorOfM := "That", strings.ReplaceAll(step, " ", "")
	if !study.HasStep(x.cell) {
		subject = "So each fit"
	}
	digits := 4
	if factor != 1 { // enough to show that it is not 1
		digits = min(max(digits, 3-int(math.Floor(math.Log10(math.Abs(factor-1))))), 16)
	}
	if len(x.Matrix) == 1 {
		return fmt.Sprintf("%s multiplies the error, the distance from where w would rest, by |1−%sM| = %s.", subject, factorOfM, notation.Digits(factor, digits))
	}
	return fmt.Sprintf("In the worst direction M acts as the number m = %s, an eigenvalue. %s multiplies the error there, "+
		"the distance from where w would rest, by |1−%sm| = %s.",
		complexText(worst, 4), subject, factorOfM, notation.Digits(factor, digits))
}

func (x explanation) restingPoint() string {
	switch t := x.Theory; {
	case t.FixedPoint == nil && t.Verdict == result.Unstable && !x.control():
		return "No w makes that change zero."
	case t.FixedPoint != nil && t.Verdict == result.Stable:
		return "At rest, the estimates are off by " + notation.Number(x.rounded(t.FixedPointError)) + " (root mean square)."
	}
	return ""
}

// entry writes an entry of M or g. What is only rounding beside the squared features counts as zero.
func (x explanation) entry(m result.Number) string {
	largest := 0.0
	for _, p := range x.Points {
		for _, f := range p.Features {
			largest = max(largest, p.Visits*f.Value*f.Value)
		}
	}
	if study.HasStep(x.cell) && math.Abs(float64(m)) < 1e-14*largest {
		return "0"
	}
	return digits4(m)
}

// matrixBlock sets M beside g.
func (x explanation) matrixBlock() reports.Code {
	var lines []string
	for i, row := range x.Matrix {
		left, right := "   ", "   "
		if i == 0 {
			left, right = "M =", "g ="
		}
		line := "  " + left + " ["
		for _, m := range row {
			line += fmt.Sprintf(" %10s", x.entry(m))
		}
		lines = append(lines, line+fmt.Sprintf(" ]    %s [ %10s ]", right, x.entry(x.Vector[i])))
	}
	return reports.Code(strings.Join(lines, "\n"))
}
