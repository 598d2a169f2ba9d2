package explain

import (
	"context"
	"fmt"

	"example.com/triadlab.git/triad/internal/experiment"
	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// A Method is the prediction for one method, on the same data and features.
type Method struct {
	Name string `json:"name"`
	Rule string `json:"rule"`
	// Theory leaves out the eigenvalues and the fixed point. If the method cannot run here, its
	// verdict is unknown, with the reason.
	Theory           result.Theory `json:"theory"`
	Direct           bool          `json:"direct,omitempty"`
	InfiniteVariance bool          `json:"infinite_variance"`
}

// Methods predicts every method that serves the cell's task. There are none for a network.
func (s *Study) Methods(ctx context.Context) ([]Method, error) {
	if s.cell.Approximator.Gradients() == nil {
		return []Method{}, nil
	}
	task := learn.Prediction
	if s.cell.Task.Control {
		task = learn.Control
	}
	var names []string
	for _, m := range s.single.Specs.Methods() {
		if m.Serves(task) {
			names = append(names, m.Name)
		}
	}
	cells, err := s.single.Under(names...)
	if err != nil {
		return nil, err
	}
	methods := make([]Method, len(cells))
	return methods, parallel.For(ctx, 0, len(cells), func(_ context.Context, i int) error {
		methods[i] = s.predict(cells[i])
		methods[i].Theory.Eigenvalues, methods[i].Theory.FixedPoint = nil, nil
		return nil
	})
}

// predict gives the prediction for one method's cell. A user's unfinished rule must not stop the
// explanation of another method, so its panic becomes the reason why there is no prediction.
func (s *Study) predict(p *experiment.Planned) (m Method) {
	m = Method{Name: p.Settings.Method.Name, Rule: p.Settings.Rule(), Theory: result.NoTheory(p.Skip)}
	defer func() {
		if cause := recover(); cause != nil {
			m.Theory = result.NoTheory(fmt.Sprintf("the rule panicked (%v): run it to see where", cause))
		}
	}()
	if p.Skip != "" {
		return m
	}
	c, f := s.cell, s.forecast
	if p.Settings.Method != c.Settings.Method {
		var err error
		if c, err = p.Cell(); err != nil {
			m.Theory = result.NoTheory(err.Error())
			return m
		}
		f = predict.New(c, predict.Brief)
	}
	m.Theory, m.Direct, m.InfiniteVariance = predicted(c, f), direct(f), f.HeavyTails()
	return m
}
