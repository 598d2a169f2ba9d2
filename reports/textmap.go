package reports

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

const (
	mostTextMaps = 3
	mapColumns   = 60
	mapLines     = 50
	mapKey       = "Key: . bounded, + growing, x collapses, # diverges, ~ skipped. " +
		"B, G, C and D are the same verdicts along the predicted edge, on the side where theory expects growth."
)

// A textMap is a phase map in characters, or words about one. Reports with figures leave it out.
type textMap struct{ Block }

// latex keeps a map in one box, which shrinks to a narrow column.
func (m textMap) latex() string {
	code, isMap := m.Block.(Code)
	if !isMap {
		return m.Block.latex()
	}
	return `\sbox0{\scriptsize\ttfamily\begin{tabular}{@{}l@{}}` + "\n" + code.latexLines(`\\`) + `\end{tabular}}\noindent` + "\n" + latexPlace
}

// mapBlocks draws the phase maps of a sweep. Of several, it draws only those that hold an edge,
// the full triad first.
func mapBlocks(sweep study.Sweep) Document {
	maps := sweep.Maps()
	if len(sweep.Slices) > 1 {
		maps = slices.DeleteFunc(maps, (*study.Map).Uniform)
	}
	slices.SortStableFunc(maps, func(a, b *study.Map) int { return study.CellIndex(b.Rows[0]) - study.CellIndex(a.Rows[0]) })
	var d Document
	for _, m := range maps[:min(len(maps), mostTextMaps)] {
		title := m.Rows[0].Env
		if m.Name != "" {
			title += " (" + m.Name + ")"
		}
		d = append(d, textMap{Paragraph(fmt.Sprintf("%s: measured verdict by %s and %s", title, m.X.Symbol(), m.Y.Symbol()))}, textMap{drawMap(m)})
	}
	if len(d) > 0 {
		d = append(d, textMap{Paragraph(mapKey)})
	}
	if more := len(maps) - mostTextMaps; more > 0 {
		d = append(d, textMap{Paragraph("Not drawn: " + notation.Plural(more, "further map") + " with an edge.")})
	}
	return d
}

func drawMap(m *study.Map) Code {
	grid := m.Grid()
	xs, ys := study.Spread(len(m.X.Levels), mapColumns), study.Spread(len(m.Y.Levels), mapLines)
	at := func(i, j int) *result.Row {
		if i < 0 || i >= len(xs) || j < 0 || j >= len(ys) {
			return nil
		}
		return grid[ys[j]][xs[i]]
	}
	margin := 0
	for _, y := range ys {
		margin = max(margin, twwidth.Width(m.Y.Text(m.Y.Levels[y])))
	}
	cellWidth := min(mapColumns/len(xs), 6)

	lines := []string{m.Y.Symbol()}
	for j := len(ys) - 1; j >= 0; j-- {
		line := fmt.Sprintf("%*s | ", margin, m.Y.Text(m.Y.Levels[ys[j]]))
		for i := range xs {
			row := at(i, j)
			onEdge := slices.ContainsFunc([]*result.Row{at(i-1, j), at(i+1, j), at(i, j-1), at(i, j+1)},
				func(next *result.Row) bool { return study.EdgeBetween(row, next) && study.PredictedUnbounded(row) })
			line += fmt.Sprintf("%-*c", cellWidth, mapGlyph(row, onEdge))
		}
		lines = append(lines, line+edgeLabel(m.X, grid[ys[j]]))
	}
	rule, labels := mapAxis(m.X, xs, cellWidth)
	indent := strings.Repeat(" ", margin)
	lines = append(lines, indent+" +-"+rule+" "+m.X.Symbol(), indent+"   "+labels)
	if len(xs) < len(m.X.Levels) || len(ys) < len(m.Y.Levels) {
		lines = append(lines, fmt.Sprintf("This shows %d × %d of the %d × %d values.", len(xs), len(ys), len(m.X.Levels), len(m.Y.Levels)))
	}
	return Code(strings.Join(lines, "\n"))
}

func mapGlyph(row *result.Row, onEdge bool) byte {
	if row == nil {
		return ' '
	}
	glyphs := ".+x#~"
	if onEdge {
		glyphs = "BGCD~"
	}
	if i := slices.Index([]result.Verdict{result.Bounded, result.Growing, result.Collapses, result.Diverges}, row.Verdict); i >= 0 {
		return glyphs[i]
	}
	return glyphs[4]
}

// edgeLabel gives the two values of x between which the prediction changes along one line of a map.
func edgeLabel(x study.Factor, line study.Rows) string {
	var edges []string
	for i := 1; i < len(line); i++ {
		if study.EdgeBetween(line[i-1], line[i]) {
			edges = append(edges, x.Of(line[i-1])+" to "+x.Of(line[i]))
		}
	}
	switch len(edges) {
	case 0:
		return ""
	case 1:
		return "  edge " + edges[0]
	}
	return "  " + notation.Plural(len(edges), "edge")
}

// mapAxis returns a rule with ticks, and under it as many labels as fit.
func mapAxis(x study.Factor, shown []int, cellWidth int) (rule, labels string) {
	ticks := []byte(strings.Repeat("-", len(shown)*cellWidth))
	longest := 0
	for _, level := range shown {
		longest = max(longest, len(x.Text(x.Levels[level])))
	}
	stride := (longest + 1 + cellWidth) / cellWidth
	for _, i := range study.Spread(len(shown), max(2, (len(shown)-1)/stride+1)) {
		ticks[i*cellWidth] = '+'
		labels = fmt.Sprintf("%-*s%s ", i*cellWidth, labels, x.Text(x.Levels[shown[i]]))
	}
	return string(ticks), labels
}
