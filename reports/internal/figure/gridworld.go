package figure

import (
	"cmp"
	"image/color"
	"maps"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/plot/vg"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/chart"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// moves holds the change of column and of height under each action of a grid.
var moves = map[string][2]float64{"up": {0, 1}, "down": {0, -1}, "left": {-1, 0}, "right": {1, 0}}

// Environment draws the MDP of g with the first run's final estimates in the cell that is featured.
// It returns nil if the MDP is too large.
func Environment(g *study.Group) []*Figure {
	rows := featured(g, func(row *result.Row) bool { return row.Record != nil && row.Record.Estimates != nil })
	if len(rows) == 0 {
		return OfEnvironment(g.Environment, nil, "")
	}
	row := rows.Gravest()[0]
	name := notation.Sentences(study.CellName(row), study.Label(row, slices.DeleteFunc(slices.Clone(g.Factors), study.Factor.IsSwitch)))
	return OfEnvironment(g.Environment, row.Record.Estimates, "the first seed's last estimates ("+name+")")
}

// OfEnvironment draws an MDP as a diagram and as a grid, as far as it can be. The values, which
// may be nil, are described as in "the optimal values".
func OfEnvironment(e *result.Environment, values *result.Estimates, described string) []*Figure {
	if e == nil {
		return nil
	}
	if values != nil && len(values.Values) != e.States {
		values = nil
	}
	figures := []*Figure{diagram(e, values, described), gridworld(e, values, described)}
	return slices.DeleteFunc(figures, func(f *Figure) bool { return f == nil })
}

// gridworld shades each cell by its value. Where there is room it writes the value, and draws the action.
func gridworld(e *result.Environment, values *result.Estimates, described string) *Figure {
	if len(e.Grid) == 0 || len(e.Grid[0]) == 0 || values == nil {
		return nil
	}
	rows, columns := len(e.Grid), len(e.Grid[0])
	side := vg.Length(min(46, 480/max(rows, columns)))
	downward := counting(rows)
	slices.Reverse(downward)
	p := &chart.Panel{X: chart.Names("column", counting(columns)), Y: chart.Names("row", downward)}

	const shades, labelledSide = 12, 28
	lo, hi := chart.Extent(floats(values.Values))
	filled := map[color.NRGBA][]chart.Box{}
	var labels []chart.Mark
	policy := chart.Vectors{Style: chart.Stroke(chart.Ink, min(1.1, side/14)), Length: side * 0.7}
	for i, cells := range e.Grid {
		for j, cell := range cells {
			x, y := float64(j), float64(rows-1-i)
			square := chart.Box{X0: x - 0.48, Y0: y - 0.48, X1: x + 0.48, Y1: y + 0.48}
			fill, label := symbolFill(cell.Symbol), chart.Label{X: x, Y: y, Text: cell.Symbol, Color: chart.Ink}
			if s := cell.State; s >= 0 && s < len(values.Values) {
				fill = shade(math.Round(shades*(float64(values.Values[s])-lo)/(hi-lo)) / shades)
				label.Text, label.Offset.Y = number(values.Values[s]), side/5
				if cell.Symbol == "S" {
					label.Text = "S " + label.Text
				}
				if side >= labelledSide { // the arrow makes room for the value
					y, policy.Length = y-0.2, side*0.36
				}
				if s < len(values.Actions) && cell.IsFloor() {
					move := moves[values.Actions[s]]
					policy.Ends = append(policy.Ends, chart.Box{X0: x, Y0: y, X1: x + move[0], Y1: y + move[1]})
				}
			}
			filled[fill] = append(filled[fill], square)
			if cell.Symbol != "#" && (side >= labelledSide || cell.State < 0 && side >= 9) {
				labels = append(labels, label)
			}
		}
	}
	byColor := func(a, b color.NRGBA) int {
		return cmp.Or(cmp.Compare(a.R, b.R), cmp.Compare(a.G, b.G), cmp.Compare(a.B, b.B))
	}
	for _, fill := range slices.SortedFunc(maps.Keys(filled), byColor) {
		p.Add(chart.Boxes{Boxes: filled[fill], Color: fill})
	}
	p.Add(append(labels, policy)...)

	caption := "The grid with " + described + ", darker where higher."
	if slices.ContainsFunc(values.Actions, func(action string) bool { return moves[action] != [2]float64{} }) {
		caption += " An arrow is the greedy action."
	}
	legend := []chart.Key{{Label: number(result.Number(lo)), Fill: shade(0)}, {Label: number(result.Number(hi)), Fill: shade(1)}}
	if !(lo < hi) {
		legend = nil
	}
	f := grid("grid", caption, []*chart.Panel{p}, legend)
	f.Title, f.Size = e.Name+": "+described, vg.Point{X: max(side*vg.Length(columns), 160) + 44, Y: side*vg.Length(rows) + 30}
	return f
}

// shade runs from near white at 0 to a blue that still carries dark text at 1.
func shade(share float64) color.NRGBA {
	if !notation.Finite(share) {
		share = 0
	}
	mix := func(from, to float64) uint8 { return uint8(from + (to-from)*max(0, min(share, 1))) }
	return color.NRGBA{mix(0xf0, 0x62), mix(0xf6, 0xa8), mix(0xfb, 0xd8), 0xff}
}

func symbolFill(symbol string) color.NRGBA {
	if symbol == "#" {
		return chart.Grey
	}
	return color.NRGBA{0xfa, 0xe6, 0xc8, 0xff}
}

func counting(n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}
