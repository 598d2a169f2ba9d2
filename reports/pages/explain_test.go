package pages_test

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/explain"
)

func explained(t *testing.T, env string, assignments ...string) *explain.Explanation {
	t.Helper()
	x, err := explain.Explain(t.Context(), experiment(t, env, assignments...))
	if err != nil {
		t.Fatal(err)
	}
	return x
}

func short(t *testing.T, env string, assignments ...string) string {
	t.Helper()
	return text(t, pages.Explain(explained(t, env, assignments...), reports.Style{Short: true}))
}

// On θ → 2θ, M = ½ (1 − 2γ) + ½ × 2 (2 − 2γ) = −0.2. A fit divides that by the mean square feature, 2.5.
func TestShortFormWorksAnUpdateThrough(t *testing.T) {
	says(t, short(t, "theta-2theta"),
		"δ = r + γ V(two) − V(one) = 0 + 0.9 × 2 − 1 = 0.8", "ρ = π(right) / b(right) = 1 / 0.5 = 2",
		"w1 ← w1 + α ρ δ = 1 + 0.01 × 2 × 0.8 = 1.016", "V(two) that it chases moves too: 2 → 2.032",
		"M = -0.2 and g = 0", "|1−αM| = 1.002", "gamma below 0.833333 (5/6)")
	says(t, short(t, "theta-2theta", "method=fitted-vi"), "targets (1.8, 1.8) their fit (1.08, 2.16)", "each fit multiplies the error", "|1−M| = 1.08")
	says(t, short(t, "theta-2theta", "gamma=5/6"), "M = 0 and g = 0")
	says(t, short(t, "stay-or-go", "approximation=false"), "Q(s0, go) ← Q(s0, go) + α δ = 0 + 0.1 × 1 = 0.1")
	if page := short(t, "theta-2theta", "method=gtd2"); strings.Contains(page, "α ρ δ") {
		t.Errorf("GTD2 does not take TD's step:\n%s", page)
	}
}

func TestShortFormFitsAScreen(t *testing.T) {
	fits := func(env string, assignments ...string) {
		page := short(t, env, assignments...)
		if lines := strings.Count(page, "\n"); lines > 45 || strings.Contains(page, "NaN") || strings.Contains(page, "%!") {
			t.Errorf("%s %v takes %d lines:\n%s", env, assignments, lines, page)
		}
	}
	for _, b := range envs.Catalog() {
		if m, err := envs.Open(b.Name, "", nil); err == nil && len(m.Pairs) <= 30 {
			fits(b.Name)
		}
	}
	for _, assignment := range []string{
		"approximation=false", "bootstrapping=false", "off_policy=false", "task=control", "n=3", "lambda=0.5",
		"target_period=100", "polyak=0.01", "method=etd", "method=tdc", "method=lstd", "alpha=10",
	} {
		fits("random", "params.states=9", "params.features=3", assignment)
	}
}

// The oracle is the training loop: the first seed whose first step is the example's transition.
func TestWorkedUpdateIsTheOneThatTrainingMakes(t *testing.T) {
	problem := []string{"params.states=3", "params.features=2", "approximation=true", "bootstrapping=true", "off_policy=true"}
	x := explained(t, "random", problem...)
	e := x.Example
	for seed := range 500 {
		run := experiment(t, "random", problem...)
		run.Settings["seed"] = seed
		plan, err := triad.NewPlan(run)
		if err != nil {
			t.Fatal(err)
		}
		trace, err := plan.Trace(1)
		if err != nil {
			t.Fatal(err)
		}
		if s := trace.Steps[0]; s.State == x.Points[e.From].State && s.Action == e.Action && s.Next == x.Points[e.To].State {
			for i, w := range s.Weights {
				if e.Reward == 0 || e.Ratio == 1 || math.Abs(w-float64(e.Weights[i])) > 1e-12 {
					t.Errorf("example %+v, but training makes %+v", e, s)
				}
			}
			return
		}
	}
	t.Error("no seed began with the example")
}

// The oracle is the matrix of fitted iteration, which comes from the method's own equations.
func TestProjectedBackupIsOneFit(t *testing.T) {
	x := explained(t, "random", "params.states=5", "params.features=2", "method=fitted-vi")
	for i, p := range x.Points {
		want := 0.0
		for _, f := range p.Features {
			w := x.Initial[f.Weight] + float64(x.Vector[f.Weight])
			for j, m := range x.Matrix[f.Weight] {
				w -= float64(m) * x.Initial[j]
			}
			want += f.Value * w
		}
		if got := float64(x.Projections[0][i]); math.Abs(got-want) > 1e-9 {
			t.Errorf("state %s: %v, want %v", p.State, got, want)
		}
	}
}

func TestFiguresOfASmallProblem(t *testing.T) {
	var kinds []string
	for _, f := range pages.Explain(explained(t, "theta-2theta"), reports.Style{}).Figures() {
		var svg bytes.Buffer
		if err := f.WriteSVG(&svg); err != nil {
			t.Fatal(err)
		}
		kinds = append(kinds, f.Kind)
		says(t, svg.String(), map[string]string{"flow": ">fixed point<", "projection": ">V(two)<", "diagram": ">V = 2<"}[f.Kind])
	}
	says(t, strings.Join(kinds, " "), "flow projection diagram")
}
