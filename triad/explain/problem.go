package explain

import (
	"cmp"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// A State is one state, as the learner meets it.
type State struct {
	Name    string   `json:"name"`
	Visits  float64  `json:"visits"` // its share of the updates
	Actions []Action `json:"actions"`
}

// An Action holds its probabilities under the policy that is learned and the one that acts.
type Action struct {
	Name     string        `json:"name"`
	Target   float64       `json:"target"`
	Behavior float64       `json:"behavior"`
	Ratio    result.Number `json:"ratio"`
}

// A Point is what has a value: a state in prediction, and a state with an action in control.
type Point struct {
	State  string  `json:"state"`
	Action string  `json:"action,omitempty"`
	Visits float64 `json:"visits"`
	// Targets is how much its estimate counts in the one-step targets of all updates: Σ d(s) γ P(s, ·).
	// On-policy that is never more than Visits.
	Targets  float64   `json:"targets"`
	Features []Feature `json:"features"` // those that are not zero; none for a network

	Start      result.Number `json:"start"`
	True       result.Number `json:"true"`
	FixedPoint result.Number `json:"fixed_point"`
	BestFit    result.Number `json:"best_fit"`
	Runaway    result.Number `json:"runaway"` // the value of the runaway direction
	// Push is the share of its updates in pushing the weights of a network outward, as they run away.
	Push float64 `json:"push,omitempty"`
}

// A Feature is the factor on one weight, which counts from 0.
type Feature struct {
	Weight int     `json:"weight"`
	Value  float64 `json:"value"`
}

// A Runaway is the direction in which the mean grows fastest.
type Runaway struct {
	// Direction is a unit vector: the weights, then whatever else the rule learns.
	Direction []float64 `json:"direction"`
	// Turn is how many steps the weights take to go once round, if they spiral.
	Turn result.Number `json:"turn"`
}

// A Fit is the weights of least value error, nearest to the initial ones.
type Fit struct {
	Weights []float64     `json:"weights"`
	Error   result.Number `json:"error"`
}

func (s *Study) data() *cell.Data { return cmp.Or(s.forecast.Data, &s.cell.Task.Data) }

func (s *Study) states() []State {
	m, d := s.cell.Task.MDP, s.data()
	states := make([]State, len(m.States))
	for i, pair := range m.Pairs {
		state := &states[pair.State]
		state.Name, state.Visits = m.States[pair.State], d.StateVisits[pair.State]
		state.Actions = append(state.Actions, Action{m.Actions[pair.Action], d.Target[i], d.Acting[i], result.Number(d.Target[i] / d.Acting[i])})
	}
	return states
}

func (s *Study) points() []Point {
	m, features := s.cell.Task.MDP, s.cell.Approximator.Gradients()
	points := make([]Point, s.cell.Approximator.Points)
	for i, start := range s.cell.Approximator.Values(s.start()) {
		p := Point{
			Visits: s.data().Visits[i], Features: []Feature{}, Start: result.Number(start), True: result.Number(s.cell.Task.Truth[i]),
			FixedPoint: result.None, BestFit: result.None, Runaway: result.None,
		}
		if s.cell.Task.Control {
			p.State, p.Action = m.States[m.Pairs[i].State], m.Actions[m.Pairs[i].Action]
		} else {
			p.State = m.States[i]
		}
		if features != nil {
			row := features.Row(i)
			for k, j := range row.Index() {
				p.Features = append(p.Features, Feature{int(j), row.Value()[k]})
			}
		}
		points[i] = p
	}
	if s.cell.Settings.Bootstrapping {
		for _, move := range s.cell.Task.Problem(s.data(), nil).Moves {
			points[move.To].Targets += s.data().Visits[move.From] * move.Probability * move.Ratio * move.Discount
		}
	}
	return points
}

// addValues gives each point its value under those of x's weight vectors that exist.
func (s *Study) addValues(x *Explanation) {
	fill := func(y []float64, field func(*Point) *result.Number) {
		for i, v := range s.cell.Approximator.Values(y[:x.Weights]) {
			*field(&x.Points[i]) = result.Number(v)
		}
	}
	if x.Theory.FixedPoint != nil {
		fill(s.forecast.FixedPoint(), func(p *Point) *result.Number { return &p.FixedPoint })
	}
	if x.BestFit != nil {
		fill(x.BestFit.Weights, func(p *Point) *result.Number { return &p.BestFit })
	}
	if x.Runaway != nil {
		fill(x.Runaway.Direction, func(p *Point) *result.Number { return &p.Runaway })
	}
}

func (s *Study) runaway(t result.Theory) *Runaway {
	if t.Verdict != result.Unstable {
		return nil
	}
	u := s.forecast.Update
	r := &Runaway{Direction: u.Analysis.Runaway(), Turn: result.Number(u.Turn(s.cell.Settings.Alpha))}
	if r.Direction == nil {
		return nil
	}
	if s.cell.Task.Control {
		if escape := u.Escape(s.cell.Task, s.forecast.Greedy); escape != nil {
			r.Direction = escape
		}
	}
	return r
}

// bestFit finds where Monte Carlo's mean rests, since that is regression on the true values.
func (s *Study) bestFit() (*Fit, error) {
	returns, err := s.cell.Task.ReturnsProblem(&s.cell.Task.Data, s.cell.Approximator.Gradients())
	if err != nil {
		return nil, err
	}
	mean, err := learn.MonteCarlo.Mean(returns, learn.Config{})
	if err != nil {
		return nil, err
	}
	a, err := theory.Analyze(mean.System, s.start())
	if err != nil || a.FixedPoint == nil {
		return nil, nil // rounding or overflow: the rest of the Explanation stands
	}
	return &Fit{a.FixedPoint, result.Number(s.cell.Task.ValueError(s.cell.Approximator.Values(a.FixedPoint), s.cell.Scale()))}, nil
}
