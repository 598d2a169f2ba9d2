package reports

import (
	"slices"
	"sort"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"example.com/triadlab.git/internal/escape"
)

const (
	pageWidth       = 100
	columnGap       = 2
	narrowest       = 13 // text is not wrapped to fewer columns than this
	narrowestHeader = 7  // nor a header to more than two lines, if this many columns prevent it
)

// A fitted column is wrapped into lines.
type fitted struct {
	column
	head  []string
	lines [][]string // by row
	width int
}

// panels lays t out within pageWidth. It wraps headers first, then the widest text, and at last
// continues in further panels that repeat the key columns.
func (t Table) panels() [][]fitted {
	columns := t.columns()
	tightest := make([]fitted, len(columns))
	for j, c := range columns {
		tightest[j] = c.fit(narrowest)
	}
	keys := min(max(t.keys, 1), len(columns))
	for keys > 1 && totalWidth(tightest[:keys]) > pageWidth*2/3 {
		keys--
	}
	var panels [][]fitted
	folded := t.fold > keys && totalWidth(fitAll(tightest, pageWidth)) > pageWidth
	for next := keys; len(columns) > 0 && (next < len(columns) || panels == nil); {
		panel := slices.Clone(tightest[:keys])
		for next < len(columns) && (len(panel) == keys || totalWidth(panel)+columnGap+tightest[next].width <= pageWidth) {
			panel = append(panel, tightest[next])
			next++
			if folded && next == t.fold {
				break
			}
		}
		panels = append(panels, loosen(panel))
	}
	return panels
}

// loosen undoes as much of a panel's wrapping as there is room for.
func loosen(tight []fitted) []fitted {
	panel := fitAll(tight, pageWidth)
	if totalWidth(panel) > pageWidth {
		spare := sort.Search(pageWidth-narrowest, func(i int) bool { return totalWidth(fitAll(tight, narrowest+i+1)) > pageWidth })
		panel = fitAll(tight, narrowest+spare)
	}
	for j, c := range panel {
		header := escape.Line(c.header)
		if extra := max(0, twwidth.Width(header)-c.width); totalWidth(panel)+extra <= pageWidth {
			panel[j].head, panel[j].width = []string{header}, c.width+extra
		}
	}
	return panel
}

func fitAll(columns []fitted, limit int) []fitted {
	panel := make([]fitted, len(columns))
	for j, c := range columns {
		panel[j] = c.fit(limit)
	}
	return panel
}

// fit wraps the text of c at limit, and its header to the width that this leaves.
func (c column) fit(limit int) fitted {
	f := fitted{column: c, lines: make([][]string, len(c.cells))}
	for i, cell := range c.cells {
		f.lines[i] = []string{cell.text}
		if !cell.unbroken {
			f.lines[i] = wrap(cell.text, limit, " ")
		}
		f.width = max(f.width, widest(f.lines[i]))
	}
	f.width = max(f.width, widest(wrap(c.header, 1, " -_")))
	f.head = wrap(c.header, f.width, " -_")
	for len(f.head) > 2 && f.width < narrowestHeader {
		f.width++
		f.head = wrap(c.header, f.width, " -_")
	}
	return f
}

func totalWidth(panel []fitted) int {
	total := columnGap * (len(panel) - 1)
	for _, c := range panel {
		total += c.width
	}
	return total
}

func widest(lines []string) int {
	width := 0
	for _, line := range lines {
		width = max(width, twwidth.Width(line))
	}
	return width
}
