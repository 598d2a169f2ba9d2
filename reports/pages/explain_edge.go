package pages

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

func (x explanation) edge() reports.Document {
	if !x.hasMatrix() {
		return nil
	}
	document := reports.Document{reports.Heading("The edge"), x.stretches()}
	var list reports.List
	for _, e := range x.Edges {
		list = append(list, describeEdge(e)...)
	}
	if list != nil {
		document = append(document, list)
	}
	if text := x.stepLimits(); text != "" {
		document = append(document, reports.Paragraph(text))
	}
	return document
}

func (x explanation) stretches() reports.Table {
	t := reports.Table{Caption: "One setting changes at a time."}
	if x.SmallStep != "" {
		t.Caption += " Stable means stable at this α."
	} else if study.HasStep(x.cell) {
		t.Caption += " Stable means stable at a small enough step."
	}
	if !x.style.ForReading() {
		t.Header = []string{"setting", "from", "to", "stability"}
		for _, e := range x.Edges {
			for _, s := range e.Stretches {
				t.Rows = append(t.Rows, []reports.Cell{reports.Text(e.Setting), reports.Num(s.From), reports.Num(s.To), reports.Text(string(s.Stability))})
			}
		}
		return t
	}
	t.Header = []string{"setting", "now", "stable", "unstable"}
	for _, e := range x.Edges {
		now := "unset"
		if value, used := x.Settings[e.Setting].(float64); used {
			now = notation.Digits(value, 6)
		}
		if e.Skipped == "" {
			t.Rows = append(t.Rows, texts(e.Setting, now, ranges(e, theory.Stable), ranges(e, theory.Unstable)))
		}
	}
	return t
}

// ranges lists the stretches of one kind.
func ranges(e explain.Edge, kind theory.Stability) string {
	var list []string
	for i, s := range e.Stretches {
		from, to := notation.Digits(s.From, 6), notation.Digits(s.To, 6)
		if from == to && s.From != s.To {
			from, to = notation.Digits(s.From, 12), notation.Digits(s.To, 12)
		}
		switch last := e.Stretches[len(e.Stretches)-1]; {
		case s.Stability != kind:
		case from == to:
			list = append(list, from)
		case i == len(e.Stretches)-2 && last.From == last.To && last.To == s.To:
			list = append(list, from+" to below "+to)
		default:
			list = append(list, from+" to "+to)
		}
	}
	if list == nil {
		return "none found"
	}
	return strings.Join(list, ", ")
}

func describeEdge(e explain.Edge) (items []string) {
	const fewIntervals, atPole = 32, "The fixed point has a pole there: its error grows without bound."
	if e.Skipped != "" {
		return []string{e.Setting + " is not scanned: " + e.Skipped + "."}
	}
	for _, c := range e.Crossings {
		text := fmt.Sprintf("At %s = %s it becomes %s", e.Setting, withFraction(c.Value, 9), c.Becomes)
		text += map[explain.Mechanism]string{
			explain.RealEigenvalue: ", as an eigenvalue passes through zero",
			explain.ComplexPair:    ", as a complex pair changes side",
			explain.PolicyChange:   ", as another policy becomes optimal",
		}[c.By] + "."
		if slices.Contains(e.Poles, c.Value) {
			text += " " + atPole
		}
		if len(c.Behavior) > 1 && len(c.Behavior) <= 4 {
			var shares []string
			for _, action := range slices.Sorted(maps.Keys(c.Behavior)) {
				shares = append(shares, fmt.Sprintf("b(%s) = %s", action, withFraction(c.Behavior[action], 9)))
			}
			text += " There " + strings.Join(shares, ", ") + "."
		}
		items = append(items, text)
	}
	for _, pole := range e.Poles {
		if !slices.ContainsFunc(e.Crossings, func(c explain.Crossing) bool { return c.Value == pole }) {
			items = append(items, fmt.Sprintf("At %s = %s stability does not change. %s", e.Setting, withFraction(pole, 9), atPole))
		}
	}
	for _, s := range e.Stretches {
		if s.Stability == theory.Undefined && s.From < s.To {
			items = append(items, fmt.Sprintf("With %s from %s to %s there is no mean update: %s.", e.Setting, notation.Digits(s.From, 6), notation.Digits(s.To, 6), e.Undefined))
		}
	}
	if e.Intervals < fewIntervals {
		items = append(items, fmt.Sprintf("%s was tried in only %d intervals, so a narrow range could be missed.", e.Setting, e.Intervals))
	}
	return items
}

// withFraction writes a threshold, with the simple fraction that it equals to 11 places, if any.
func withFraction(x float64, digits int) string {
	text := notation.Digits(x, digits)
	for q := 2.0; q <= 1000 && text != notation.Digits(x, 4); q++ {
		if p := math.Round(x * q); p > 0 && math.Abs(p/q-x) < 1e-11*min(x, 1) {
			return fmt.Sprintf("%s (%.0f/%.0f)", text, p, q)
		}
	}
	return text
}

func (x explanation) stepLimits() string {
	alpha, stepped := x.alpha()
	switch t := x.Theory; {
	case !stepped:
		return ""
	case x.SmallStep != "":
		return "M itself depends on α here, so there is no one largest step: try others with --set alpha=VALUE."
	case t.Verdict == result.Unstable:
		return "No step size is stable."
	case !t.MaxAlpha.Finite():
		return ""
	case x.Settings["updates"] == "expected":
		return fmt.Sprintf("Expected updates are stable for α below %s. Here α = %v.", notation.Digits(float64(t.MaxAlpha), 4), alpha)
	case !t.MaxAlphaMeanSquare.Finite():
		return fmt.Sprintf("The mean is stable for α below %s. Samples may need far less, but the mean-square limit is found only "+
			"for a rule without memory that learns at most %d numbers. Here α = %v.", notation.Digits(float64(t.MaxAlpha), 4), theory.MaxMeanSquareSize, alpha)
	default:
		return fmt.Sprintf("The mean is stable for α below %s. With independent samples, the weights' variance stays bounded for α below %s "+
			"(stability in mean square). Here α = %v.", notation.Digits(float64(t.MaxAlpha), 4), notation.Digits(float64(t.MaxAlphaMeanSquare), 4), alpha)
	}
}
