package explain

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/result"
)

// An Example is one transition at the initial weights, with the semi-gradient step w ← w + α ρ δ ∇v(s)
// that it would bring about. Under Monte Carlo, its Reward is a return equal to the true value.
type Example struct {
	From   int    `json:"from"` // among the Points
	To     int    `json:"to"`   // likewise; From where the Discount is 0
	Action string `json:"action"`

	Reward   float64 `json:"reward"`
	Discount float64 `json:"discount"`
	Target   float64 `json:"target"`   // π(a|s)
	Behavior float64 `json:"behavior"` // b(a|s)
	Ratio    float64 `json:"ratio"`    // 1 in control, where the action is part of the point

	Delta     result.Number   `json:"delta"`
	Weights   []result.Number `json:"weights"` // after the step
	FromAfter result.Number   `json:"from_after"`
	ToAfter   result.Number   `json:"to_after"`
}

// start returns the first seed's initial weights.
func (s *Study) start() []float64 { return s.cell.Approximator.Start(s.cell.Seed(0)) }

// dataAt returns the data that the estimates v bring about: in control, under their greedy policy.
func (s *Study) dataAt(v []float64) (data *cell.Data, greedy []int, err error) {
	if s.cell.Task.Control {
		greedy = s.cell.Task.Greedy(nil, v)
	}
	data, err = s.cell.Task.DataUnder(greedy)
	return data, greedy, err
}

// example picks the transition that counts most in the mean update or, in a cell that is unstable,
// the one that does most to push an estimate outward. It returns nil if an update spans several.
func (s *Study) example(unstable bool) *Example {
	start := s.start()
	m, v := s.cell.Task.MDP, s.cell.Approximator.Values(start)
	data, greedy, err := s.dataAt(v)
	if err != nil || s.cell.Settings.N > 1 || s.cell.Settings.Method.Batch {
		return nil
	}
	var chosen *Example
	most := math.Inf(-1)
	for i, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			e := Example{
				From: pair.State, To: o.Next, Action: m.Actions[pair.Action], Reward: o.Reward, Discount: m.Discount(o),
				Target: data.Target[i], Behavior: data.Acting[i], Ratio: data.Target[i] / data.Acting[i],
			}
			share := data.StateVisits[pair.State] * e.Target * o.Probability
			if greedy != nil {
				e.From, e.Ratio, share = i, 1, data.Visits[i]*o.Probability
			}
			if !s.cell.Settings.Bootstrapping {
				e.Reward, e.Discount, e.Ratio = s.cell.Task.Truth[e.From], 0, 1
			}
			if e.Discount == 0 {
				e.To = e.From
			} else if greedy != nil {
				e.To = greedy[o.Next]
			}
			delta := e.Reward + e.Discount*v[e.To] - v[e.From]
			weight := share * math.Abs(delta)
			if unstable && v[e.From] != 0 {
				weight = share * delta * v[e.From]
			}
			if share > 0 && weight > most {
				e.Delta, chosen, most = result.Number(delta), &e, weight
			}
		}
	}
	if chosen != nil {
		f := s.cell.Approximator.New(start, cell.NoLimit)
		f.Ascend([]approx.Term{{Point: chosen.From, Scale: s.cell.Settings.Alpha * chosen.Ratio * float64(chosen.Delta)}})
		chosen.Weights = result.Numbers(f.Weights())
		chosen.FromAfter, chosen.ToAfter = result.Number(f.Value(chosen.From)), result.Number(f.Value(chosen.To))
	}
	return chosen
}

// mostBackedUp is the most points whose backups are followed.
const mostBackedUp = 16

// backups follows the initial estimates v through a few rounds of v ← Π T v. T is the one-step
// Bellman backup, and Π changes the weights least to fit it by least squares, weighted by d.
func (s *Study) backups() (backups, projections [][]result.Number) {
	const rounds = 4
	features := s.cell.Approximator.Gradients()
	if features == nil || s.cell.Approximator.Points > mostBackedUp || !s.cell.Settings.Bootstrapping {
		return nil, nil
	}
	w := slices.Clone(s.start())
	for v := s.cell.Approximator.Values(w); len(backups) < rounds; {
		data, _, err := s.dataAt(v)
		if err != nil {
			break
		}
		backup := make([]float64, len(v))
		for _, move := range s.cell.Task.Problem(data, nil).Moves {
			backup[move.From] += move.Probability * move.Ratio * (move.Reward + move.Discount*v[move.To])
		}
		weighted, errors := mat.NewDense(len(v), len(w), nil), mat.NewVecDense(len(v), nil)
		for point, d := range data.Visits {
			features.Row(point).AddTo(weighted.RawRowView(point), math.Sqrt(d))
			errors.SetVec(point, math.Sqrt(d)*(backup[point]-v[point]))
		}
		var svd mat.SVD
		if !svd.Factorize(weighted, mat.SVDThin) || svd.Rank(1e-12) == 0 {
			break
		}
		var change mat.VecDense
		svd.SolveVecTo(&change, errors, svd.Rank(1e-12))
		floats.Add(w, change.RawVector().Data)
		v = s.cell.Approximator.Values(w)
		backups, projections = append(backups, result.Numbers(backup)), append(projections, result.Numbers(v))
	}
	return backups, projections
}
