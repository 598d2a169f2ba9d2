package pages

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
)

// workedUpdate goes through one update from the initial weights, with the problem's own numbers.
func (x explanation) workedUpdate() reports.Document {
	if !study.HasStep(x.cell) {
		return x.workedFit()
	}
	stepSize := "the step size α = " + notation.Setting(study.Number(x.cell, "alpha"), 6)
	e := x.Example
	if e == nil {
		return reports.Document{reports.Paragraph("Each update moves the estimates in proportion to " + stepSize + ".")}
	}
	from, to := x.Points[e.From], x.Points[e.To]
	text := fmt.Sprintf("Take one update, with %s: in state %s, ", stepSize, from.State)
	var lines []string
	switch now := operand(from.Start); {
	case !x.cell.Bootstrapping:
		text += "say that the discounted rewards up to the end, the return G, add up to the true value."
		lines = append(lines, fmt.Sprintf("error  δ = G − %s = %s − %s = %s", pointName(from), digits4(e.Reward), now, digits4(e.Delta)))
	case e.Discount == 0:
		text += fmt.Sprintf("action %s pays %s, and no later value counts.", e.Action, digits4(e.Reward))
		lines = append(lines, fmt.Sprintf("error  δ = r − %s = %s − %s = %s", pointName(from), digits4(e.Reward), now, digits4(e.Delta)))
	default:
		text += fmt.Sprintf("action %s pays %s and leads to state %s. The learner bootstraps: it takes the estimate there for the rewards to come.", e.Action, digits4(e.Reward), to.State)
		lines = append(lines, fmt.Sprintf("error  δ = r + γ %s − %s = %s + %s × %s − %s = %s",
			pointName(to), pointName(from), digits4(e.Reward), digits4(e.Discount), operand(to.Start), now, digits4(e.Delta)))
	}
	if e.Ratio != 1 {
		lines = append(lines, fmt.Sprintf("ratio  ρ = π(%s) / b(%[1]s) = %s / %s = %s, which makes up for b's choice", e.Action, digits4(e.Target), digits4(e.Behavior), digits4(e.Ratio)))
	}
	if study.SemiGradient(x.cell) {
		lines = append(lines, x.weightSteps(e)...)
		lines = append(lines, x.effect(e))
	} else if x.hasMatrix() && !x.control() && !study.HasTarget(x.cell) {
		lines = append(lines, x.meanStep())
	}
	return reports.Document{reports.Paragraph(text), reports.Code("  " + strings.Join(lines, "\n  "))}
}

// weightSteps writes w ← w + α ρ δ x for the first weights that the example's estimate uses.
func (x explanation) weightSteps(e *explain.Example) (lines []string) {
	const shown = 2
	alpha, features := digits4(study.Number(x.cell, "alpha")), x.Points[e.From].Features
	symbols, numbers := "α δ", alpha+" × "+operand(e.Delta)
	if e.Ratio != 1 {
		symbols, numbers = "α ρ δ", alpha+" × "+digits4(e.Ratio)+" × "+operand(e.Delta)
	}
	if !x.isLinear() {
		return []string{"step   w ← w + " + symbols + " × (the gradient of " + pointName(x.Points[e.From]) + " with respect to w)"}
	}
	for _, f := range features[:min(len(features), shown)] {
		factor, before := "", x.Initial[f.Weight]
		if f.Value != 1 {
			factor = " × " + operand(f.Value)
		}
		lines = append(lines, fmt.Sprintf("step   %s ← %[1]s + %s = %s + %s = %s",
			x.weightName(f.Weight), symbols+factor, digits4(before), numbers+factor, apart(float64(e.Weights[f.Weight]), before)))
	}
	if more := len(features) - shown; more > 0 {
		lines[shown-1] += ", and " + notation.Count(more) + " more"
	}
	return lines
}

// effect says what the step did to the estimate, and to the one in its target.
func (x explanation) effect(e *explain.Example) string {
	from, to := x.Points[e.From], x.Points[e.To]
	text := "so     " + pointName(from) + ": " + movement(from.Start, e.FromAfter)
	if e.To != e.From && e.ToAfter != to.Start {
		text += ", but the " + pointName(to) + " that it chases moves too: " + movement(to.Start, e.ToAfter)
	}
	return text
}

// meanStep applies the mean update once, for a rule whose step is not α ρ δ x.
func (x explanation) meanStep() string {
	moved := make([]float64, x.Weights)
	for i := range moved {
		moved[i] = study.MeanStep(x.cell) * (float64(x.Vector[i]) - floats.Dot(result.Floats(x.Matrix[i]), x.Initial))
	}
	most := floats.MaxIdx(moved)
	if least := floats.MinIdx(moved); -moved[least] > moved[most] {
		most = least
	}
	before := result.Number(x.Initial[most])
	return fmt.Sprintf("step   by the rule of %s; on average over all such updates, %s: %s", x.Rule, x.weightName(most), movement(before, before+result.Number(moved[most])))
}

// workedFit goes through one round of a method that takes no steps.
func (x explanation) workedFit() reports.Document {
	if len(x.Backups) == 0 || x.Direct {
		return nil
	}
	start := make([]float64, len(x.Points))
	for i, p := range x.Points {
		start[i] = float64(p.Start)
	}
	return reports.Document{
		reports.Paragraph("Take one fit. Each estimate's target is the expected reward plus γ times the next estimate, which is bootstrapping. " +
			"The weights are then chosen to come nearest to the targets, by least squares."),
		reports.Code("  estimates  " + x.vector(start) + "\n  targets    " + x.vector(result.Floats(x.Backups[0])) + "\n  their fit  " + x.vector(result.Floats(x.Projections[0]))),
	}
}

// operand brackets a negative number.
func operand[T ~float64](x T) string {
	if x < 0 {
		return "(" + digits4(x) + ")"
	}
	return digits4(x)
}

func movement(before, after result.Number) string {
	return digits4(before) + " → " + apart(float64(after), float64(before))
}

// apart writes x with the digits that show its difference from another number to two figures.
func apart(x, other float64) string {
	digits := 4
	if x != other && x != 0 {
		digits = min(max(digits, 2+int(math.Ceil(math.Log10(math.Abs(x/(x-other)))))), 12)
	}
	return notation.Digits(x, digits)
}
