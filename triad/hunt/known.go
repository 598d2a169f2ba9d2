package hunt

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/combin"

	"example.com/triadlab.git/envs"
)

// A Match is a built-in environment with the shape of a find: as many states and features, and a
// target policy that can make the same moves once the states are renamed.
type Match struct {
	Env    string `json:"env"`
	Source string `json:"source"`
	// Differs lists the parts that still differ, such as Features. If it is empty, the two are the
	// same but for their names, and the order and scale of their features.
	Differs []string `json:"differs"`
}

// The parts in which two MDPs of one shape can differ.
const (
	Features    = "features"
	Transitions = "transitions"
	Policies    = "policies"
	Rewards     = "rewards"
	Discount    = "discount"
)

// mostMatched is the most states for which every renaming is tried.
const mostMatched = 7

// closestBuiltin returns the built-in environment that differs least from m, or nil if none has
// its shape. Built-ins have their default parameters.
func closestBuiltin(m *envs.MDP) (closest *Match) {
	for _, builtin := range envs.Catalog() {
		known, err := envs.Open(builtin.Name, "", nil)
		if err != nil {
			continue
		}
		if differs, ok := compare(m, known); ok && (closest == nil || len(differs) < len(closest.Differs)) {
			closest = &Match{builtin.Name, builtin.Source, differs}
		}
	}
	return closest
}

// compare returns the fewest parts in which two MDPs differ under any renaming of states.
func compare(a, b *envs.MDP) (differs []string, sameShape bool) {
	n := len(a.States)
	if n != len(b.States) || n > mostMatched || b.Target == nil || b.Features == nil || b.ActionFeatures != nil {
		return nil, false
	}
	orders := combin.Permutations(n, n)
	shape, parts := describe(a, orders[0])
	for _, order := range orders {
		otherShape, otherParts := describe(b, order)
		if shape != otherShape {
			continue
		}
		unlike := slices.DeleteFunc([]string{Features, Transitions, Policies, Rewards, Discount}, func(p string) bool { return parts[p] == otherParts[p] })
		if !sameShape || len(unlike) < len(differs) {
			differs, sameShape = unlike, true
		}
	}
	return differs, sameShape
}

// describe writes out an MDP's shape and parts, with its states in the given order. The text does
// not depend on the order of actions and features, or on the scale of each feature.
func describe(m *envs.MDP, order []int) (shape string, parts map[string]string) {
	n := len(order)
	parts = map[string]string{}
	for _, state := range order {
		moves := make([]bool, n+1) // by next state, and last the episode's end
		actions := map[string][]string{}
		for pair := m.First[state]; pair < m.First[state+1]; pair++ {
			next, reward, discount := make([]float64, n+1), 0.0, 0.0
			for _, o := range m.Pairs[pair].Outcomes {
				to := n
				if !o.Done {
					to = slices.Index(order, o.Next)
				}
				next[to] += o.Probability
				reward += o.Probability * o.Reward
				discount = max(discount, m.Discount(o))
				moves[to] = moves[to] || m.Target[pair] > 0
			}
			add := func(part string, numbers ...float64) {
				actions[part] = append(actions[part], fmt.Sprintf("%.9f", numbers))
			}
			add(Transitions, next...)
			add(Policies, slices.Concat(next, []float64{m.Target[pair], m.Behavior[pair]})...)
			add(Discount, discount)
			if reward != 0 {
				add(Rewards, append(next, reward)...)
			}
		}
		if m.Weighting != nil {
			parts[Policies] += fmt.Sprintf("%.9f", m.Weighting[state])
		}
		for _, part := range []string{Transitions, Policies, Rewards, Discount} {
			slices.Sort(actions[part])
			if part == Discount {
				actions[part] = slices.Compact(actions[part])
			}
			parts[part] += fmt.Sprint(actions[part])
		}
		shape += fmt.Sprint(moves)
	}
	features := m.Features.Dense()
	_, size := features.Dims()
	columns := make([]string, size)
	for j := range columns {
		column := make([]float64, n)
		for i, state := range order {
			column[i] = features.At(state, j)
		}
		if first := slices.IndexFunc(column, func(x float64) bool { return x != 0 }); first >= 0 {
			floats.Scale(math.Copysign(1/floats.Norm(column, 2), column[first]), column)
			floats.AddConst(0, column) // −0 + 0 is 0
		}
		columns[j] = fmt.Sprintf("%.9f", column)
	}
	slices.Sort(columns)
	parts[Features] = fmt.Sprint(columns)
	return fmt.Sprint(size, shape), parts
}
