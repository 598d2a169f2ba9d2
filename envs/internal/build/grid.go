package build

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A Grid is a gridworld drawn as text. Its floor cells are the states. A move into a wall or off
// the edge stays put, and one into a cliff leads back to the start. Goals, pits and numbers are
// exits, which end the episode.
type Grid struct {
	At   input.Place
	Rows []Name
	Slip float64 // the probability of moving at a right angle, half to each side

	StepReward, GoalReward, PitReward, CliffReward float64
	// PaysNextStep makes each exit a state, in which any action collects its reward.
	PaysNextStep bool
}

// The letters of a grid.
const floor, start, wall, goal, pit, cliff = ".", "S", "#", "G", "X", "C"

// symbols gives each letter's meaning. F and H are FrozenLake's.
var symbols = map[rune]string{'.': floor, 'F': floor, 'S': start, '#': wall, 'G': goal, 'X': pit, 'H': pit, 'C': cliff}

// GridActions names the moves on a grid.
var GridActions = []string{"up", "down", "left", "right"}

// GridMoves holds the change of row and column under each action.
var GridMoves = [][2]int{{-1, 0}, {1, 0}, {0, -1}, {0, 1}}

// exit returns what a cell pays, if it is an exit.
func (g Grid) exit(symbol string) (reward float64, isExit bool) {
	switch symbol {
	case floor, start, wall, cliff:
		return 0, false
	case goal:
		return g.GoalReward, true
	case pit:
		return g.PitReward, true
	}
	reward, _ = input.Of(symbol).Number()
	return reward, true
}

// gridRow splits a row into cells: each letter is one, and so is each number between spaces.
func (d *Draft) gridRow(row Name) (cells []mdp.GridCell, sound bool) {
	for field := range strings.FieldsSeq(strings.ReplaceAll(row.Text, "−", "-")) {
		if strings.ContainsFunc(field, unicode.IsDigit) {
			if _, err := input.Of(field).Number(); err != nil {
				d.Fail(row.At, "grid: %s is no number: part the cells by spaces, as in `. . -1 0.5`", input.Of(field))
				return nil, false
			}
			cells = append(cells, mdp.GridCell{State: -1, Symbol: field})
			continue
		}
		for _, letter := range field {
			symbol, ok := symbols[unicode.ToUpper(letter)]
			if !ok {
				d.Fail(row.At, "grid: unknown cell %q: use . for floor, # for a wall, S for a start, G for a goal, X for a pit, "+
					"C for a cliff, and a number for an exit that pays it", letter)
				return nil, false
			}
			cells = append(cells, mdp.GridCell{State: -1, Symbol: symbol})
		}
	}
	return cells, true
}

// layOut reads the drawing and adds its states, named by row and column from 0, as in r0c2.
func (d *Draft) layOut(g Grid) (sound bool) {
	sound = true
	size := 0
	for i, row := range g.Rows {
		size += len(row.Text)
		if !d.fits(row.At, size, 40*MaxStates, "characters in the grid", "make it smaller") {
			return false
		}
		cells, ok := d.gridRow(row)
		d.Grid = append(d.Grid, cells)
		if ok && d.Grid[0] != nil && len(cells) != len(d.Grid[0]) {
			d.Fail(row.At, "grid: row %d has %d cells, but the first has %d: make them equal, with . for floor (spaces are ignored)", i+1, len(cells), len(d.Grid[0]))
			ok = false
		}
		sound = sound && ok
		for j, cell := range cells {
			if d.Stopped() {
				return false
			}
			if _, isExit := g.exit(cell.Symbol); cell.Symbol == floor || cell.Symbol == start || isExit && g.PaysNextStep {
				cells[j].State = d.AddState(Name{Text: fmt.Sprintf("r%dc%d", i, j), At: row.At})
				d.Cells = append(d.Cells, [2]int{i, j})
			}
		}
	}
	return sound && !d.Stopped()
}

// drawn lists the states of the cells that have a symbol.
func (d *Draft) drawn(symbol string) (states []int) {
	for _, cell := range slices.Concat(d.Grid...) {
		if cell.Symbol == symbol {
			states = append(states, cell.State)
		}
	}
	return states
}

// AddGrid adds the states, actions and outcomes of a grid, and reports whether it could.
func (d *Draft) AddGrid(g Grid) bool {
	if !d.layOut(g) {
		return false
	}
	starts := d.drawn(start)
	if starts == nil && d.drawn(cliff) != nil {
		d.Fail(g.At, "grid has a cliff, which leads back to the start, but no start: draw an S")
		return false
	}
	if starts == nil {
		starts = d.drawn(floor)
	}
	if starts == nil {
		d.Fail(g.At, "grid has no cell to stand on: draw at least one S or .")
		return false
	}
	d.Start = make([]float64, len(d.Cells))
	for _, s := range starts {
		d.Start[s] = 1 / float64(len(starts))
	}
	d.ListActions(Names(GridActions))
	var outcomes []mdp.Outcome
	for s, at := range d.Cells {
		reward, isExit := g.exit(d.Grid[at[0]][at[1]].Symbol)
		for a, move := range GridMoves {
			outcomes = d.move(outcomes[:0], g, starts, s, move, 1-g.Slip)
			outcomes = d.move(outcomes, g, starts, s, [2]int{move[1], move[0]}, g.Slip/2)
			outcomes = d.move(outcomes, g, starts, s, [2]int{-move[1], -move[0]}, g.Slip/2)
			if isExit {
				outcomes = append(outcomes[:0], mdp.Outcome{Probability: 1, Reward: reward, Done: true})
			}
			if !d.Reserve(g.At, len(outcomes)) {
				return false
			}
			d.AddOutcomes(s, a, g.At, outcomes...)
		}
	}
	return true
}

// move appends what comes of a step from state s in one direction, which is taken with probability p.
func (d *Draft) move(outcomes []mdp.Outcome, g Grid, starts []int, s int, step [2]int, p float64) []mdp.Outcome {
	i, j := d.Cells[s][0]+step[0], d.Cells[s][1]+step[1]
	if i < 0 || i >= len(d.Grid) || j < 0 || j >= len(d.Grid[i]) || d.Grid[i][j].Symbol == wall {
		return append(outcomes, mdp.Outcome{Probability: p, Next: s, Reward: g.StepReward})
	}
	cell := d.Grid[i][j]
	if cell.State >= 0 {
		return append(outcomes, mdp.Outcome{Probability: p, Next: cell.State, Reward: g.StepReward})
	}
	if reward, isExit := g.exit(cell.Symbol); isExit {
		return append(outcomes, mdp.Outcome{Probability: p, Reward: reward, Done: true})
	}
	for _, next := range starts {
		outcomes = append(outcomes, mdp.Outcome{Probability: p / float64(len(starts)), Next: next, Reward: g.CliffReward})
	}
	return outcomes
}
