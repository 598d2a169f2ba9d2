// Package explain says why one cell of an experiment diverges or does not, and where the edge is.
// Everything comes from the exact mean update y ← y + α (g − M y): nothing is trained.
package explain

import (
	"context"
	"slices"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/plan"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// An Explanation is all that theory has to say about a cell.
type Explanation struct {
	Env      string         `json:"env"`
	Rule     string         `json:"rule"`
	Equation string         `json:"equation"`
	Settings map[string]any `json:"settings"` // those that the cell uses, the three switches included
	Notes    []result.Note  `json:"notes"`

	States []State `json:"states"`
	// Independent reports that each step's state is drawn afresh, from the environment's weighting.
	Independent bool          `json:"independent"`
	Points      []Point       `json:"points"`
	Weights     int           `json:"weights"` // how many there are
	Scale       result.Number `json:"scale"`   // the largest absolute initial weight, value or reward

	// Greedy lists the greedy policies examined, in control. All else is for the first.
	Greedy []Greedy `json:"greedy,omitempty"`

	Theory result.Theory `json:"theory"`
	// Direct reports a method that solves for the fixed point, whatever the spectrum.
	Direct bool `json:"direct,omitempty"`
	// SmallStep is the verdict as α → 0, if M depends on α, as it does under a target network.
	SmallStep result.Prediction `json:"small_step,omitempty"`
	// InfiniteVariance reports that of the sampled returns or traces.
	InfiniteVariance bool     `json:"infinite_variance"`
	Runaway          *Runaway `json:"runaway"`  // nil unless an eigenvalue makes the cell unstable
	BestFit          *Fit     `json:"best_fit"` // nil without a spectrum

	// Thresholds holds, by setting, the values at which stability changes. It always has gamma,
	// lambda and off_policy_mix. Edges says which settings could not be scanned.
	Thresholds map[string][]float64 `json:"thresholds"`
	Edges      []Edge               `json:"edges"`
	Methods    []Method             `json:"methods"`
}

// A study holds what the parts of an Explanation are made from.
type study struct {
	*plan.Entry
	single   *plan.Single
	forecast *predict.Forecast
}

// Explain explains the full triad, or the cell that the experiment's switches select. Every other
// setting must have one value.
func Explain(ctx context.Context, e triad.Experiment) (*Explanation, error) {
	single, err := plan.OpenSingle(e, "explain")
	if err != nil {
		return nil, err
	}
	entry, err := single.Cell()
	if err != nil {
		return nil, err
	}
	s, method := &study{Entry: entry, single: single}, entry.Settings.Method()
	x := &Explanation{
		Env: single.Name, Rule: s.Rule(), Equation: method.Equation,
		Settings: s.Settings, Notes: []result.Note{},
		Independent: s.Task.Independent, Weights: s.Holder.Size(), Scale: result.Number(s.Scale()), Methods: []Method{},
	}
	s.forecast = predict.New(&s.Cell)
	if s.Task.Control && s.forecast.Update != nil {
		x.Greedy = s.policies()
	}
	x.Theory, x.Direct, x.InfiniteVariance = predicted(&s.Cell, s.forecast), direct(s.forecast), s.forecast.HeavyTails()
	x.Notes = slices.Concat(x.Notes, single.MDP.Notes, entry.Notes, s.forecast.Notes())
	if !s.Task.Control {
		x.Notes = append(x.Notes, s.Task.MDP.TargetNotes()...)
	}
	x.States, x.Points = s.states(), s.points()
	if s.forecast.Unknown == nil && s.forecast.Update != nil {
		x.Runaway, x.SmallStep = s.runaway(x.Theory), s.smallStep()
		if x.BestFit, err = s.bestFit(); err != nil {
			return nil, err
		}
	}
	s.addValues(x)
	if s.Holder.Gradients() != nil {
		if x.Methods, err = s.methods(ctx, x.Theory); err != nil {
			return nil, err
		}
	}
	if x.Edges, err = s.edges(ctx, x); err != nil {
		return nil, err
	}
	x.Thresholds = map[string][]float64{}
	for _, edge := range x.Edges {
		x.Thresholds[edge.Setting] = []float64{}
		for _, crossing := range edge.Crossings {
			x.Thresholds[edge.Setting] = append(x.Thresholds[edge.Setting], crossing.Value)
		}
	}
	return x, nil
}

func (s *study) smallStep() result.Prediction {
	switch f := s.forecast; {
	case !f.DependsOnAlpha():
		return ""
	case f.Fate == theory.RunsAway:
		return result.Unstable
	case f.Fate.Settles():
		return result.Stable
	}
	return result.Unknown
}

// predicted returns a Forecast's verdict at the cell's own step size.
func predicted(c *cell.Cell, f *predict.Forecast) result.Theory {
	return f.Theory(c.Settings.Number("alpha"))
}

// direct reports a method that solves for the fixed point.
func direct(f *predict.Forecast) bool { return f.Update != nil && f.Update.Direct }
