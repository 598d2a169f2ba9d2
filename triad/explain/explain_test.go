package explain_test

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// A user's TD(0), which brings no Mean.
func init() {
	learn.Register(learn.Method{Name: "mine", Uses: []string{"lambda"}, New: func(s *learn.Setup) learn.Rule {
		return learn.RuleFunc(func(t *learn.Transition, alpha float64) {
			s.Values.Add(alpha*t.Ratio*t.Delta(s.Values), s.Values.Gradient(t.From))
		})
	}})
}

type tester interface {
	Helper()
	Fatal(...any)
	Errorf(string, ...any)
}

// experiment reads an environment's name and then settings, as in "baird gamma=0.5".
func experiment(t tester, line string) (e triad.Experiment) {
	t.Helper()
	for _, assignment := range strings.Fields("env=" + line) {
		if err := e.Set(assignment); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func explained(t tester, e triad.Experiment) *explain.Explanation {
	t.Helper()
	x, err := explain.Explain(context.Background(), e)
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func check(t tester, what string, got []float64, tolerance float64, want ...float64) {
	t.Helper()
	if got == nil || len(got) != len(want) || !(floats.Distance(got, want, math.Inf(1)) <= tolerance) {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// On θ → 2θ, M = ½ (1 − 2γ) + ½ · 2 (2 − 2γ) = 5/2 − 3γ, which is −0.2.
func TestSmallestDivergence(t *testing.T) {
	x := explained(t, experiment(t, "theta-2theta"))
	if x.Theory.Verdict != result.Unstable || x.Runaway == nil || x.Runaway.Turn.Finite() {
		t.Fatalf("theory %+v, runaway %+v", x.Theory, x.Runaway)
	}
	one, two, right := x.Points[0], x.Points[1], x.States[0].Actions[1]
	check(t, "eigenvalue", []float64{float64(x.Theory.MinEigenvalue)}, 1e-15, -0.2)
	check(t, "runaway values", []float64{float64(one.Runaway), float64(two.Runaway)}, 1e-15, 1, 2)
	check(t, "visits and targets", []float64{one.Visits, two.Visits, one.Targets, two.Targets}, 1e-15, 0.5, 0.5, 0, 0.9)
	check(t, "π, b and ρ", []float64{right.Target, right.Behavior, float64(right.Ratio)}, 0, 1, 0.5, 2)
}

// At γ = 0.5, M = 1, and one sample's is 0 or ρ x (x − 2γ) = 4, the latter with probability ¼.
// So the limits are 2 / M = 2 and 2 M / E[Mₜ²] = ½.
func TestLargestSteps(t *testing.T) {
	for _, method := range []string{"td", "mine"} {
		x := explained(t, experiment(t, "theta-2theta gamma=0.5 alpha=0.6 method="+method))
		check(t, method, []float64{float64(x.Theory.MaxAlpha), float64(x.Theory.MaxAlphaMeanSquare)}, 1e-9, 2, 0.5)
		if x.Theory.Verdict != result.StepTooLarge || x.Runaway != nil {
			t.Errorf("%s: verdict %s, runaway %v", method, x.Theory.Verdict, x.Runaway)
		}
	}
}

// With one feature x and d = (p, 1 − p), TD rests at E[x r] / E[x (x − γ x̄)], where x̄ is the mean
// feature under the target, and the best fit is E[x v] / E[x²].
func TestFixedPointBesideBestFit(t *testing.T) {
	const p, x2, gamma = 0.71, 1.051, 0.99
	mean := func(one, two float64) float64 { return p*one + (1-p)*two }
	miss := func(w float64) float64 { return math.Sqrt(mean((w-1)*(w-1), (w*x2-1.05)*(w*x2-1.05))) }
	next := gamma * (1 + x2) / 2
	rest, best := mean(1-gamma*1.025, x2*(1.05-gamma*1.025))/mean(1-next, x2*(x2-next)), mean(1, x2*1.05)/mean(1, x2*x2)

	x := explained(t, experiment(t, "kolter params.p=0.71"))
	check(t, "fixed point", []float64{float64(x.Points[1].FixedPoint), float64(x.Theory.FixedPointError)}, 1e-9, rest*x2, miss(rest))
	check(t, "best fit", []float64{x.BestFit.Weights[0], float64(x.BestFit.Error)}, 1e-12, best, miss(best))
}

// The star's growing pair is −0.070833 ± 0.043899i (numpy), so a step turns it by the angle of 1 − αm.
func TestSpiral(t *testing.T) {
	x := explained(t, experiment(t, "baird-star"))
	check(t, "turn", []float64{float64(x.Runaway.Turn)}, 0.5, 2*math.Pi/math.Atan2(0.00043899, 1.00070833))
}

// The oracle is each method's matrix in numpy.
func TestMethodsOnBaird(t *testing.T) {
	got := map[string]result.Prediction{}
	for _, m := range explained(t, experiment(t, "baird")).Methods {
		got[m.Name] = m.Theory.Verdict
	}
	for verdict, names := range map[result.Prediction]string{
		result.Unstable: "td mine htd tree-backup retrace vtrace abtd",
		result.Stable:   "etd gtd gtd2 tdc tdrc lstd fitted-vi residual-gradient",
		"":              "q-learning",
	} {
		for name := range strings.FieldsSeq(names) {
			if got[name] != verdict {
				t.Errorf("%s is %q, want %q", name, got[name], verdict)
			}
		}
	}
}

// Rewards are zero, so the first action is best by the tie, while the initial weights favour solid.
// Under solid, M holds Baird's eigenvalues over 7.
func TestControlNamesItsPolicy(t *testing.T) {
	x := explained(t, experiment(t, "baird-q"))
	if g := x.Greedy; len(g) != 2 || !g[0].Initial || !g[0].Lasts || g[0].Actions[0] != "solid" || !g[1].Optimal || g[1].Verdict != result.Stable {
		t.Fatalf("greedy policies %+v", g)
	}
	check(t, "eigenvalue", []float64{float64(x.Theory.MinEigenvalue)}, 1e-6, -0.239250/7)
	check(t, "gamma", x.Thresholds["gamma"], 1e-11, 15.0/17)
}

func TestNoSpectrum(t *testing.T) {
	for line, reason := range map[string]string{
		"baird optimizer=adam": "Adam", "random params.states=700 approximation=false": "too large",
	} {
		x := explained(t, experiment(t, line))
		if x.Theory.Verdict != result.Unknown || !strings.Contains(x.Theory.Reason, reason) || len(x.States) == 0 {
			t.Errorf("%s: %+v", line, x.Theory)
		}
		if slices.ContainsFunc(x.Edges, func(e explain.Edge) bool { return e.Skipped == "" }) {
			t.Errorf("%s: scanned %+v", line, x.Edges)
		}
	}
}

func TestEveryBuiltinHasValidJSON(t *testing.T) {
	for _, b := range envs.Catalog() {
		text, err := json.Marshal(explained(t, experiment(t, b.Name)))
		var read struct{ Thresholds map[string][]float64 }
		if err != nil || json.Unmarshal(text, &read) != nil {
			t.Fatalf("%s: %v", b.Name, err)
		}
		for _, name := range []string{"gamma", "lambda", "off_policy_mix"} {
			if read.Thresholds[name] == nil {
				t.Errorf("%s has no list for %s", b.Name, name)
			}
		}
	}
}

func BenchmarkExplain(b *testing.B) {
	for _, line := range []string{"baird", "random params.states=500 approximation=false"} {
		b.Run(line, func(b *testing.B) {
			for b.Loop() {
				explained(b, experiment(b, line))
			}
		})
	}
}
