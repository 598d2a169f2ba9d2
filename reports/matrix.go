package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
)

// cellMatrix tabulates the verdicts of the eight cells, a column for each group.
func cellMatrix(groups []*study.Group) Table {
	t := Table{
		Caption: "Measured verdicts, by cell and environment", keys: 3, name: "summary", matrix: true,
		Header: append([]string{"approx.", "bootstrap", "off-policy"}, study.GroupNames(groups)...),
	}
	if slices.ContainsFunc(groups, func(g *study.Group) bool { return !g.OnlySwitches() }) {
		t.Caption += "; a fraction counts the settings with the gravest one"
	}
	var lines [8][]Cell
	for j, g := range groups {
		for _, rows := range g.Rows.ByCell() {
			i := study.CellIndex(rows[0])
			if lines[i] == nil {
				lines[i] = make([]Cell, len(t.Header))
				for k, name := range []string{study.Approximation, study.Bootstrapping, study.OffPolicy} {
					lines[i][k] = Text(study.Factor{Name: name}.Of(rows[0]))
				}
			}
			lines[i][t.keys+j] = worstVerdict(rows)
		}
	}
	t.Rows = slices.DeleteFunc(lines[:], func(line []Cell) bool { return line == nil })
	return t
}

// worstVerdict shows the gravest verdict among rows, and how many have it if not all do.
func worstVerdict(rows study.Rows) Cell {
	gravest := rows.Gravest()
	cell := bareVerdict(gravest[0].Verdict)
	if len(gravest) < len(rows) {
		cell.text += fmt.Sprintf(" %d/%d", len(gravest), len(rows))
		cell.fields = []field{{"", string(gravest[0].Verdict)}, {" in", strconv.Itoa(len(gravest))}, {" out of", strconv.Itoa(len(rows))}}
	}
	return cell
}

// methodMatrix tabulates verdict and final value error, a line for each variant of e and a column
// for each environment. What differs between the environments follows it.
func methodMatrix(e *study.Experiment, variants []study.Rows) Document {
	keys := keyColumns(variants, e.Factors)
	common := e.Rows.Conditions(e.Stated)
	t := newTable("methods", study.Caption("Verdict and final value error", e.Rows, common), keys, study.GroupNames(e.Groups)...)
	t.matrix = true
	place := map[string]int{}
	for j, g := range e.Groups {
		place[g.Env] = len(keys) + j
	}
	partly := ""
	for _, rows := range variants {
		line := cellsOf(rows[0], keys, make([]Cell, len(e.Groups))...)
		for _, row := range rows {
			cell := bareVerdict(row.Verdict)
			if study.Ran(row) {
				figure := study.Error(row, row.ValueError.Median)
				cell.order = []float64{float64(row.ValueError.Median)}
				if count := cmp.Or(row.DivergedRuns, row.CollapsedRuns); 0 < count && count < row.Runs {
					figure, partly = fraction(count, row.Runs).text, "A fraction counts the seeds that did what the verdict says, where not all did."
					cell.order = nil
				}
				cell.text, cell.unbroken = cell.text+" "+figure, true
				cell.fields = []field{
					{"", string(row.Verdict)}, exact(" value error", float64(row.ValueError.Median)), {" blown up", strconv.Itoa(row.DivergedRuns)},
					{" collapsed", strconv.Itoa(row.CollapsedRuns)},
				}
			}
			line[place[row.Env]] = cell
		}
		t.Rows = append(t.Rows, line)
	}
	after := notation.Sentences(partly, e.Particulars())
	t.legend = notation.Sentences("Errors are medians over seeds, a run that blew up counting where it stopped.", after)
	if after == "" {
		return Document{t}
	}
	return Document{t, Paragraph(after)}
}
