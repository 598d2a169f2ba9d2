package reports

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A pivoted table has at most so many rows and columns.
const mostPivotRows, mostPivotColumns = 200, 32

// pivotTables returns the tables among pivots: those that the experiment asks for, or the others.
func pivotTables(pivots []*study.Pivot, asked bool) (d Document) {
	for _, p := range pivots {
		if p.View.Table && p.Asked == asked {
			d = append(d, pivotBlocks(p)...)
		}
	}
	return d
}

// pivotBlocks tabulates one measure with the best of each column marked, and then the settings
// that were chosen.
func pivotBlocks(p *study.Pivot) Document {
	measure := p.View.Measures[0]
	lines, columns := p.Rows.Parts(p.Lines), p.Rows.Parts(p.Panels)
	cut := ""
	if len(lines) > mostPivotRows || len(columns) > mostPivotColumns {
		if !p.Asked {
			return nil
		}
		cut = "These are the first of " + notation.Plural(len(lines), "row") + " and " + notation.Plural(len(columns), "column") + "."
		lines, columns = lines[:min(len(lines), mostPivotRows)], columns[:min(len(columns), mostPivotColumns)]
	}
	var symbols []string
	for _, f := range p.Lines {
		symbols = append(symbols, f.Symbol())
	}
	names := study.PartNames(lines, p.Lines)
	if names[0] == study.RuleName(lines[0][0]) && !slices.Contains(symbols, study.Method) {
		symbols = []string{"rule"}
	}
	header := append([]string{strings.Join(symbols, ", ")}, study.PartNames(columns, p.Panels)...)
	header[1] = cmp.Or(header[1], study.MeasureTitle(measure, false))
	subject := notation.Capital(study.MeasureTitle(measure, false))
	scores := Table{Header: header, Caption: cmp.Or(p.View.Title, p.Caption(subject)), name: p.View.Name, asked: p.Asked, matrix: true}
	chosen := Table{Header: header, Caption: "The settings that were chosen", name: p.View.Name + "-settings", asked: p.Asked, matrix: true}

	lineOf := map[*result.Row]int{}
	for i, name := range names {
		for _, row := range lines[i] {
			lineOf[row] = i + 1
		}
		line := make([]Cell, len(header))
		line[0] = Text(name)
		scores.Rows, chosen.Rows = append(scores.Rows, line), append(chosen.Rows, slices.Clone(line))
	}
	for j, column := range columns {
		var entries []study.Entry
		for _, rows := range column.By(study.Names(p.Lines)...) {
			if lineOf[rows[0]] > 0 {
				entries = append(entries, p.Entry(rows))
			}
		}
		for k, mark := range marks(p, entries) {
			i := lineOf[entries[k].Rows[0]] - 1
			scores.Rows[i][j+1], chosen.Rows[i][j+1] = scoreCell(p, entries[k], mark), chosenCell(p.Tuning, entries[k])
			if p.AtLimit(entries[k]) {
				chosen.Rows[i][j+1].text += " " + limitMark
				chosen.legend = limitMark + " marks an α at an end of its range, past which the method might do better."
			}
		}
	}

	scores.legend = notation.Sentences(scoreLegend(p, scores), p.HowChosen(), cut)
	if p.View.Title != "" {
		scores.legend = p.Caption(subject) + ". " + scores.legend
	}
	scores.legend = notation.Sentences(scores.legend, p.Particulars())
	d := Document{scores, Paragraph(scores.legend)}
	if len(p.Tuned) > 0 {
		d = append(d, chosen)
	}
	if chosen.legend != "" {
		d = append(d, Paragraph(chosen.legend))
	}
	return d
}

const bestMark, nearMark, limitMark = "*", "†", "‡"

// hasScore reports whether an entry's score stands for all its runs: none of them was cut short.
func hasScore(e study.Entry) bool {
	return e.Best != nil && study.Failed(e.Best) == 0 && notation.Finite(e.Score.Mid)
}

// marks finds the best entries of a column, and those that the runs do not set apart from them.
func marks(p *study.Pivot, entries []study.Entry) []string {
	loss := func(e study.Entry) float64 {
		switch {
		case !hasScore(e):
			return math.Inf(1)
		case study.Negligible(e.Best, result.Number(e.Score.Mid)):
			return 0
		}
		return study.Loss(p.View.Measures[0], e.Score.Mid)
	}
	marks := make([]string, len(entries))
	if len(entries) < 2 {
		return marks
	}
	best := slices.MinFunc(entries, func(a, b study.Entry) int { return cmp.Compare(loss(a), loss(b)) })
	for i, e := range entries {
		switch {
		case !hasScore(e):
		case loss(e)-loss(best) <= 1e-12*math.Abs(loss(best)): // equal but for rounding
			marks[i] = bestMark
		case e.Score.Overlaps(best.Score):
			marks[i] = nearMark
		}
	}
	return marks
}

func scoreCell(p *study.Pivot, e study.Entry, mark string) Cell {
	verdict, score := e.Rows.Gravest()[0].Verdict, study.Estimate{Mid: math.NaN(), Low: math.NaN(), High: math.NaN()}
	if e.Best != nil {
		verdict = e.Best.Verdict
	}
	cell := Cell{text: string(verdict), unbroken: true, strong: mark == bestMark}
	switch {
	case hasScore(e):
		score = e.Score
		write := func(x float64) string { return study.Error(e.Best, result.Number(x)) }
		cell.text = study.Measure(e.Best, result.Number(score.Mid))
		switch {
		case score.Runs < 2 || !notation.Finite(score.High):
		case p.Mean():
			cell.text = plusMinus(e.Best, score)
		default:
			cell.text += " (" + write(score.Low) + " to " + write(score.High) + ")"
		}
		if verdict == result.Growing {
			cell.text, cell.tone = cell.text+", growing", toneWarning
		}
		cell.text = strings.TrimSpace(cell.text + " " + mark)
	case e.Best != nil && study.Failed(e.Best) > 0:
		cell.text += " " + fraction(study.Failed(e.Best), e.Best.Runs).text
	case study.Ran(e.Rows[0]) && verdict != result.Diverges && verdict != result.Collapses:
		cell.text = notation.Missing
	}
	cell.fields = []field{
		exact("", score.Mid), exact(" low", score.Low), exact(" high", score.High),
		{" verdict", string(verdict)}, {" best", strconv.FormatBool(mark == bestMark)},
	}
	return cell
}

// plusMinus writes a mean and its margin to the same decimal: that of the mean's third figure, or
// up to two more if the margin needs them.
func plusMinus(row *result.Row, e study.Estimate) string {
	decimalOf := func(x float64) int { return -int(math.Floor(math.Log10(max(math.Abs(x), 1e-300)))) }
	decimals := decimalOf(e.Mid) + 2
	if e.Margin > 0 {
		decimals = min(max(decimals, decimalOf(e.Margin)), decimals+2)
	}
	if decimals > 5 || decimals < -2 || e.Margin >= 1e5 || e.Margin > 0 && decimalOf(e.Margin) > decimals {
		return study.Measure(row, result.Number(e.Mid)) + " ± " + study.Error(row, result.Number(e.Margin))
	}
	return Fixed(e.Mid, max(decimals, 0)).text + " ± " + Fixed(e.Margin, max(decimals, 0)).text
}

// chosenCell shows the tuned settings of an entry, and sorts by their values.
func chosenCell(t study.Tuning, e study.Entry) Cell {
	switch {
	case !study.Ran(e.Rows[0]):
		return Cell{}
	case e.Best == nil:
		return Text("none")
	}
	cell := Text(study.Label(e.Best, t.Tuned))
	cell.fields = []field{{value: cell.text}}
	for _, f := range t.Tuned {
		if x, numeric := study.Value(e.Best, f.Name).(float64); numeric && f.Name == "alpha" {
			cell.order = slices.Insert(cell.order, 0, x)
		} else if numeric {
			cell.order = append(cell.order, x)
		}
	}
	cell.text = cmp.Or(cell.text, notation.Missing)
	return cell
}

// scoreLegend says how to read what the table has.
func scoreLegend(p *study.Pivot, t Table) string {
	has := func(part string) bool {
		return slices.ContainsFunc(t.Rows, func(line []Cell) bool {
			return slices.ContainsFunc(line[1:], func(c Cell) bool { return strings.Contains(c.text, part) })
		})
	}
	var parts []string
	add := func(needed bool, sentence string) {
		if needed {
			parts = append(parts, sentence)
		}
	}
	add(p.View.Measures[0] == result.MeanError, "A run's score is its value error averaged over training.")
	add(has("±"), "Entries are means over seeds ± half their 95% Student interval.")
	add(!has("±") && p.Mean() && p.Rows.Any(func(row *result.Row) bool { return row.Runs > 1 }), "Entries are means over seeds.")
	add(has(" to "), "Entries are medians over seeds, with their 5% and 95% quantiles.")
	add(has(bestMark), "The best of a column is marked "+bestMark+".")
	add(has(nearMark), "An entry whose interval overlaps the best's is marked "+nearMark+".")
	add(has(string(result.Diverges)) || has(string(result.Collapses)), "A verdict stands where runs failed: with their count, or else at every setting.")
	add(has("≈0"), "≈0 is below 10⁻¹² of the problem's scale.")
	return notation.Sentences(parts...)
}
