package learn

import (
	"slices"
	"strings"
	"testing"
)

// scaledTD is a user's method: w ← w + α step(t) ∇v(s).
func scaledTD(step func(s *Setup) func(t *Transition) float64) *Method {
	return &Method{New: func(s *Setup) Rule {
		scale := step(s)
		return RuleFunc(func(t *Transition, alpha float64) { s.Values.Add(alpha*scale(t), s.Values.Gradient(t.From)) })
	}}
}

func clipped(limit float64) *Method {
	return scaledTD(func(s *Setup) func(*Transition) float64 {
		return func(t *Transition) float64 { return min(limit, max(-limit, t.Delta(s.Values))) }
	})
}

var ownMaximum = scaledTD(func(s *Setup) func(*Transition) float64 {
	return func(t *Transition) float64 {
		_, best := s.Policy.Greedy(s.Values, t.To)
		return t.Reward + t.Discount*best - s.Values.Value(t.From)
	}
})

var replacing = &Method{New: func(s *Setup) Rule {
	return RuleFunc(func(t *Transition, alpha float64) {
		w := slices.Clone(s.Values.Weights())
		s.Values.Gradient(t.From).AddTo(w, alpha*t.Ratio*t.Delta(s.Values))
		s.Values.SetWeights(w)
	})
}}

func TestProbeRefuses(t *testing.T) {
	w := newWorld(t, 1, kind{control: true})
	for name, c := range map[string]struct {
		method *Method
		reason string
	}{
		"clipping":              {clipped(1), "not affine"},
		"clipping far out":      {clipped(1e12), "not affine"},
		"a maximum on-policy":   {ownMaximum, "not affine"},
		"replacing the weights": {replacing, "SetWeights"},
		"momentum": {scaledTD(func(s *Setup) func(*Transition) float64 {
			velocity := 0.0
			return func(t *Transition) float64 { velocity = 0.5*velocity + t.Delta(s.Values); return velocity }
		}), "memory"},
		"a late change": {scaledTD(func(s *Setup) func(*Transition) float64 {
			steps := 0
			return func(t *Transition) float64 { steps++; return t.Delta(s.Values) / float64(1+steps/1000) }
		}), "memory"},
		"dice": {scaledTD(func(s *Setup) func(*Transition) float64 {
			return func(t *Transition) float64 { return s.Rand.Float64() * t.Delta(s.Values) }
		}), "memory"},
	} {
		_, err := NewProbe(c.method, w.config(c.method), w.problem(t), w.values).Mean()
		if err == nil || !strings.Contains(err.Error(), c.reason) {
			t.Errorf("%s: got %v, want %q", name, err, c.reason)
		}
	}
}

func TestProbeHoldsTheGreedyPolicyFixed(t *testing.T) {
	w, q := newWorld(t, 2, kind{control: true, offPolicy: true}), Lookup("q-learning")
	derived, err := NewProbe(ownMaximum, w.config(q), w.problem(t), w.values).Mean()
	if err != nil {
		t.Fatal(err)
	}
	checkClose(t, derived.M.RawMatrix().Data, meanOf(t, q, w.problem(t), w.config(q)).M.RawMatrix().Data, 1e-12)
}

func TestSamplesAverageToTheMatrix(t *testing.T) {
	w, m := newWorld(t, 3, kind{offPolicy: true}), Lookup("tdc")
	probe := NewProbe(m, w.config(m), w.problem(t), w.values)
	sum := scaled(0, meanOf(t, m, w.problem(t), w.config(m)).M)
	for probability, sample := range probe.Samples() {
		sum = addScaled(sum, probability, sample)
	}
	checkClose(t, sum.RawMatrix().Data, meanOf(t, m, w.problem(t), w.config(m)).M.RawMatrix().Data, 1e-12)
}

func TestSweepOfARuleThatReplacesTheWeights(t *testing.T) {
	w, td := newWorld(t, 4, kind{offPolicy: true}), Lookup("td")
	s := w.setup(w.config(td))
	Synchronous(replacing, s).Sweep(w.problem(t), 0.1)
	checkClose(t, s.Estimate.Weights(), iterate(meanOf(t, td, w.problem(t), s.Config).System, w.start, 0.1, 1), 1e-12)
}
