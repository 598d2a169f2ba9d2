package learn

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

func define(t testing.TB, update string) *Method {
	t.Helper()
	m, err := Define("typed", "", nil, update)
	if err != nil {
		t.Fatal(err)
	}
	return &m
}

func TestTypedRulesEqualTheBuiltInOnes(t *testing.T) {
	for name, update := range map[string]string{
		"tdc": "z = ρ*(z + x); h += η*α*δ*z; h -= η*α*dot(h, x)*x; w += α*δ*z - α*γ*(1 - λ)*dot(h, z)*x′; z *= γ*λ",
		"etd": "F = 1 + carry; M = lambda + (1 - lambda)*F; z = rho*z + rho*M*x; w += alpha*(r + gamma*v_next - v)*z; z = gamma*lambda*z; carry = gamma*rho*F",
	} {
		typed, builtIn := define(t, update), Lookup(name)
		for _, approximator := range []string{"linear", "table", "mlp"} {
			w := newWorld(t, 2, kind{offPolicy: true, episodic: true, approximator: approximator})
			path := w.walk(300)
			checkClose(t, w.train(typed, path, lambda(0.7)), w.train(builtIn, path, lambda(0.7)), 1e-10)
			if approximator != "mlp" {
				c := w.config(builtIn, lambda(0.7))
				checkClose(t, meanOf(t, typed, w.problem(t), c).M.RawMatrix().Data, meanOf(t, builtIn, w.problem(t), c).M.RawMatrix().Data, 1e-12)
			}
		}
	}
}

// Rules that are in no catalog have no hand-derived matrix, so their oracle is a long trajectory.
func TestSampledUpdatesOfUnusualRulesAverageToTheMean(t *testing.T) {
	for name, update := range map[string]string{
		"a trace that outlives the episode": "z = 0.6*z + x; w += alpha*rho*delta*z",
		"a Dutch trace":                     "z = z + (1 - 0.2*dot(z, x))*x; w += alpha*rho*delta*z; z = 0.7*gamma*z",
		"a trace that changes sign":         "z = x - 0.5*z; w += alpha*delta*z",
		"traces that feed each other":       "y = 0.5*z + x; z = 0.4*old - x; old = y; w += alpha*delta*(y + 3*z)",
		"the last reward":                   "w += alpha*(delta + 2*last)*x; last = r",
		"normalised":                        "w += alpha*rho*delta*x/(1 + dot(x, x) + abs(dot(x, x_next)))",
		"vectors that read each other":      "h += alpha*(w - h); w += alpha*(delta*x + h/2 - dot(x, w)*x)",
		"its own discount":                  "w += alpha*(r + 0.5*v_next - v)*(x - 0.1*x_next)",
	} {
		for i := range uint64(8) {
			w, m := newWorld(t, i, kind{control: i&1 != 0, offPolicy: i&2 != 0, episodic: i&4 != 0}), define(t, update)
			t.Run(fmt.Sprint(name, "/", w.kind), func(t *testing.T) { checkAverage(t, m, w.config(m), w, w.walk(60_000)) })
		}
	}
}

// The oracle is each rule written out on plain vectors.
func TestStepsFollowTheirEquations(t *testing.T) {
	const alpha = 0.05
	type state struct {
		w, z, h []float64
		mean, n float64
	}
	for update, oracle := range map[string]func(s *state, x []float64, delta float64){
		"z = max(0.5*z, x); n = n + 1; w += delta*min(z, 0.3)/sqrt(n)": func(s *state, x []float64, delta float64) {
			s.n++
			for i := range x {
				s.z[i] = max(0.5*s.z[i], x[i])
				s.w[i] += delta * min(s.z[i], 0.3) / math.Sqrt(s.n)
			}
		},
		"w -= alpha*w/dot(w, w)": func(s *state, _ []float64, _ float64) { floats.Scale(1-alpha/floats.Dot(s.w, s.w), s.w) },
		"mean += alpha*(delta - mean); w += alpha*(sign(delta - mean)*x + z - h); h += (w - h)/4; z = w - h": func(s *state, x []float64, delta float64) {
			for i := range x {
				gap := s.w[i] - s.h[i]
				s.w[i] += alpha * (math.Copysign(1, delta-s.mean)*x[i] + s.z[i] - s.h[i])
				s.h[i], s.z[i] = s.h[i]+gap/4, gap
			}
			s.mean += alpha * (delta - s.mean)
		},
	} {
		w := newWorld(t, 3, kind{offPolicy: true, episodic: true})
		features, path := w.model.Gradients().Dense(), w.walk(50)
		s := state{w: slices.Clone(w.start), z: make([]float64, 3), h: make([]float64, 3)}
		for _, m := range path {
			x := features.RawRowView(m.From)
			oracle(&s, x, m.Reward+m.Discount*floats.Dot(s.w, features.RawRowView(m.To))-floats.Dot(s.w, x))
		}
		checkClose(t, w.train(define(t, update), path), s.w, 1e-12)
	}
}

func TestMeansThatCannotBeDerivedSayWhy(t *testing.T) {
	w := newWorld(t, 1, kind{offPolicy: true})
	for update, reason := range map[string]string{
		"w += alpha*min(1, delta)*x":        "w is not affine in what the rule learns",
		"m = 0.9*m + delta*x; w += alpha*m": "m depends on what the rule learns",
		"n = n + 1; w += delta*x/n":         "not affine in the rule's memory",
		"z = z + x; w += alpha*delta*z":     "z has no long-run mean",
		"z = 1.5*z + x; w += alpha*delta*z": "z has no long-run mean",
		"w += alpha*delta*sign(x)":          "each entry of a vector",
		"w += alpha*delta*x*sqrt(-abs(r))":  "not finite",
	} {
		m := define(t, update)
		if _, err := m.Mean(w.problem(t), w.config(m)); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s: got %v, want %q", update, err, reason)
		}
	}
}

// Tricks that change nothing must leave a rule with secondary weights as it is, on any approximator.
func TestTricksWrapAnyRule(t *testing.T) {
	for _, approximator := range []string{"linear", "mlp"} {
		w, m := newWorld(t, 4, kind{control: true, offPolicy: true, approximator: approximator}), Lookup("qrc")
		path := w.walk(200)
		idle := func(c *Config) { c.Replay, c.Batch, c.TargetPeriod, c.Double = 1, 3, 1, true }
		checkClose(t, w.train(m, path, idle), w.train(m, path), 1e-10)
	}
}

// Differential TD learns a number beside the weights, and TDC a vector.
func TestTargetNetworksOfOtherRulesFollowTheirMeans(t *testing.T) {
	const sweeps = 12
	w := newWorld(t, 4, kind{offPolicy: true})
	for _, m := range []*Method{Lookup("tdrc"), define(t, "w += alpha*rho*(delta - rate)*x; rate += alpha*rho*(delta - rate)")} {
		for _, target := range []func(*Config){func(c *Config) { c.TargetPeriod = 4 }, func(c *Config) { c.Polyak = 0.2 }} {
			p, s := w.problem(t), w.setup(w.config(m, target))
			rule := m.New(s).(Sweeper)
			for range sweeps {
				rule.Sweep(p, s.Alpha)
			}
			mean, start := meanOf(t, m, p, s.Config), w.start
			if mean.Mirrored {
				start = slices.Repeat(start, 2)
			}
			period := max(1, mean.Period)
			checkClose(t, s.Values.Weights(), iterate(mean.System, start, s.Alpha*float64(period), sweeps/period)[:len(w.start)], 1e-12)
		}
	}
}
