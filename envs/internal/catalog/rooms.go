package catalog

import (
	"fmt"
	"maps"
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
)

func init() {
	Register(Builtin{
		Name:    "rooms",
		Summary: "TD is stable, but long products of ratios give traces a huge variance",
		Source:  "Ghiassian and Sutton (2021), as in their published code",
		Params: []Param{
			{Name: "room", Doc: "the room whose values are learned", Default: roomNames[0], Choices: roomNames},
			{Name: "hallway", Doc: "which of the room's two hallways the target heads for", Default: "clockwise", Choices: []string{"clockwise", "counterclockwise"}},
			{Name: "high_variance", Doc: "in one cell of each room the behavior takes one move with probability 0.97", Default: false},
		},
		Build: rooms,
	})
}

// A spot is a cell of the four rooms: x runs to the right and y upward, from 0 to 10.
type spot struct{ x, y int }

// The rooms in clockwise order, their corners, and the hallway that leads on from each.
var (
	roomNames   = []string{"lower-left", "upper-left", "upper-right", "lower-right"}
	roomCorners = [][2]spot{{{0, 0}, {4, 4}}, {{0, 6}, {4, 10}}, {{6, 5}, {10, 10}}, {{6, 0}, {10, 3}}}
	hallways    = []spot{{1, 5}, {5, 8}, {8, 4}, {5, 1}}
)

func (p spot) name() string { return fmt.Sprintf("x%dy%d", p.x, p.y) }

func (p spot) in(room int) bool {
	low, high := roomCorners[room][0], roomCorners[room][1]
	return low.x <= p.x && p.x <= high.x && low.y <= p.y && p.y <= high.y
}

func (p spot) open() bool {
	return p.in(0) || p.in(1) || p.in(2) || p.in(3) || slices.Contains(hallways, p)
}

func (p spot) after(action int) spot {
	if next := (spot{p.x + build.GridMoves[action][1], p.y - build.GridMoves[action][0]}); next.open() {
		return next
	}
	return p
}

// features are three tilings of two by two tiles.
func (p spot) features() []float64 {
	x := make([]float64, 12)
	for k, cut := range []int{10, 7, 4} {
		x[4*k+min(p.x/cut, 1)+2*min(p.y/cut, 1)] = 1
	}
	return x
}

func (p spot) behavior(action int, highVariance bool) float64 {
	favored, ok := map[spot]string{{1, 1}: "left", {1, 8}: "left", {8, 1}: "right", {8, 8}: "right"}[p]
	switch {
	case !ok || !highVariance:
		return 0.25
	case build.GridActions[action] == favored:
		return 0.97
	}
	return 0.01
}

// rooms is one of the task's eight predictions. It learns only in its room and in the other hallway,
// so those are the states. A move that leaves them cuts the return, and leads straight to where the
// behavior next comes back: the updates are those of the whole task, without the idle steps between.
func rooms(a Args) (*mdp.MDP, error) {
	room, highVariance := slices.Index(roomNames, a.Text("room")), a.Bool("high_variance")
	goal, other := hallways[room], hallways[(room+3)%4]
	if a.Text("hallway") != "clockwise" {
		goal, other = other, goal
	}
	active := func(p spot) bool { return p.in(room) || p == other }
	var spots []spot
	for k := range 11 * 11 {
		if p := (spot{k % 11, k / 11}); p.open() {
			spots = append(spots, p)
		}
	}
	distance := distances(goal, active)
	spec := build.Spec{Gamma: 0.9, Actions: build.GridActions, InitialWeights: make([]float64, 12), Defaults: settings("prediction", 0.01, 100_000)}
	var err error
	if spec.Start, err = comeback(spots, spot{0, 0}, active, highVariance); err != nil {
		return nil, err
	}
	for _, p := range slices.DeleteFunc(slices.Clone(spots), func(p spot) bool { return !active(p) }) {
		state := build.State{Name: p.name(), Features: p.features(), Behavior: build.Shares{}, Target: build.Shares{}}
		for action, name := range build.GridActions {
			next := p.after(action)
			state.Behavior[name] = p.behavior(action, highVariance)
			if steps, ok := distance[next]; ok && steps < distance[p] {
				state.Target[name] = 1
			}
			move, arrivals := build.Transition{From: []string{p.name()}, Action: name}, build.Shares{next.name(): 1}
			if !active(next) {
				move.Gamma = new(0.0)
				if arrivals, err = comeback(spots, next, active, highVariance); err != nil {
					return nil, err
				}
			}
			if next == goal {
				move.Reward = 1
			}
			for _, to := range slices.Sorted(maps.Keys(arrivals)) {
				move.To, move.Probability = []string{to}, arrivals[to]
				spec.Transitions = append(spec.Transitions, move)
			}
		}
		for name := range state.Target {
			state.Target[name] /= float64(len(state.Target))
		}
		spec.States = append(spec.States, state)
	}
	m, err := spec.Build()
	if err == nil {
		m.Grid = roomGrid(m, room, goal)
	}
	return m, err
}

// roomGrid lays out a room with its inner walls, which hold its two hallways.
func roomGrid(m *mdp.MDP, room int, goal spot) (grid [][]mdp.GridCell) {
	low, high := roomCorners[room][0], roomCorners[room][1]
	for y := min(high.y+1, 10); y >= max(low.y-1, 0); y-- {
		var row []mdp.GridCell
		for x := max(low.x-1, 0); x <= min(high.x+1, 10); x++ {
			cell := mdp.GridCell{State: slices.Index(m.States, spot{x, y}.name()), Symbol: "."}
			if (spot{x, y}) == goal {
				cell.Symbol = "G"
			} else if cell.State < 0 {
				cell.Symbol = "#"
			}
			row = append(row, cell)
		}
		grid = append(grid, row)
	}
	return grid
}

// distances returns the number of moves to the goal through active spots.
func distances(goal spot, active func(spot) bool) map[spot]int {
	distance, queue := map[spot]int{goal: 0}, []spot{goal}
	for k := 0; k < len(queue); k++ {
		for action := range build.GridActions {
			next := queue[k].after(action)
			if _, seen := distance[next]; !seen && active(next) {
				distance[next], queue = distance[queue[k]]+1, append(queue, next)
			}
		}
	}
	return distance
}

// comeback returns where the behavior, from a spot, is first in an active one: the expected visits
// (I − Kᵀ)⁻¹ e of the chain K that stops there.
func comeback(spots []spot, from spot, active func(spot) bool, highVariance bool) (build.Shares, error) {
	var transposed []sparse.Entry
	for i, p := range spots {
		for action := range build.GridActions {
			if !active(p) {
				transposed = append(transposed, sparse.Entry{Row: slices.Index(spots, p.after(action)), Col: i, Value: p.behavior(action, highVariance)})
			}
		}
	}
	visits, err := sparse.ResolveVec(sparse.New(len(spots), len(spots), transposed), oneHot(slices.Index(spots, from), len(spots)))
	arrivals := build.Shares{}
	for i, share := range visits {
		if active(spots[i]) && share > 0 {
			arrivals[spots[i].name()] = share
		}
	}
	return arrivals, err
}
