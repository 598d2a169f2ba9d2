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

func (x explanation) problem() reports.Document {
	text := fmt.Sprintf("There are %s and %s. ", notation.Plural(len(x.States), "state"), notation.Plural(x.Weights, "weight"))
	switch {
	case x.control():
		text += "The learner estimates action values under the target policy π, from actions that the behavior b chooses. " +
			"An action's own value needs no ratio ρ = π/b: that can apply only to the actions after it."
	case x.cell.OffPolicy:
		text += "The learner estimates the values of the target policy π, from actions that the behavior b chooses. " +
			"The ratio ρ = π/b can correct for the choice of action, but not for how often each state is updated."
	default:
		text += "The learner estimates the values of the policy that it follows, so each state is updated as often as that policy visits it."
	}
	if x.Independent {
		text += " Each step's state is drawn afresh from d, and not from where the last step led."
	}
	document := reports.Document{reports.Heading("The problem"), reports.Paragraph(text)}
	if x.control() {
		document = append(document, reports.Paragraph("Control has one mean update for each greedy policy. The rest of this page is for the first of these:"), x.greedyPolicies())
	}
	return append(document, x.cut(x.policies()), x.cut(x.features()), reports.Paragraph(x.coverage()))
}

func (x explanation) greedyPolicies() (list reports.List) {
	for _, g := range x.Greedy {
		var roles []string
		if g.Final {
			roles = append(roles, "greedy where the mean flow ends")
		}
		if g.Optimal {
			roles = append(roles, "the best")
		}
		if g.Initial {
			roles = append(roles, "greedy under the initial weights")
		}
		text := "the policy that is " + notation.List(roles)
		actions := some(g.Actions, 7)
		if len(slices.Compact(slices.Clone(g.Actions))) == 1 {
			actions = "always " + g.Actions[0]
		}
		text += fmt.Sprintf(" (%s): %s", actions, g.Verdict)
		if g.Lasts {
			text += ", and it stays greedy as the weights run away"
		} else if g.Verdict == result.Unstable {
			text += ", but it may not stay greedy as the weights grow"
		}
		list = append(list, text)
	}
	return list
}

// policies gives states with the same policies one entry, for reading.
func (x explanation) policies() reports.Table {
	var groups [][]string
	var actions [][]explain.Action
	index := map[string]int{}
	for _, state := range x.States {
		key := fmt.Sprint(state.Actions)
		i, seen := index[key]
		if !seen || !x.style.ForReading() {
			i, index[key], groups, actions = len(groups), len(groups), append(groups, nil), append(actions, state.Actions)
		}
		groups[i] = append(groups[i], state.Name)
	}
	t := reports.Table{Caption: "Policies", Header: []string{"state", "action", "target π", "behavior b", "ratio ρ"}}
	for i, names := range groups {
		name := some(names, 4)
		if len(names) == len(x.States) && len(names) > 1 {
			name = "every state"
		}
		for _, a := range actions[i] {
			t.Rows = append(t.Rows, append(texts(name, a.Name), reports.Num(a.Target), reports.Num(a.Behavior), reports.Num(float64(a.Ratio))))
			if x.style.ForReading() {
				name = ""
			}
		}
	}
	return t
}

// pointTable makes a table with a row for each point.
func (x explanation) pointTable(caption string, header []string, row func(explain.Point) []reports.Cell) reports.Table {
	keys := []string{"state"}
	if x.control() {
		keys = append(keys, "action")
	}
	t := reports.Table{Caption: caption, Header: append(keys, header...)}
	for _, p := range x.Points {
		t.Rows = append(t.Rows, append(texts(p.State, p.Action)[:len(keys)], row(p)...))
	}
	return t
}

func (x explanation) features() reports.Table {
	linear := x.isLinear()
	header := []string{"share of updates d", "estimate at the start", "true value"}
	if linear {
		header = slices.Insert(header, 1, "estimate")
	}
	return x.pointTable("Visits and features", header, func(p explain.Point) []reports.Cell {
		row := []reports.Cell{reports.Num(p.Visits), x.value(p.Start), x.value(p.True)}
		if linear {
			row = slices.Insert(row, 1, reports.Text(x.formula(p.Features)))
		}
		return row
	})
}

// formula writes an estimate as in "2 w1 + w8".
func (x explanation) formula(features []explain.Feature) string {
	const shownTerms = 4
	text := ""
	for k, f := range features {
		if x.style.ForReading() && k == shownTerms-1 && len(features) > shownTerms {
			text += fmt.Sprintf(" + %d more", len(features)-k)
			break
		}
		sign, factor := " + ", fmt.Sprint(math.Abs(f.Value))+" "
		if x.style.ForReading() {
			factor = notation.Digits(math.Abs(f.Value), 4) + " "
		}
		if f.Value < 0 {
			sign = " − "
		}
		if factor == "1 " {
			factor = ""
		}
		text += sign + factor + x.weightName(f.Weight)
	}
	if rest, negative := strings.CutPrefix(text, " − "); negative {
		return "-" + rest
	} else if text == "" {
		return "0"
	}
	return strings.TrimPrefix(text, " + ")
}

// coverage sums up the tables, which may have been cut short.
func (x explanation) coverage() string {
	least, most, ratio, unvisited := math.Inf(1), 0.0, 0.0, 0
	for _, state := range x.States {
		if state.Visits == 0 {
			unvisited++
			continue
		}
		least, most = min(least, state.Visits), max(most, state.Visits)
		for _, a := range state.Actions {
			if a.Ratio.Finite() {
				ratio = max(ratio, float64(a.Ratio))
			}
		}
	}
	text := fmt.Sprintf("A state's share of the updates runs from %s to %s", notation.Number(least), notation.Number(most))
	if most-least < 1e-9*most {
		text = "Every state that is updated has the same share"
	}
	if unvisited > 0 {
		text += fmt.Sprintf(", with none for %s", notation.Plural(unvisited, "state"))
	}
	return text + fmt.Sprintf(". The largest ratio is %s.", notation.Number(ratio))
}
