package hunt

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
)

// A design is a small endless MDP, in a form that is easy to draw and to alter.
type design struct {
	features [][]float64 // by state
	behavior [][]float64 // by state and action
	moves    [][]move    // by state and action
	target   []int       // the one action of each state; in control, the greedy one
	binary   bool        // every feature is 0 or 1, and mutate keeps it so
}

// A move leads to next[0] with probability split, and else to next[1].
type move struct {
	next          [2]int
	split, reward float64
}

// exploration is the share of a behavior that is uniform. It keeps ratios small enough to train with.
const exploration = 0.1

// draw returns one MDP of the census.
func (o Options) draw(index int) design {
	return drawDesign(o.random(drawing, index), o.States, o.Actions, o.Features)
}

// drawDesign draws everything uniformly, but that some action of each state can lead to the next
// round a ring. So the behavior visits every state, and each run sees the same distribution.
func drawDesign(r *rand.Rand, states, actions, features int) design {
	d := design{grid[float64](states, features), grid[float64](states, actions), grid[move](states, actions), make([]int, states), false}
	for s := range states {
		for j := range features {
			d.features[s][j] = 2*r.Float64() - 1
		}
		for a := range actions {
			d.moves[s][a] = move{[2]int{r.IntN(states), r.IntN(states)}, 0.1 + 0.8*r.Float64(), 2*r.Float64() - 1}
		}
		d.moves[s][r.IntN(actions)].next[0], d.target[s] = (s+1)%states, r.IntN(actions)
		drawShares(r, d.behavior[s], exploration)
	}
	return d
}

// binarized returns d with 1 in place of each positive feature, and 0 in place of the rest.
func (d design) binarized() design {
	d = d.clone()
	d.binary = true
	for _, row := range d.features {
		for j, x := range row {
			row[j] = max(math.Ceil(x), 0)
		}
	}
	return d
}

func grid[T any](rows, columns int) [][]T {
	return slices.AppendSeq(make([][]T, 0, rows), slices.Chunk(make([]T, rows*columns), columns))
}

func cloneGrid[T any](g [][]T) [][]T {
	other := grid[T](len(g), len(g[0]))
	for i, row := range g {
		copy(other[i], row)
	}
	return other
}

func (d design) clone() design {
	return design{cloneGrid(d.features), cloneGrid(d.behavior), cloneGrid(d.moves), slices.Clone(d.target), d.binary}
}

// mutate returns d with a few things changed.
func (d design) mutate(r *rand.Rand) design {
	d = d.clone()
	for more := true; more; more = r.IntN(2) == 0 {
		s, a := r.IntN(len(d.moves)), r.IntN(len(d.moves[0]))
		switch m := &d.moves[s][a]; r.IntN(8) {
		case 0:
			d.target[s] = a
		case 1:
			m.next[r.IntN(2)] = r.IntN(len(d.moves))
		case 2:
			m.next[0] = r.IntN(len(d.moves))
			m.next[1] = m.next[0]
		case 3:
			m.split = 0.1 + 0.8*r.Float64()
		case 4:
			nudgeShares(r, d.behavior[s], exploration)
		default:
			x := &d.features[s][r.IntN(len(d.features[s]))]
			if d.binary {
				*x = 1 - *x
			} else {
				*x = min(max(*x+r.NormFloat64()*r.Float64()/2, -1), 1)
			}
		}
	}
	return d
}

// connected reports that the behavior can reach every state from every other.
func (d design) connected() bool {
	reached, reaches := [MaxStates]bool{true}, [MaxStates]bool{true} // from the first state, and to it
	for range d.moves {                                              // each sweep adds a state, if any is to be added
		for s, moves := range d.moves {
			for _, m := range moves {
				for _, next := range m.next {
					reached[next], reaches[s] = reached[next] || reached[s], reaches[s] || reaches[next]
				}
			}
		}
	}
	return !slices.Contains(reached[:len(d.moves)], false) && !slices.Contains(reaches[:len(d.moves)], false)
}

var stateNames = sync.OnceValue(func() []string {
	names := make([]string, MaxStates)
	for s := range names {
		names[s] = "s" + strconv.Itoa(s+1)
	}
	return names
})

var actionNames = [MaxActions]string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"}

// mdp builds the MDP directly. A design is valid as it stands, and the checks of envs.Spec would
// take longer than all eight cells.
func (d design) mdp(gamma float64) *envs.MDP {
	states, actions := len(d.moves), len(d.moves[0])
	m := &envs.MDP{
		Name: "random", Gamma: gamma, States: stateNames()[:states:states], Actions: actionNames[:actions:actions],
		Pairs: make([]envs.Pair, 0, states*actions), First: make([]int, states+1), Start: make([]float64, states),
		Behavior: slices.Concat(d.behavior...), Target: make(envs.Policy, states*actions), Features: sparse.FromRows(d.features),
	}
	floats.AddConst(1/float64(states), m.Start)
	outcomes := make([]envs.Outcome, 0, 2*states*actions)
	for s, moves := range d.moves {
		m.First[s+1], m.Target[s*actions+d.target[s]] = (s+1)*actions, 1
		for a, move := range moves {
			first := len(outcomes)
			if move.next[0] == move.next[1] {
				outcomes = append(outcomes, envs.Outcome{Probability: 1, Next: move.next[0], Reward: move.reward})
			} else {
				outcomes = append(outcomes, envs.Outcome{Probability: move.split, Next: move.next[0], Reward: move.reward},
					envs.Outcome{Probability: 1 - move.split, Next: move.next[1], Reward: move.reward})
			}
			m.Pairs = append(m.Pairs, envs.Pair{State: s, Action: a, Outcomes: outcomes[first:]})
		}
	}
	return m
}

// greedy returns the target's pair in each state.
func (d design) greedy() []int {
	pairs := slices.Clone(d.target)
	for s := range pairs {
		pairs[s] += s * len(d.moves[0])
	}
	return pairs
}
