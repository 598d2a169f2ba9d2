package explain

import (
	"context"
	"fmt"
	"slices"

	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/parallel"
	"example.com/triadlab.git/triad/internal/predict"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// A Method is the prediction for one registered method, on the same data and features.
type Method struct {
	Name string `json:"name"`
	Rule string `json:"rule"`
	// Theory leaves out the eigenvalues and the fixed point. If the method cannot run here, its
	// verdict is unknown, with the reason.
	Theory           result.Theory `json:"theory"`
	Direct           bool          `json:"direct,omitempty"`
	InfiniteVariance bool          `json:"infinite_variance"`
}

// methods predicts every method that serves the cell's task.
func (s *study) methods(ctx context.Context, own result.Theory) ([]Method, error) {
	task := learn.Prediction
	if s.Task.Control {
		task = learn.Control
	}
	entries, err := s.single.Under(slices.DeleteFunc(learn.Names(), func(name string) bool { return !learn.Lookup(name).Serves(task) })...)
	if err != nil {
		return nil, err
	}
	methods := make([]Method, len(entries))
	return methods, parallel.For(ctx, 0, len(entries), func(_ context.Context, i int) error {
		e, method := entries[i], entries[i].Settings.Method()
		m := Method{Name: method.Name, Rule: e.Rule()}
		switch {
		case e.Skip != "":
			m.Theory = result.NoTheory(e.Skip)
		case method == s.Settings.Method():
			m.Theory, m.Direct, m.InfiniteVariance = own, direct(s.forecast), s.forecast.HeavyTails()
		default:
			m.predict(&e.Cell)
		}
		m.Theory.Eigenvalues, m.Theory.FixedPoint = nil, nil
		methods[i] = m
		return nil
	})
}

// predict fills m in. A user's unfinished rule must not stop the explanation of another method,
// so its panic becomes the reason why there is no prediction.
func (m *Method) predict(c *cell.Cell) {
	defer func() {
		if cause := recover(); cause != nil {
			m.Theory = result.NoTheory(fmt.Sprintf("the rule panicked (%v): run it to see where", cause))
		}
	}()
	f := predict.New(c)
	m.Theory, m.Direct, m.InfiniteVariance = predicted(c, f), direct(f), f.HeavyTails()
}
