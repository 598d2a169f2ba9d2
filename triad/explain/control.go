package explain

import (
	"slices"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/result"
)

// A Greedy is a greedy policy. Control has a matrix M for each, so any verdict holds only while
// the policy does.
type Greedy struct {
	Initial bool              `json:"initial"` // it is greedy under the initial weights
	Optimal bool              `json:"optimal"` // it is the best policy of its kind
	Final   bool              `json:"final"`   // the mean flow ends on it
	Actions []string          `json:"actions"` // by state
	Verdict result.Prediction `json:"verdict"`
	// MinEigenvalue is the least real part among the non-zero eigenvalues of its M.
	MinEigenvalue result.Number `json:"min_eigenvalue"`
	// Lasts reports that the policy stays greedy while the weights run away.
	Lasts bool `json:"lasts"`
}

// policies examines the greedy policy that is under study, then the optimal and the initial one.
func (s *Study) policies() []Greedy {
	m, optimal, initial := s.cell.Task.MDP, s.cell.Task.Greedy(nil, s.cell.Task.Target), predict.FirstGreedy(s.cell)
	var policies []Greedy
	var seen [][]int
	for _, pairs := range [][]int{s.greedy(s.cell.Task), optimal, initial} {
		if slices.ContainsFunc(seen, func(other []int) bool { return slices.Equal(other, pairs) }) {
			continue
		}
		f := predict.Under(s.cell, pairs)
		t := predicted(s.cell, f)
		g := Greedy{
			Initial: slices.Equal(pairs, initial), Optimal: slices.Equal(pairs, optimal),
			Final: seen == nil && s.forecast.Flow.Paths != nil, Verdict: t.Verdict, MinEigenvalue: t.MinEigenvalue,
		}
		for _, pair := range pairs {
			g.Actions = append(g.Actions, m.Actions[m.Pairs[pair].Action])
		}
		g.Lasts = g.Verdict == result.Unstable && f.Update.Escape(s.cell.Task, pairs) != nil
		policies, seen = append(policies, g), append(seen, pairs)
	}
	return policies
}

// greedy returns the pairs of the greedy policy under study, on a task. It is nil in prediction.
func (s *Study) greedy(t *cell.Task) []int {
	if !t.Control || s.held() {
		return s.forecast.Greedy
	}
	return t.Greedy(nil, t.Target)
}

// held reports that the policy under study is not the optimal one, which follows the settings.
func (s *Study) held() bool {
	return s.forecast.Greedy != nil && !slices.Equal(s.forecast.Greedy, s.cell.Task.Greedy(nil, s.cell.Task.Target))
}
