package pages

import (
	"fmt"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// A tracedUpdate is the JSON form of a triad.TraceStep.
type tracedUpdate struct {
	Step    int             `json:"step"`
	State   string          `json:"state"`
	Action  string          `json:"action"`
	Reward  result.Number   `json:"reward"`
	Next    string          `json:"next"`
	Ratio   result.Number   `json:"ratio"`
	Delta   result.Number   `json:"delta"`
	Weights []result.Number `json:"weights"`
}

// Trace lists the first updates of one run.
func Trace(trace *triad.Trace, style reports.Style) Page {
	cell := rowOf(trace.Settings, trace.Rule)
	title := cellTitle(trace.Env, cell) + fmt.Sprintf(", seed %.0f", study.Number(cell, "seed"))
	if study.Expected(cell) {
		title = cellTitle(trace.Env, cell) + ", expected updates"
	}
	table := reports.Table{Caption: title, Header: []string{"step", "s", "a", "r", "s′", "ρ", "δ"}}
	updates, weights := []tracedUpdate{}, 0
	for _, step := range trace.Steps {
		weights = max(weights, len(step.Weights))
	}
	shown := weights
	if style.ForReading() {
		shown = min(weights, shownColumns)
	}
	for i := range shown {
		name := fmt.Sprint("w", i+1)
		if i < len(trace.Entries) {
			name = valueName(trace.Entries[i].State, trace.Entries[i].Action)
		}
		table.Header = append(table.Header, name)
	}
	for _, s := range trace.Steps {
		updates = append(updates, tracedUpdate{
			s.Step, s.State, s.Action, result.Number(s.Reward), s.Next,
			result.Number(s.Ratio), result.Number(s.Delta), result.Numbers(s.Weights),
		})
		row := []reports.Cell{
			reports.Int(s.Step), reports.Text(s.State), reports.Text(s.Action), reports.Num(s.Reward),
			reports.Text(s.Next), reports.Num(s.Ratio), reports.Fixed(s.Delta, 3),
		}
		for _, w := range s.Weights[:min(shown, len(s.Weights))] {
			row = append(row, reports.Fixed(w, 3))
		}
		table.Rows = append(table.Rows, row)
	}
	legend := "ρ is the importance ratio and δ the error before the update; the weights are those after it."
	legend = notation.Sentences(legend, TraceCaveats(cell))
	if shown < weights {
		legend += fmt.Sprintf(" These are the first %d of %s: --format csv has them all.", shown, notation.Plural(weights, "weight"))
	}
	return Page{Document: reports.Document{table, reports.Paragraph(legend)}, Data: map[string]any{"title": title, "steps": updates}}
}

// TraceCaveats says how to read the steps, where an update is more than one transition.
func TraceCaveats(cell *result.Row) string {
	var caveats []string
	switch n := study.Number(cell, "n"); {
	case study.Expected(cell):
		return "Each step is the mean of all updates, so it has no one transition."
	case study.Value(cell, "returns") == "rollout":
		caveats = append(caveats, "r is the return of a rollout of the target policy, which needs no ratio.")
	case !cell.Bootstrapping:
		caveats = append(caveats, "r is the whole return, with any ratios multiplied in.")
	case n > 1:
		caveats = append(caveats, fmt.Sprintf("r, ρ and δ span up to %.0f steps, of which a and s′ are the first.", n))
	}
	if study.Number(cell, "replay") > 0 {
		caveats = append(caveats, "The step shown joins the replay memory, and the update is of a batch drawn from that.")
	}
	if study.HasTarget(cell) || study.Value(cell, "double") == true {
		caveats = append(caveats, "δ is that of the present estimate; the rule takes its target from a second one.")
	}
	return notation.Sentences(caveats...)
}
