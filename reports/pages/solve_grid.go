package pages

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// longestGridSide is the most rows or columns of a grid that is drawn as text.
const longestGridSide = 32

var arrows = map[string]string{"up": "↑", "down": "↓", "left": "←", "right": "→"}

func (s *solved) drawsGrid() bool {
	return s.style.ForReading() && s.Grid != nil && max(len(s.Grid), len(s.Grid[0])) <= longestGridSide
}

// gridTable lays the states out as the grid does. Any other cell shows its symbol.
func (s *solved) gridTable(caption string, entry func(cell envs.GridCell) reports.Cell) reports.Table {
	table := reports.Table{Caption: caption, Header: []string{""}}
	for j := range s.Grid[0] {
		table.Header = append(table.Header, fmt.Sprint("c", j))
	}
	for i, cells := range s.Grid {
		row := texts(fmt.Sprint("r", i))
		for _, cell := range cells {
			if cell.State < 0 {
				row = append(row, reports.Text(cell.Symbol))
			} else {
				row = append(row, entry(cell))
			}
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}

func (s *solved) valueGrid(caption string, v []float64) reports.Table {
	value := valueFormat(v)
	if !slices.ContainsFunc(v, func(x float64) bool { return math.Abs(x-math.Round(x)) > 1e-9*math.Abs(x) }) {
		value = func(x float64) reports.Cell { return reports.Fixed(x, 0) }
	}
	return s.gridTable(caption, func(cell envs.GridCell) reports.Cell { return value(v[cell.State]) })
}

// gridBlocks draws V* and the greedy policy.
func (s *solved) gridBlocks() reports.Document {
	if !s.drawsGrid() {
		return nil
	}
	ties := s.ties()
	policy := s.gridTable("The greedy action, then any that tie with it", func(cell envs.GridCell) reports.Cell {
		if !result.GridCell(cell).IsFloor() {
			return reports.Text(cell.Symbol)
		}
		state, text := cell.State, ""
		for _, action := range append([]string{s.action(s.best.Greedy[state])}, ties[state]...) {
			text += cmp.Or(arrows[action], action)
		}
		return reports.Text(text)
	})
	return reports.Document{s.valueGrid("V*, the value of each cell under the best policy", s.best.V), policy}
}
