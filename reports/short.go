package reports

import (
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// hasShortForm reports whether the results are all eight cells on each of several environments.
// A summary of anything else would hide what its author came to see.
func (o outline) hasShortForm() bool {
	incomplete := func(g *study.Group) bool { return len(g.Rows) != 8 || !g.OnlySwitches() }
	asksForTable := func(c chapter) bool { return slices.ContainsFunc(c.Views, func(v result.View) bool { return v.Table }) }
	return !slices.ContainsFunc(o.chapters, asksForTable) &&
		len(o.switched) > 1 && len(o.rows) == 8*len(o.switched) && !slices.ContainsFunc(o.switched, incomplete)
}

// shortForm introduces the triad on the first environment, and gives the others a line each.
func (o outline) shortForm(s Style) Document {
	first := o.switched[0]
	return Document{
		Paragraph("Learning the values of states can blow up when three ingredients, the deadly triad, come together:"),
		List{
			"approximation: states share weights (linear), in place of each having its own entry (table)",
			"bootstrapping: a value learns from the next state's value (TD), not from returns (Monte Carlo)",
			"off-policy data: the actions come from another policy than the one whose values are learned",
		},
		shortListing(first),
		Paragraph("A run blows up if a weight or a value passes a million times the problem's scale. The value error is the distance from the true values, " +
			"before → after. The verdict is measured, and theory predicts it from the average update."),
		Paragraph(first.PlainFinding()),
		environmentTable(o.switched),
		Paragraph(notation.Sentences(collapseLegend(o.rows), o.rows.Agreement(), "Try next:")),
		suggestions(s,
			"lab", "flip the switches yourself, on a live page",
			"explain theta-2theta", "the smallest example, with one update worked through",
			"--env baird --set gamma=0.8", "the eight cells under a smaller discount",
			"--details", "every table and note",
			"--out report", "figures and a web page",
		),
	}
}

func shortListing(g *study.Group) Table {
	columns := append(keyColumns(g.Rows.ByCell(), g.Factors),
		rowColumn{"verdict", verdictCell},
		rowColumn{"blown up", ifRan(func(row *result.Row) Cell { return fraction(row.DivergedRuns, row.Runs) })},
		rowColumn{"value error", ifRan(errorCell)},
		rowColumn{"theory", ifRan(func(row *result.Row) Cell { return Text(string(row.Theory.Verdict)) })},
	)
	t := newTable("cells", g.Caption(), columns)
	for _, row := range g.Rows {
		t.Rows = append(t.Rows, cellsOf(row, columns))
	}
	return t
}

// environmentTable sets the full triad beside the other seven cells.
func environmentTable(groups []*study.Group) Table {
	t := Table{
		Caption: "The verdict on each environment, by the number of ingredients",
		Header:  []string{"environment", "learner", "two or fewer", "all three", "its seeds", "theory"},
	}
	for i, name := range study.GroupNames(groups) {
		others := groups[i].Rows.Where(func(row *result.Row) bool { return study.CellIndex(row) != study.FullTriad })
		triad := groups[i].Rows.Where(func(row *result.Row) bool { return study.CellIndex(row) == study.FullTriad })[0]
		seeds := ""
		if study.Ran(triad) {
			seeds = fraction(triad.DivergedRuns, triad.Runs).text + " blow up"
		}
		if study.HasCollapse(triad) {
			seeds += fmt.Sprintf(", %d collapse", triad.CollapsedRuns)
		}
		t.Rows = append(t.Rows, []Cell{
			word(name), Text(study.Approximator(triad)), worstVerdict(others), verdictCell(triad), Text(seeds), Text(string(triad.Theory.Verdict)),
		})
	}
	return t
}

// suggestions lines up commands, given as arguments and purpose in turn.
func suggestions(s Style, pairs ...string) Code {
	var lines []string
	for pair := range slices.Chunk(pairs, 2) {
		lines = append(lines, "  "+s.Command(fmt.Sprintf("%-30s %s", pair[0], pair[1])))
	}
	return Code(strings.Join(lines, "\n"))
}
