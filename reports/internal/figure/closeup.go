package figure

import (
	"image/color"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

func hasNetwork(row *result.Row) bool {
	return hasCurve(row) && row.Record.Closeup != nil && row.Record.Closeup.Network != nil && len(row.Record.Closeup.Steps) > 0
}

// A view is one kind of panel about the inside of a network.
type view struct {
	kind, title, caption string
	has                  func(*result.Network) bool
	draw                 func(p *chart.Panel, row *result.Row, steps []float64) []chart.Key
}

var views = []view{
	{
		"chase", "estimate and target",
		"One estimate, beside its exact value and any bootstrapped target: in a run that fails, the one whose target pulls it furthest astray, " +
			"and otherwise the one that adds most to the error.",
		func(n *result.Network) bool { return len(n.Estimate) > 0 }, drawChase,
	},
	{
		"largest", "largest value",
		"The largest absolute value of any state or action, beside the most that the rewards allow.",
		func(n *result.Network) bool { return len(n.Largest) > 0 }, drawLargest,
	},
	{
		"eigenvalue", "local stability",
		"The least real part of an eigenvalue of the mean update, with the gradients and the policy held as they are: below 0 some error grows.",
		func(n *result.Network) bool { return len(n.LeastEigenvalue) > 0 }, drawEigenvalue,
	},
	{
		"live-units", "live units",
		"The share of hidden units that are alive in some visited state.",
		func(n *result.Network) bool { return len(n.LiveUnits) > 0 }, drawLiveUnits,
	},
}

// closeups draws what went on inside networks: one figure for a single cell, and for several cells
// a figure for each view.
func closeups(g *study.Group) (figures []*Figure) {
	rows := featured(g, hasNetwork)
	if len(rows) == 1 {
		return []*Figure{closeup(rows[0], rowName(g, rows[0])), kernels(g, rows)}
	}
	for _, v := range views {
		var legend []chart.Key
		panels := rowPanels(g, rows.Where(func(row *result.Row) bool { return v.has(row.Record.Closeup.Network) }), func(row *result.Row) *chart.Panel {
			p, keys := v.panel(row)
			legend = addKey(legend, keys...)
			return p
		})
		figures = append(figures, grid(v.kind, v.caption+" Each panel follows one seed that shows its cell's verdict.", panels, legend))
	}
	return append(figures, kernels(g, rows))
}

func closeup(row *result.Row, name string) *Figure {
	var panels []*chart.Panel
	var legend []chart.Key
	captions := []string{"Inside one network, from " + seedNote(row, row.Record.Closeup.Seed) + "."}
	if name != "" {
		captions[0] = "Inside one network of the cell “" + name + "”, from " + seedNote(row, row.Record.Closeup.Seed) + "."
	}
	for _, v := range views {
		if v.has(row.Record.Closeup.Network) {
			p, keys := v.panel(row)
			p.Title, p.Note = v.title, ""
			panels, legend, captions = append(panels, p), addKey(legend, keys...), append(captions, v.caption)
		}
	}
	return grid("network", notation.Sentences(captions...), panels, legend)
}

func (v view) panel(row *result.Row) (*chart.Panel, []chart.Key) {
	steps := floats(row.Record.Closeup.Steps)
	p := &chart.Panel{Note: seedNote(row, row.Record.Closeup.Seed), NoteColor: verdictColor(row.Verdict), X: timeAxis(row, steps)}
	return p, v.draw(p, row, steps)
}

// series draws a line through the values that exist, and returns its key.
func series(p *chart.Panel, label string, steps []float64, values []result.Number, pen pen) chart.Key {
	line := chart.Line{Style: chart.Stroke(pen.color, 1.4, pen.dashes...)}
	for i, y := range head(values, len(steps)) {
		if y.Finite() {
			line.X, line.Y = append(line.X, steps[i]), append(line.Y, float64(y))
		}
	}
	p.Add(line)
	return chart.Key{Label: label, Line: line.Style}
}

// level draws a horizontal line, and returns its key.
func level(p *chart.Panel, label string, y result.Number, dashes ...vg.Length) chart.Key {
	key := chart.Key{Label: label, Line: chart.Stroke(chart.Ink, 0.8, dashes...)}
	p.Add(chart.Line{X: []float64{0, p.X.Max}, Y: []float64{float64(y), float64(y)}, Style: key.Line})
	return key
}

func drawChase(p *chart.Panel, row *result.Row, steps []float64) []chart.Key {
	n, symbol := row.Record.Closeup.Network, "v"
	if study.IsControl(row) {
		symbol = "q"
	}
	p.Y = chart.Signed(symbol+"("+n.Point+")", usualWeight(row), floats(n.Estimate), floats(n.Target), []float64{float64(n.Truth)}).Padded()
	keys := []chart.Key{level(p, "exact value", n.Truth, 1.5, 1.5), series(p, "estimate", steps, n.Estimate, pens[0])}
	if len(n.Target) > 0 {
		keys = append(keys, series(p, "bootstrapped target", steps, n.Target, pens[1]))
	}
	return keys
}

func drawLargest(p *chart.Panel, row *result.Row, steps []float64) []chart.Key {
	n := row.Record.Closeup.Network
	p.Y = chart.Signed("largest |value|", usualWeight(row), floats(n.Largest), []float64{float64(n.Bound)}).Padded()
	series(p, "", steps, n.Largest, pens[0])
	return []chart.Key{level(p, "the most that the rewards allow", n.Bound, 6, 2)}
}

func drawEigenvalue(p *chart.Panel, row *result.Row, steps []float64) []chart.Key {
	values := row.Record.Closeup.LeastEigenvalue
	var sizes []float64
	for _, m := range values {
		if m.Finite() && m != 0 {
			sizes = append(sizes, math.Abs(float64(m)))
		}
	}
	slices.Sort(sizes)
	usual := 1.0
	if len(sizes) > 0 {
		usual = math.Pow(10, math.Ceil(math.Log10(sizes[len(sizes)/2])))
	}
	p.Y = chart.Signed("least eigenvalue", usual, floats(values)).Padded()
	level(p, "", 0)
	series(p, "", steps, values, pens[0])
	return nil
}

func drawLiveUnits(p *chart.Panel, row *result.Row, steps []float64) []chart.Key {
	p.Y = chart.Linear("share of units", []float64{0, 1}).Padded()
	series(p, "", steps, row.Record.Closeup.LiveUnits, pens[0])
	return nil
}

// kernelKeys colour how far an update moves another value, as a multiple of how far it moves its own.
var kernelKeys = []struct {
	below float64
	chart.Key
}{
	{-0.1, chart.Key{Label: "the other way", Fill: color.NRGBA{0x7f, 0xb4, 0xd8, 0xff}}},
	{0.1, chart.Key{Label: "under 0.1", Fill: color.NRGBA{0xf4, 0xf4, 0xf4, 0xff}}},
	{0.5, chart.Key{Label: "0.1 to 0.5", Fill: color.NRGBA{0xfb, 0xe3, 0xb8, 0xff}}},
	{1 + 1e-9, chart.Key{Label: "0.5 to 1", Fill: color.NRGBA{0xf0, 0xb0, 0x3c, 0xff}}},
	{1.5, chart.Key{Label: "1 to 1.5", Fill: color.NRGBA{0xc8, 0x5a, 0x10, 0xff}}},
	{math.Inf(1), chart.Key{Label: "over 1.5", Fill: color.NRGBA{0x6e, 0x24, 0x04, 0xff}}},
}

// kernels draws the tangent kernel: for a single cell at each step that was kept, and otherwise at the last.
func kernels(g *study.Group, rows study.Rows) *Figure {
	var panels []*chart.Panel
	for _, row := range rows {
		n := row.Record.Closeup.Network
		for i, k := range n.Kernels {
			if len(rows) == 1 || i == len(n.Kernels)-1 {
				p := kernelPanel(n.KernelPoints, k)
				p.Title, p.Note = rowName(g, row), "seed "+strconv.FormatInt(row.Record.Closeup.Seed, 10)+", "+timeUnit(row)+" "+notation.Count(k.Step)
				panels = append(panels, p)
			}
		}
	}
	var legend []chart.Key
	for _, key := range kernelKeys {
		legend = append(legend, key.Key)
	}
	f := grid("kernel", "The tangent kernel, among the most visited values: how far an update of one value (column) moves another (row), "+
		"as a multiple of how far it moves itself. Above 1, the other moves further than the value that is being corrected.", panels, legend)
	if f != nil { // with room to name every row
		height := vg.Length(max(210, 50+17*len(rows[0].Record.Closeup.KernelPoints)))
		f.Columns, f.Size = min(len(panels), 2), vg.Point{X: height + 40, Y: height}
	}
	return f
}

// kernelPanel numbers the columns, and gives the numbers' meaning on the rows, where names have room.
func kernelPanel(points []string, k result.Kernel) *chart.Panel {
	size := min(len(points), len(k.Entries))
	numbers, names := make([]string, size), make([]string, size)
	boxes := make([][]chart.Box, len(kernelKeys))
	for i, entries := range k.Entries[:size] {
		numbers[i] = strconv.Itoa(i + 1)
		names[size-1-i] = points[i] + "  " + numbers[i]
		for j, entry := range head(entries, size) {
			if j >= len(k.Entries[j]) {
				continue
			}
			for shade, key := range kernelKeys {
				if x, y := float64(j), float64(size-1-i); float64(entry/k.Entries[j][j]) < key.below {
					boxes[shade] = append(boxes[shade], chart.Box{X0: x - 0.47, Y0: y - 0.47, X1: x + 0.47, Y1: y + 0.47})
					break
				}
			}
		}
	}
	p := &chart.Panel{X: chart.Names("updated", numbers), Y: chart.Names("moved", names)}
	for shade, key := range kernelKeys {
		p.Add(chart.Boxes{Boxes: boxes[shade], Color: key.Fill})
	}
	return p
}
