package mdp

import (
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// Row returns the part of x, which is by pair, that belongs to state s.
func (m *MDP) Row(x []float64, s int) []float64 { return x[m.First[s]:m.First[s+1]] }

// EpsilonGreedy returns the policy that takes pair greedy[s] in state s, except that with
// probability epsilon it takes any of the state's actions.
func (m *MDP) EpsilonGreedy(greedy []int, epsilon float64) Policy {
	p := make(Policy, len(m.Pairs))
	for s, chosen := range greedy {
		row := m.Row(p, s)
		floats.AddConst(epsilon/float64(len(row)), row)
		p[chosen] += 1 - epsilon
	}
	return p
}

// TargetPolicy returns Target, or the optimal policy in the states that were given no target.
// It is an error if the best actions tie in all of them, since the choice would then be arbitrary.
func (m *MDP) TargetPolicy() (Policy, error) {
	if m.Target != nil {
		return m.Target, nil
	}
	best, err := m.Optimal(0)
	if err != nil {
		return nil, err
	}
	if s := m.undecided(best); s >= 0 {
		var ways []string
		for i := m.First[s]; i < m.First[s+1] && len(ways) < 2; i++ {
			if best.Tied[i] {
				ways = append(ways, m.Actions[m.Pairs[i].Action])
			}
		}
		return nil, m.File.Errorf("state %q has no target, and the best actions tie wherever there is a choice, so the policy to evaluate "+
			`has to be given: write target = %q, target = %q or target = "uniform"`, m.States[s], ways[0], ways[1])
	}
	for s := range m.States {
		if m.hasTarget(s) {
			copy(m.Row(best.Policy, s), m.Row(m.PartTarget, s))
		}
	}
	return best.Policy, nil
}

func (m *MDP) hasTarget(s int) bool {
	return m.PartTarget != nil && slices.Max(m.Row(m.PartTarget, s)) > 0
}

// undecided returns a state whose target is open, if the rewards single out an action in no such
// state. Otherwise it returns -1.
func (m *MDP) undecided(best *Solution) int {
	open := m.openTies(best)
	if len(open) == 0 {
		return -1
	}
	for i, pair := range m.Pairs {
		if _, isOpen := slices.BinarySearch(open, pair.State); !isOpen && !best.Tied[i] && !m.hasTarget(pair.State) {
			return -1
		}
	}
	// Undiscounted, an action that only waits ties with the best, but a policy of waiting does not.
	for s, pair := range newExits(m).rest {
		if pair >= 0 && best.V[s] > 0 {
			return -1
		}
	}
	return open[0]
}

// openTies lists the states without a target where tied actions lead to different places,
// so that the choice among them changes what a learner bootstraps from.
func (m *MDP) openTies(best *Solution) []int {
	alike := func(a, b Outcome) bool {
		return m.Discount(a) == m.Discount(b) && a.Probability == b.Probability && a.Next == b.Next
	}
	onward := func(pair int) []Outcome {
		return slices.DeleteFunc(slices.Clone(m.Pairs[pair].Outcomes), func(o Outcome) bool { return m.Discount(o) == 0 })
	}
	var open []int
	for s, greedy := range best.Greedy {
		for i := m.First[s]; i < m.First[s+1] && !m.hasTarget(s); i++ {
			if i != greedy && best.Tied[i] && !slices.EqualFunc(onward(i), onward(greedy), alike) {
				open = append(open, s)
				break
			}
		}
	}
	return open
}

// CheckCoverage returns an error for each action that target takes and behavior never does.
// No importance ratio can correct for those.
func (m *MDP) CheckCoverage(target, behavior Policy) error {
	var faults input.Faults
	for i, pair := range m.Pairs {
		if target[i] > 0 && behavior[i] == 0 && !faults.Full() {
			var at input.Place
			if m.TargetPlaces != nil {
				at = m.TargetPlaces[pair.State]
			}
			faults.Add(at.Errorf("the target policy takes %q in state %q, but the behavior never does: "+
				"give it a probability above 0 in behavior", m.Actions[pair.Action], m.States[pair.State]))
		}
	}
	return faults.Err()
}

// PairFeatures returns a row of features for each pair: ActionFeatures, or else the state's
// features in a block of columns that belongs to the action.
func (m *MDP) PairFeatures() *sparse.Matrix {
	if m.ActionFeatures != nil {
		return m.ActionFeatures
	}
	_, count := m.Features.Dims()
	var entries []sparse.Entry
	for i, pair := range m.Pairs {
		entries = appendRow(entries, i, pair.Action*count, m.Features.Row(pair.State))
	}
	return sparse.New(len(m.Pairs), count*len(m.Actions), entries)
}

// appendRow appends the entries of v as a row, moved right by shift columns.
func appendRow(entries []sparse.Entry, row, shift int, v sparse.Vector) []sparse.Entry {
	for k, j := range v.Index() {
		entries = append(entries, sparse.Entry{Row: row, Col: shift + int(j), Value: v.Value()[k]})
	}
	return entries
}

// Weights returns a new copy of the initial weights for Features.
func (m *MDP) Weights() []float64 {
	_, count := m.Features.Dims()
	return firstOfLength(count, m.InitialWeights)
}

// PairWeights returns a new copy of the initial weights for PairFeatures. They are the first that
// fits of InitialActionWeights, InitialWeights, InitialWeights repeated for each action, and ones.
func (m *MDP) PairWeights() []float64 {
	return firstOfLength(m.PairFeatureCount(),
		m.InitialActionWeights, m.InitialWeights, slices.Repeat(m.Weights(), len(m.Actions)))
}

// PairFeatureCount returns the length of a row of PairFeatures.
func (m *MDP) PairFeatureCount() int {
	if m.ActionFeatures != nil {
		_, count := m.ActionFeatures.Dims()
		return count
	}
	_, count := m.Features.Dims()
	return count * len(m.Actions)
}

func firstOfLength(length int, candidates ...[]float64) []float64 {
	for _, weights := range candidates {
		if len(weights) == length {
			return slices.Clone(weights)
		}
	}
	return slices.Repeat([]float64{1}, length)
}
