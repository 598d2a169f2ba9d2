package reports

import (
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// measureColumns returns the columns of what was measured and predicted, the theory last.
func measureColumns(rows study.Rows) []rowColumn {
	columns := []rowColumn{
		{"verdict", verdictCell},
		{"blown up", ifRan(func(row *result.Row) Cell { return runsCell(row, row.DivergedRuns) })},
	}
	if rows.Any(study.HasCollapse) {
		columns = append(columns, rowColumn{"collapsed", ifRan(func(row *result.Row) Cell { return fraction(row.CollapsedRuns, row.Runs) })})
	}
	return append(columns,
		rowColumn{"‖w‖", ifRan(func(row *result.Row) Cell { return measureCell(row, row.WeightNorm) })},
		rowColumn{"value error", ifRan(errorCell)},
		rowColumn{"theory", ifRan(theoryCell)},
	)
}

var peakColumn = rowColumn{"peak error", ifRan(func(row *result.Row) Cell { return measureCell(row, row.PeakError) })}

// optionalColumns returns the columns that only some rows have, such as those of control, if any of the rows does.
func optionalColumns(rows study.Rows) (columns []rowColumn) {
	for _, m := range result.Measures {
		has := func(row *result.Row) bool {
			_, ok := m.Of(row)
			return ok
		}
		if m.Column && rows.Any(has) {
			columns = append(columns, rowColumn{m.Title, func(row *result.Row) Cell {
				if s, ok := m.Of(row); ok {
					return measureCell(row, s)
				}
				return Cell{}
			}})
		}
	}
	if hasControl(rows) {
		columns = append(columns, rowColumn{"soft divergence", func(row *result.Row) Cell {
			if row.Control == nil {
				return Cell{}
			}
			return runsCell(row, row.SoftDivergedRuns)
		}})
	}
	return columns
}

func measureCell(row *result.Row, s result.Summary) Cell {
	return numeric(study.Measure(row, s.Median), exact("", float64(s.Median)))
}

func hasControl(rows study.Rows) bool {
	return slices.ContainsFunc(rows, func(row *result.Row) bool { return row.Control != nil })
}

func ifRan(cell func(*result.Row) Cell) func(*result.Row) Cell {
	return func(row *result.Row) Cell {
		if !study.Ran(row) {
			return Cell{}
		}
		return cell(row)
	}
}

// bareVerdict writes divergence in capitals, so that it stands out without colour.
func bareVerdict(verdict result.Verdict) Cell {
	switch verdict {
	case result.Bounded:
		return Mark(string(verdict), true)
	case result.Diverges:
		return Cell{text: strings.ToUpper(string(verdict)), tone: toneBad, capitals: true, fields: []field{{value: string(verdict)}}}
	case result.Collapses:
		return Mark(string(verdict), false)
	case result.Growing:
		return Cell{text: string(verdict), tone: toneWarning}
	}
	return Text(string(verdict))
}

func verdictCell(row *result.Row) Cell {
	cell := bareVerdict(row.Verdict)
	cell.fields = []field{{"", string(row.Verdict)}, {" cause", string(row.Cause)}}
	return cell
}

// causeCell shows the verdict with its cause, unless the theory beside it says the same.
func causeCell(row *result.Row) Cell {
	cell := verdictCell(row)
	implied := map[result.Prediction]result.Cause{result.Unstable: result.Structure, result.StepTooLarge: result.StepSize}
	if row.Cause != "" && row.Cause != result.UnknownCause && row.Cause != implied[row.Theory.Verdict] {
		cell.text += " (" + string(row.Cause) + ")"
	}
	return cell
}

// runsCell leaves the interval of none or all of the runs to the legend.
func runsCell(row *result.Row, count int) Cell {
	if study.Expected(row) {
		return fraction(count, row.Runs)
	}
	cell := Share(count, row.Runs)
	if count == 0 || count == row.Runs {
		cell.text = fraction(count, row.Runs).text
	}
	return cell
}

func errorCell(row *result.Row) Cell {
	start, end := float64(row.ValueError.Start), float64(row.ValueError.Median)
	text := study.Error(row, row.ValueError.Start) + " → " + study.Error(row, row.ValueError.Median)
	return Cell{text: text, unbroken: true, fields: []field{exact("", end), exact(" at start", start)}}
}

// theoryCell shows the prediction, and beside "unstable" the eigenvalue that makes it so, if one does.
func theoryCell(row *result.Row) Cell {
	least := float64(row.Theory.MinEigenvalue)
	var details []string
	if showsEigenvalue(row) && least > -0.1 {
		details = append(details, notation.Digits(least, 2))
	} else if showsEigenvalue(row) {
		details = append(details, notation.Number(least))
	}
	if t := row.Theory; partlyRunsAway(row) {
		details = append(details, fraction(t.RunawayRuns, t.FlowRuns).text)
	}
	if row.Theory.Derived {
		details = append(details, "derived")
	}
	cell := Text(string(row.Theory.Verdict))
	cell.fields = []field{{"", cell.text}, exact(" least eigenvalue", least)}
	if details != nil {
		cell.text += " (" + strings.Join(details, ", ") + ")"
	}
	return cell
}

func partlyRunsAway(row *result.Row) bool {
	return 0 < row.Theory.RunawayRuns && row.Theory.RunawayRuns < row.Theory.FlowRuns
}

func showsEigenvalue(row *result.Row) bool {
	return row.Theory.Verdict == result.Unstable && study.Exceeds(0, row.Theory.MinEigenvalue)
}

// spanCell shows the least and the greatest final value error of rows.
func spanCell(rows study.Rows) Cell {
	best, worst := rows.Extremes()
	if best == nil {
		return Cell{}
	}
	lo, hi := float64(best.ValueError.Median), float64(worst.ValueError.Median)
	from, to := study.Error(best, best.ValueError.Median), study.Error(worst, worst.ValueError.Median)
	if study.Negligible(worst, worst.ValueError.Median) {
		from = to
	}
	return span(from, to, lo, hi)
}

func span(from, to string, lo, hi float64) Cell {
	if to != from {
		from += " to " + to
	}
	return Cell{text: from, unbroken: true, fields: []field{exact(" from", lo), exact(" to", hi)}}
}
