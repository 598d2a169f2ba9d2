package pages

import (
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// shortForm is for a beginner: it fits a screen, and explains each word before it uses it.
func (x explanation) shortForm() reports.Document {
	return slices.Concat(
		reports.Document{reports.Heading(x.Env + ": " + study.CellName(x.cell)), reports.Paragraph(notation.Sentences(x.verdict(), x.varianceWarning()))},
		reports.Document{reports.Paragraph(x.introduction()), x.estimates()},
		x.workedUpdate(),
		x.meanUpdate(),
		reports.Document{reports.Paragraph(notation.Sentences(x.changes(), x.stableMethods(), x.shortCures(), "--details gives everything."))},
	)
}

func (x explanation) introduction() string {
	value, policy := "V(s) is the sum of the rewards r that follow state s", "the target policy π"
	if x.control() {
		value, policy = "Q(s, a) is the sum of the rewards r that follow action a in state s", "a policy π that prefers the highest Q"
	}
	text := fmt.Sprintf("The value %s, discounted by γ = %s a step, if %s acts.", value, notation.Setting(study.Number(x.cell, "gamma"), 6), policy)
	switch {
	case !x.cell.Approximation:
		text += " Its estimates are the entries of a table."
	case x.isLinear():
		text += " Its estimates are linear in " + notation.Plural(x.Weights, "weight") + " w."
	default:
		text += " Its estimates are nonlinear in " + notation.Plural(x.Weights, "weight") + " w."
	}
	switch dataset := x.Settings["dataset"].(type) {
	case string:
		return text + " The data are the rows of a log, and the behavior b is the share of each action in them."
	case float64:
		return text + " The data are " + notation.Plural(int(dataset), "transition") + ", and the behavior b is the share of each action in them. " +
			"Each seed draws its own, and this is about the least stable of " + notation.Count(max(x.Theory.FlowRuns, 1)) + "."
	}
	if x.cell.OffPolicy {
		return text + " The data are off-policy: they come from another policy, the behavior b."
	}
	return text + " The data are on-policy: they come from π itself."
}

func (x explanation) isLinear() bool {
	return slices.ContainsFunc(x.Points, func(p explain.Point) bool { return len(p.Features) > 0 })
}

// estimates lists the first few values, fewer if M needs the room.
func (x explanation) estimates() reports.Table {
	shown := 7
	if x.showsMatrix() && len(x.Matrix) > 1 {
		shown -= len(x.Matrix) - 1
	}
	withFormula := x.cell.Approximation && x.isLinear()
	t := reports.Table{Header: []string{"value", "estimate", "at the start", "true", "share of updates"}}
	if len(x.Points) > shown {
		t.Header[0] = fmt.Sprintf("%d of %s", shown, notation.Plural(len(x.Points), "value"))
	}
	for _, p := range x.Points[:min(shown, len(x.Points))] {
		row := append(texts(pointName(p), x.formula(p.Features)), x.value(p.Start), x.value(p.True), reports.Num(p.Visits))
		if !withFormula {
			row = slices.Delete(row, 1, 2)
		}
		t.Rows = append(t.Rows, row)
	}
	if !withFormula {
		t.Header = slices.Delete(t.Header, 1, 2)
	}
	return t
}

// glosses say in a few words what the settings on the edge are.
var glosses = map[string]string{
	"gamma": "the discount", "lambda": "the share of later rewards", "off_policy_mix": "the share of off-policy data",
}

// changes says which values of the main settings, or of the environment's or the method's own, would turn the verdict round.
func (x explanation) changes() string {
	opening, other := "It turns unstable with ", theory.Unstable
	if x.Theory.Verdict == result.Unstable {
		opening, other = "It turns stable with ", theory.Stable
	}
	var changes []string
	for _, e := range x.Edges {
		name, glossed := glosses[e.Setting]
		if !glossed && !strings.Contains(e.Setting, ".") {
			continue
		}
		if i := slices.IndexFunc(e.Stretches, func(s theory.Stretch) bool { return s.Stability == other && s.From < s.To }); i >= 0 && len(e.Crossings) > 0 {
			changes = append(changes, notation.Sentences(name, e.Setting, interval(e, e.Stretches[i])))
		}
	}
	if changes == nil {
		return x.shortStepLimit()
	}
	return notation.Sentences(x.shortStepLimit(), opening+strings.Join(changes, ", or ")+".")
}

// interval words a stretch, leaving out an end that is the setting's own.
func interval(e explain.Edge, s theory.Stretch) string {
	switch {
	case s.From == e.Stretches[0].From:
		return "below " + withFraction(s.To, 6)
	case s.To == 1 && s.To == e.Stretches[len(e.Stretches)-1].To:
		return "above " + withFraction(s.From, 6)
	}
	return "between " + withFraction(s.From, 6) + " and " + withFraction(s.To, 6)
}

func (x explanation) shortStepLimit() string {
	t := x.Theory
	if t.Verdict == result.Unstable || !study.Exceeds(t.MaxAlpha, 0) {
		return ""
	}
	text := "The average is stable for α below " + digits4(t.MaxAlpha)
	if t.MaxAlphaMeanSquare.Finite() && !study.Expected(x.cell) {
		text += ", and the scatter of independent samples stays bounded below " + digits4(t.MaxAlphaMeanSquare)
	}
	return text + "."
}

func (x explanation) stableMethods() string {
	var names []string
	for _, m := range x.Methods {
		if m.Theory.Verdict == result.Stable && !m.InfiniteVariance {
			names = append(names, m.Name)
		}
	}
	if x.Theory.Verdict != result.Unstable || names == nil {
		return ""
	}
	return "Methods that are stable here include " + notation.List(names) + "."
}

// digits4 writes a number of a worked example.
func digits4[T ~float64](x T) string { return notation.Digits(float64(x), 4) }
