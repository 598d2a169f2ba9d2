package reports

import (
	"slices"

	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// longestSummary is the most lines that a table in place of a sweep's rows may have.
const longestSummary = 64

// sweepBlocks summarises a group that is too large to list, in the finest way that stays short.
func sweepBlocks(g *study.Group, sweep study.Sweep) Document {
	if len(sweep.Axes) == 1 && len(sweep.Slices) <= longestSummary {
		if t := rangeTable(g, sweep); len(t.Rows) <= longestSummary {
			return Document{t}
		}
	}
	if len(sweep.Axes) == 2 && len(sweep.Slices) <= longestSummary {
		keys, tally := keyColumns(sweep.Slices, sweep.Keys), tallyOf(g)
		t := newTable("sweep", g.Caption(), keys, tally.header()...)
		for _, rows := range sweep.Slices {
			t.Rows = append(t.Rows, cellsOf(rows[0], keys, tally.cells(rows)...))
		}
		return Document{t}
	}
	return Document{marginTable(g)}
}

// rangeTable gives a line to each stretch of the one axis over which nothing changes.
func rangeTable(g *study.Group, sweep study.Sweep) Table {
	axis := sweep.Axes[0]
	keys := keyColumns(sweep.Slices, sweep.Keys)
	t := newTable("sweep", g.Caption(), keys, axis.Symbol(), "settings", "verdict", "final value error", "theory")
	t.keys++
	for _, slice := range sweep.Slices {
		for _, rows := range slice.Ranges(axis) {
			theory := Text(string(rows[0].Theory.Verdict))
			t.Rows = append(t.Rows, cellsOf(rows[0], keys, levelsCell(axis, rows), Int(len(rows)), causeCell(rows[0]), spanCell(rows), theory))
		}
	}
	return t
}

// levelsCell shows the values of a factor that sorted rows cover.
func levelsCell(f study.Factor, rows study.Rows) Cell {
	first, last := rows[0], rows[len(rows)-1]
	lo, isNumber := study.Value(first, f.Name).(float64)
	hi, _ := study.Value(last, f.Name).(float64)
	if !isNumber {
		return Text(f.Of(first))
	}
	return span(f.Of(first), f.Of(last), lo, hi)
}

// marginTable counts the verdicts at each value of each factor, over all values of the others.
func marginTable(g *study.Group) Table {
	const bins = 8
	tally := tallyOf(g)
	t := Table{Caption: g.Caption(), Header: append([]string{"setting", "value"}, tally.header()...), keys: 2, name: "sweep"}
	t.legend = "Each line counts over all values of the other settings."
	for _, f := range g.Factors {
		parts := make([]study.Rows, len(f.Levels))
		for _, row := range g.Rows.Along(f) {
			bin := f.Level(row)
			if bin < 0 {
				continue
			}
			if f.Numeric && len(f.Levels) > bins {
				bin = bin * bins / len(f.Levels)
			}
			parts[bin] = append(parts[bin], row)
		}
		for _, rows := range slices.DeleteFunc(parts, func(rows study.Rows) bool { return rows == nil }) {
			t.Rows = append(t.Rows, append([]Cell{Text(f.Symbol()), Text(levelsCell(f, rows).text)}, tally.cells(rows)...))
		}
	}
	return t
}

// A tally is the verdicts that a table counts.
type tally []result.Verdict

// tallyOf leaves out collapse, which few sweeps can show, unless this one does.
func tallyOf(g *study.Group) tally {
	if g.Rows.With(result.Collapses) != nil {
		return tally{result.Bounded, result.Growing, result.Collapses, result.Diverges}
	}
	return tally{result.Bounded, result.Growing, result.Diverges}
}

func (t tally) header() []string {
	header := []string{"settings"}
	for _, verdict := range t {
		header = append(header, string(verdict))
	}
	return append(header, "disagree with theory")
}

func (t tally) cells(rows study.Rows) []Cell {
	cells := []Cell{Int(len(rows))}
	for _, verdict := range t {
		cells = append(cells, Int(len(rows.With(verdict))))
	}
	return append(cells, Int(len(rows.Where(study.Disagrees))))
}
