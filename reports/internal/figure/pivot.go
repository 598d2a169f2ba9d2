package figure

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A comparison is a figure with several lines on one pair of axes, while it is being drawn.
type comparison struct {
	*study.Pivot
	lines  []line
	lineOf map[*result.Row]*line
	// The legend is of the lines, and then of other marks.
	legend, others []chart.Key
	remarks        []string // for the caption
}

// A line is the rows that share a pen, over all panels.
type line struct {
	name  string
	pen   pen
	index int
}

// mostBands is the most lines on a panel whose spread can still be told apart.
const mostBands = 6

// OfPivot draws a measure through training or against a setting. It returns nil if there is nothing to draw.
func OfPivot(p *study.Pivot, pens Pens) *Figure {
	if p == nil || p.View.Table {
		return nil
	}
	c := &comparison{Pivot: p, lineOf: map[*result.Row]*line{}}
	byLine, byPanel := p.Lines, p.Panels
	if p.OverTime() && c.severalSeries() { // the pens are needed to tell those apart
		byLine, byPanel = nil, slices.Concat(byPanel, byLine)
	}
	ran := p.Rows.Where(study.Ran)
	lines, parts := ran.Parts(byLine), ran.Parts(byPanel)
	if len(lines) > mostLines {
		c.remark("These are the first " + notation.Count(mostLines) + " of " + notation.Plural(len(lines), "line") + ".")
		lines = lines[:mostLines]
	}
	names := study.PartNames(lines, byLine)
	for i, pen := range pens.of(lines, byLine) {
		c.lines = append(c.lines, line{names[i], pen, i})
	}
	for i, rows := range lines {
		for _, row := range rows {
			c.lineOf[row] = &c.lines[i]
		}
	}

	var panels []*chart.Panel
	var caption string
	if shown := head(parts, mostPanels); p.OverTime() {
		panels, caption = c.learning(shown)
	} else {
		panels, caption = c.sensitivity(shown)
	}
	if !slices.ContainsFunc(panels, func(panel *chart.Panel) bool { return len(panel.Marks) > 0 }) {
		return nil
	}
	for i, title := range study.PartNames(head(parts, mostPanels), byPanel) {
		panels[i].Title = title
	}
	if len(parts) > mostPanels {
		c.remark("These are the first " + notation.Count(mostPanels) + " of " + notation.Plural(len(parts), "panel") + ".")
	}
	legend := slices.DeleteFunc(c.legend, func(k chart.Key) bool { return k.Label == "" })
	f := grid(p.View.Name, notation.Sentences(slices.Concat([]string{caption, p.HowChosen()}, c.remarks)...), panels, append(legend, c.others...))
	f.Size = cmp.Or(roomyPanel(len(panels), len(lines)), f.Size)
	f.Columns = cmp.Or(p.View.Columns, min(f.Columns, 3))
	switch subject := notation.Capital(c.measureTitle()); {
	case p.Asked: // a paper has its own caption
		f.Title, f.Caption = p.View.Title, notation.Sentences(p.Caption(subject)+".", f.Caption, p.Particulars())
	case p.Group == nil:
		f.Title, f.Caption = p.Caption(subject), notation.Sentences(f.Caption, p.Particulars())
	}
	f.Asked = p.Asked
	fit(f.Chart, p.View)
	return f
}

// roomyPanel returns the size of panels that hold several lines each, or nothing for the usual size.
func roomyPanel(panels, lines int) vg.Point {
	if lines > 1 && panels > 4 {
		return vg.Point{X: 200, Y: 150}
	}
	return vg.Point{}
}

// fit gives a chart the size that was asked for. Its text keeps its size, so it reads as it is drawn.
func fit(c *chart.Chart, v result.View) {
	const comfortable, narrowest = 150, 105 // widths of a panel
	width := vg.Length(v.Width)
	if n := len(c.Panels); width > 0 && v.Columns == 0 {
		c.Columns = max(int(width/comfortable), 1)
		if n > 3*c.Columns {
			c.Columns = max(int(width/narrowest), 1)
		}
		rows := (n + c.Columns - 1) / c.Columns
		c.Columns = (n + rows - 1) / rows
	}
	c.Fit(width, vg.Length(v.Height))
}

// severalSeries reports whether each cell has more than one thing to draw.
func (c *comparison) severalSeries() bool {
	first := c.View.Measures[0]
	return len(c.View.Measures) > 1 || first == result.Weights || first == result.StartActions && c.View.Action == ""
}

func (c *comparison) measureTitle() string {
	if c.View.Action != "" && len(c.View.Measures) == 1 {
		return "share of " + c.View.Action
	}
	var titles []string
	for _, measure := range c.View.Measures {
		titles = append(titles, study.MeasureTitle(measure, c.OverTime()))
	}
	return notation.List(titles)
}

func (c *comparison) remark(sentence string) {
	if !slices.Contains(c.remarks, sentence) {
		c.remarks = append(c.remarks, sentence)
	}
}

// linesIn partitions the rows of a panel by their line.
func (c *comparison) linesIn(panel study.Rows) (lines []line, rows []study.Rows) {
	byLine := make([]study.Rows, len(c.lines))
	for _, row := range panel {
		if l := c.lineOf[row]; l != nil {
			byLine[l.index] = append(byLine[l.index], row)
		}
	}
	for i, own := range byLine {
		if own != nil {
			lines, rows = append(lines, c.lines[i]), append(rows, own)
		}
	}
	return lines, rows
}

// pooled gives each panel the numbers of all that are on its environment, so that they share an axis.
func pooled(parts []study.Rows, numbers [][]float64) [][]float64 {
	byEnv := map[string][]float64{}
	for i, rows := range parts {
		byEnv[rows[0].Env] = append(byEnv[rows[0].Env], numbers[i]...)
	}
	shared := make([][]float64, len(parts))
	for i, rows := range parts {
		shared[i] = byEnv[rows[0].Env]
	}
	return shared
}

// logarithmic reports whether the measure's axis is.
func (c *comparison) logarithmic() bool {
	if a := c.View.YAxis; a.Scale != "" || a.Range != nil && a.Range[0] <= 0 {
		return a.Scale == result.Log
	}
	return !slices.ContainsFunc(c.View.Measures, func(m string) bool { return result.UnitOf(m) != result.Size || m == "regret" })
}

// yAxis holds the numbers. A logarithmic one leaves out what is below floor.
func (c *comparison) yAxis(numbers []float64, floor, usual float64) chart.Axis {
	asked := c.View.YAxis
	label := cmp.Or(asked.Label, c.measureTitle())
	if len(c.View.Measures) > 1 {
		label = asked.Label // the legend names them
	}
	switch unit := result.UnitOf(c.View.Measures[0]); {
	case asked.Range != nil && c.logarithmic():
		return chart.Log(label, asked.Range)
	case asked.Range != nil:
		return chart.Linear(label, asked.Range)
	case c.logarithmic():
		a := chart.Log(label, numbers)
		if slices.Contains(numbers, 0) {
			a.Min /= 10
		}
		return chart.Log(label, []float64{min(max(a.Min, floor), a.Max), a.Max}).Padded()
	case unit == result.Share:
		return chart.Linear(label, numbers, []float64{0, 1}).Padded()
	case asked.Scale == "" && c.View.Measures[0] != "episode_return":
		return chart.Signed(label, usual, numbers).Padded()
	case unit == result.Size:
		return chart.Linear(label, numbers, []float64{0}).Padded()
	}
	return chart.Linear(label, numbers).Padded()
}

// path returns a line that is cut off where it leaves the panel. Only an error too small for an
// axis of our choosing runs along its foot.
func (c *comparison) path(p *chart.Panel, x, y []float64, key chart.Key) chart.Line {
	y = slices.Clone(y)
	for i := range y {
		if c.logarithmic() && c.View.YAxis.Range == nil && y[i] < p.Y.Min && notation.Finite(y[i]) {
			y[i] = p.Y.Min
			c.remark("A value too small for the axis runs along its foot.")
		}
	}
	return chart.Line{X: x, Y: y, Style: key.Line, Guide: true}
}

// markFailures puts a line's crosses along the top of a panel, in the given row of them.
func (c *comparison) markFailures(p *chart.Panel, x []float64, pen pen, row int, label string) {
	x = slices.DeleteFunc(slices.Clone(x), func(x float64) bool { return x < p.X.Min || x > p.X.Max || math.IsNaN(x) })
	if len(x) > 0 {
		p.Add(crosses(p, x, pen, row))
		c.others = addKey(c.others, chart.Key{Label: label, Glyph: blowUpStyle})
	}
}

// inView returns the numbers of one of so many lines that an axis should hold: the line, and its
// band as far as that does not dwarf it.
func (c *comparison) inView(mid []float64, lines int, edges ...[]float64) []float64 {
	numbers := slices.Clone(mid)
	lo, hi := chart.Extent(mid)
	if lines > mostBands || lo > hi {
		return numbers
	}
	reach := 2 * max(-lo, hi)
	if lo, hi = -reach, reach; c.logarithmic() {
		line := chart.Log("", mid)
		lo, hi = line.Min/4, line.Max*4
	}
	for _, y := range slices.Concat(edges...) {
		numbers = append(numbers, max(lo, min(y, hi)))
	}
	return numbers
}

// wash returns the colour of a band, the paler the more lines share its panel.
func wash(c color.NRGBA, lines int) color.NRGBA {
	c.A = uint8(0x80 / (1 + min(lines, 3)))
	return c
}

// remarkIfHidden names a line of which nothing lies within the range that was asked for.
func (c *comparison) remarkIfHidden(p *chart.Panel, l chart.Line, name string) {
	for i := range min(len(l.X), len(l.Y)) {
		if p.X.Min <= l.X[i] && l.X[i] <= p.X.Max && p.Y.Min <= l.Y[i] && l.Y[i] <= p.Y.Max {
			return
		}
	}
	if slices.ContainsFunc(l.Y, notation.Finite) {
		c.remark("In a panel, " + cmp.Or(name, "the line") + " lies wholly beyond the axes.")
	}
}
