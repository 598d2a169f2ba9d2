package reports

import (
	"fmt"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// comparisonBlocks tabulates the best setting of each method, and says how it was chosen.
func comparisonBlocks(c *study.Comparison, caption string) Document {
	lines := make([]study.Rows, len(c.Entries))
	for i, e := range c.Entries {
		lines[i] = e.Rows
	}
	keys := keyColumns(lines, c.Keys)
	score := "mean error"
	if !c.HasRuns {
		score = "final error"
	}
	t := newTable("best", caption+"; each method at its best setting", keys, "best setting", "verdict", score, "95% interval", "settings that diverged")
	var scored *study.Entry
	var atLimit []string
	for _, e := range c.Entries {
		t.Rows = append(t.Rows, cellsOf(e.Rows[0], keys, entryCells(c, e)...))
		if e.Best != nil {
			if scored == nil || e.Score.Runs > scored.Score.Runs {
				scored = &e
			}
			if c.AtLimit(e) {
				atLimit = append(atLimit, study.ListLabel(e.Best, c.Keys))
			}
		}
	}
	if scored == nil {
		return Document{t}
	}
	t.legend = howChosen(c, scored)
	if len(atLimit) == 0 {
		return Document{t, Paragraph(t.legend)}
	}
	return Document{t, Paragraph(t.legend + " The best α is at an end of its range for " + notation.List(atLimit) + ".")}
}

func entryCells(c *study.Comparison, e study.Entry) []Cell {
	if !study.Ran(e.Rows[0]) {
		return []Cell{{}, bareVerdict(result.Skipped)}
	}
	share := fraction(len(e.Rows.With(result.Diverges)), len(e.Rows))
	share.text += " (" + notation.Percent(float64(len(e.Rows.With(result.Diverges)))/float64(len(e.Rows))) + "%)"
	if e.Best == nil {
		return []Cell{Text("none"), worstVerdict(e.Rows), {}, {}, share}
	}
	interval := Cell{}
	if s := e.Score; c.HasRuns && notation.Finite(s.High) {
		interval = span(notation.Number(s.Low), notation.Number(s.High), s.Low, s.High)
	}
	return []Cell{chosenCell(c.Tuning, e), bareVerdict(e.Best.Verdict), Num(e.Score.Mid), interval, share}
}

func howChosen(c *study.Comparison, e *study.Entry) string {
	switch {
	case !c.HasRuns:
		return "These results do not hold each seed's error, so the best setting is chosen and scored on the same seeds, which flatters it."
	case e.Best.Runs == 1:
		return "The score is the value error averaged over training. One run both chooses the setting and scores it."
	}
	text := fmt.Sprintf("The score is the value error averaged over training. The best setting is chosen on the first %s and scored on the other %s",
		notation.Plural(len(e.Best.Record.Runs)-e.Score.Runs, "seed"), notation.Count(e.Score.Runs))
	if e.Score.Runs > 1 {
		text += ", with a Student interval"
	}
	return text + "."
}
