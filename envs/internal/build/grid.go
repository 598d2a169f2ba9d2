package build

import (
	"fmt"
	"strings"
	"unicode"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A Grid is a gridworld drawn as text. Its floor cells are the states; entering a goal or a pit
// ends the episode, and a move into a wall or off the edge stays put.
type Grid struct {
	At                                input.Place
	Rows                              []Name
	Slip                              float64 // the probability of moving at a right angle, half to each side
	StepReward, GoalReward, PitReward float64
}

// What a cell can be. FrozenLake's F and H serve for floor and pit.
const FloorCell, StartCell, WallCell, GoalCell, PitCell = '.', 'S', '#', 'G', 'X'

var cellKinds = map[rune]byte{
	FloorCell: FloorCell, StartCell: StartCell, WallCell: WallCell, GoalCell: GoalCell, PitCell: PitCell,
	'F': FloorCell, 'H': PitCell,
}

// GridActions names the moves on a grid.
var GridActions = []string{"up", "down", "left", "right"}

// GridMoves holds the change of row and column under each action.
var GridMoves = [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

// drawing returns the kind of each cell, and whether the grid is sound. Spaces are ignored.
func (d *Draft) drawing(g Grid) (cells [][]byte, sound bool) {
	sound = true
	for i, row := range g.Rows {
		var kinds []byte
		known := true
		for _, letter := range strings.Join(strings.Fields(row.Text), "") {
			kind, ok := cellKinds[unicode.ToUpper(letter)]
			if !ok && known {
				d.Fail(row.At, "grid: unknown cell %q: use . for floor, # for a wall, S for a start, G for a goal and X for a pit", letter)
				known, sound = false, false
			}
			kinds = append(kinds, kind)
		}
		if cells = append(cells, kinds); len(kinds) != len(cells[0]) {
			d.Fail(row.At, "grid: row %d has %d cells, but the first has %d: make them equal, with . for floor (spaces are ignored)", i+1, len(kinds), len(cells[0]))
			sound = false
		}
		if d.Stopped() {
			break
		}
	}
	return cells, sound
}

// AddGrid reports whether the grid could be added. States are named by row and column from 0, as in r0c2.
func (d *Draft) AddGrid(g Grid) bool {
	cells, sound := d.drawing(g)
	if !sound {
		return false
	}
	stateAt, starts := map[[2]int]int{}, 0
	for i, row := range cells {
		for j, kind := range row {
			if kind == FloorCell || kind == StartCell {
				stateAt[[2]int{i, j}] = d.AddState(Name{Text: fmt.Sprintf("r%dc%d", i, j), At: g.Rows[i].At})
				d.Cells = append(d.Cells, [2]int{i, j})
			}
			if kind == StartCell {
				starts++
			}
			if d.Stopped() {
				return false
			}
		}
	}
	if len(d.Cells) == 0 {
		d.Fail(g.At, "grid has no cell to stand on: draw at least one S or .")
		return false
	}
	d.ListActions(Names(GridActions))
	outcome := func(s int, move [2]int, probability float64) mdp.Outcome {
		i, j := d.Cells[s][0]+move[0], d.Cells[s][1]+move[1]
		switch {
		case i < 0 || i >= len(cells) || j < 0 || j >= len(cells[i]) || cells[i][j] == WallCell:
			return mdp.Outcome{Probability: probability, Next: s, Reward: g.StepReward}
		case cells[i][j] == GoalCell:
			return mdp.Outcome{Probability: probability, Done: true, Reward: g.GoalReward}
		case cells[i][j] == PitCell:
			return mdp.Outcome{Probability: probability, Done: true, Reward: g.PitReward}
		}
		return mdp.Outcome{Probability: probability, Next: stateAt[[2]int{i, j}], Reward: g.StepReward}
	}
	if starts > 0 {
		d.Start = make([]float64, len(d.Cells))
	}
	for s, cell := range d.Cells {
		if cells[cell[0]][cell[1]] == StartCell {
			d.Start[s] = 1 / float64(starts)
		}
		for a, move := range GridMoves {
			d.AddOutcomes(s, a, g.At, outcome(s, move, 1-g.Slip),
				outcome(s, [2]int{move[1], move[0]}, g.Slip/2), outcome(s, [2]int{-move[1], -move[0]}, g.Slip/2))
		}
	}
	return true
}
