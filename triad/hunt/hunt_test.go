package hunt

import (
	"context"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// Users' rules, which bring no Mean: TD(0), and one whose target is twice as large.
func init() {
	for name, factor := range map[string]float64{"mine": 1, "greedy-target": 2} {
		learn.Register(learn.Method{Name: name, New: func(s *learn.Setup) learn.Rule {
			return learn.RuleFunc(func(t *learn.Transition, alpha float64) {
				delta := t.Reward + factor*t.Discount*s.Values.Value(t.To) - s.Values.Value(t.From)
				s.Values.Add(alpha*t.Ratio*delta, s.Values.Gradient(t.From))
			})
		}})
	}
}

func experimentOf(t testing.TB, settings string) (e triad.Experiment) {
	t.Helper()
	for assignment := range strings.FieldsSeq(settings) {
		if err := e.Set(assignment); err != nil {
			t.Fatal(err)
		}
	}
	return e
}

func run(t testing.TB, settings string, o Options) *Report {
	t.Helper()
	do := Random
	if strings.Contains(settings, "env=") {
		do = Behavior
	}
	report, err := do(context.Background(), experimentOf(t, settings), o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func census(t testing.TB, settings string, o Options) []Tally {
	t.Helper()
	e := experimentOf(t, settings)
	e.MDPs = append(e.MDPs, o.draw(0).mdp(defaultGamma))
	h, err := newHunt(e, o)
	if err == nil {
		_, err = h.census(context.Background())
	}
	if err != nil {
		t.Fatal(err)
	}
	return h.Census
}

// The oracle is the prediction of triad.Run on the same MDPs, which takes no short cut.
func TestCensusAgreesWithRun(t *testing.T) {
	o := Options{States: 3, Actions: 2, Features: 2, Count: 60}
	for _, settings := range []string{"method=td", "lambda=0.3 ridge=0.001", "method=fitted-vi", "target_period=20", "method=greedy-target"} {
		e := experimentOf(t, settings+" steps=1 seeds=1")
		for i := range o.Count {
			e.MDPs = append(e.MDPs, o.draw(i).mdp(defaultGamma))
		}
		set, err := triad.Run(context.Background(), e)
		if err != nil {
			t.Fatal(err)
		}
		tallies := census(t, settings, o)
		for _, tally := range tallies {
			want := tally
			want.Count, want.Unstable = 0, 0
			for _, row := range set.Results {
				if row.Approximation == tally.Approximation && row.Bootstrapping == tally.Bootstrapping && row.OffPolicy == tally.OffPolicy {
					want.Count++
					if row.Theory.Verdict == result.Unstable {
						want.Unstable++
					}
				}
			}
			if tally != want {
				t.Errorf("%s: %+v, want %+v", settings, tally, want)
			}
		}
		if tallies[7].Unstable == 0 {
			t.Errorf("%s: no unstable MDP was put to the test", settings)
		}
	}
}

// A table under the doubled target has M = D (I − 2γP), with a negative eigenvalue on every MDP.
// That shows that the other cells are computed too.
func TestEveryCellIsComputed(t *testing.T) {
	o := Defaults()
	o.Count = 50
	for _, tally := range census(t, "method=greedy-target", o) {
		if want := map[bool]int{true: o.Count}[tally.Bootstrapping]; !tally.Approximation && tally.Unstable != want {
			t.Errorf("%+v, want %d unstable", tally, want)
		}
	}
}

// Tables are diagonally dominant, and Monte Carlo and on-policy TD semidefinite, at any size.
func TestOnlyTheTriadIsUnstable(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		o := Options{
			States: rapid.IntRange(1, 7).Draw(r, "states"), Actions: rapid.IntRange(1, 3).Draw(r, "actions"),
			Features: rapid.IntRange(1, 8).Draw(r, "features"), Seed: rapid.Int64().Draw(r, "seed"), Count: 20,
		}
		for _, tally := range census(t, rapid.SampledFrom([]string{"", "lambda=0.7", "n=3", "task=control"}).Draw(r, "settings"), o)[:7] {
			if tally.Unstable != 0 || tally.Count != o.Count {
				r.Errorf("%+v", tally)
			}
		}
	})
}

// With features (a, 1), a target that goes to the second state and a behavior that goes to the first
// with p = 0.95, −M = p a (γ − a) − (1 − p)(1 − γ), which peaks at a = γ/2. The search must get as far.
func TestFindsTheSmallestDivergence(t *testing.T) {
	const peak = 0.95*defaultGamma*defaultGamma/4 - 0.05*(1-defaultGamma)
	for seed := range int64(3) {
		find := run(t, "", Options{States: 4 + 2*int(seed), Features: 2 + int(seed), Count: 100, Seed: seed, Kind: Any}).Find
		if find == nil || len(find.MDP.States) > 3 || find.Peak < 0.9*peak || find.Instability < find.Peak/4 || !find.Confirmed {
			t.Fatalf("seed %d: %+v", seed, find)
		}
		longest := longestSquared(find.MDP.Features)
		if row := find.Training; row.Cause != result.Structure || math.Abs(float64(row.Theory.MinEigenvalue)/longest+find.Instability) > 1e-12 {
			t.Errorf("seed %d: instability %v, but training has %+v", seed, find.Instability, row.Theory)
		}
	}
}

func TestFileReproducesTheTraining(t *testing.T) {
	for _, settings := range []string{
		"env=theta-2theta gamma=0.7 method=mine", "task=control", "method=fitted-vi gamma=0.9", "method=tdrc tdrc.beta=2", "env=kolter params.p=0.5", "env=tsitsiklis-van-roy gamma=0.7",
	} {
		find := run(t, settings+" seeds=4", Options{Count: 10, Kind: Any}).Find
		if find == nil || !find.Confirmed {
			t.Fatalf("%s: %+v", settings, find)
		}
		path := filepath.Join(t.TempDir(), "find.toml")
		if err := os.WriteFile(path, find.MDP.TOML(), 0o600); err != nil {
			t.Fatal(err)
		}
		e := experimentOf(t, "approximation=true bootstrapping=true off_policy=true")
		e.Settings["env"] = path
		set, err := triad.Run(context.Background(), e)
		if err != nil {
			t.Fatal(err)
		}
		if row := set.Results[0]; row.Rule != find.Training.Rule || row.DivergedAt != find.Training.DivergedAt || row.Runs != 4 {
			t.Errorf("%s: the file's runs stop at %v, the hunt's at %v", settings, row.DivergedAt, find.Training.DivergedAt)
		}
	}
}

// On θ → 2θ, a behavior that goes left with probability p has M = p (1 − 2γ) + 4 (1 − p)(1 − γ),
// which no p makes negative at γ = ½.
func TestFindsNoneWhereThereIsNone(t *testing.T) {
	for _, settings := range []string{
		"approximation=false", "bootstrapping=false", "off_policy=false", "method=etd", "env=theta-2theta gamma=0.5", "env=boyan-chain",
	} {
		if report := run(t, settings, Options{Count: 100}); report.Find != nil || report.Tried == 0 {
			t.Errorf("%s: %+v after %d", settings, report.Find, report.Tried)
		}
	}
}

// At γ = 0.51 that M is negative only if the behavior spends over 0.9899 of its time in state one.
func TestFindsABehaviorInACorner(t *testing.T) {
	report := run(t, "env=theta-2theta gamma=0.51 steps=10", Options{})
	if report.Find == nil || report.Given != 0 || report.Find.Confirmed {
		t.Fatalf("%+v", report)
	}
	b := report.Find.MDP.Behavior
	p := b[2] / (b[1] + b[2]) // d(one), from the flows between the two states
	if want := -(p*(1-2*0.51) + 4*(1-p)*(1-0.51)) / 4; want <= 0 || math.Abs(report.Find.Instability-want) > 1e-12 {
		t.Errorf("behavior %v has instability %v, want %v", b, report.Find.Instability, want)
	}
}

func TestWorkersChangeNothing(t *testing.T) {
	var texts []string
	for _, o := range []Options{{Workers: 1}, {Workers: 5}, {Workers: 5, Seed: 9}} {
		o.Count, o.Kind = 700, Spiral
		report := run(t, "", o)
		text, err := json.Marshal(report)
		if err != nil {
			t.Fatal(err)
		}
		texts = append(texts, string(text)+string(report.Find.MDP.TOML()))
	}
	if texts[0] != texts[1] || texts[1] == texts[2] {
		t.Errorf("reports:\n%s", strings.Join(texts, "\n"))
	}
}

func TestBadOptions(t *testing.T) {
	for _, o := range []Options{{States: -1}, {States: MaxStates + 1}, {Actions: MaxActions + 1}, {Count: -1}, {Kind: "odd"}} {
		if _, err := Random(context.Background(), triad.Experiment{}, o); !input.IsError(err) {
			t.Errorf("%+v: %v", o, err)
		}
	}
}

func TestRoundedSharesAreADistribution(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := make([]float64, rapid.IntRange(1, 30).Draw(t, "length"))
		drawShares(Options{Seed: rapid.Int64().Draw(t, "seed")}.random(drawing, 0), p, 0.001)
		roundShares(p, rapid.SampledFrom(roundings).Draw(t, "parts"))
		if slices.Min(p) <= 0 || math.Abs(floats.Sum(p)-1) > 1e-12 {
			t.Errorf("shares %v", p)
		}
	})
}

func BenchmarkCensus(b *testing.B) {
	o := Defaults()
	o.Count = 100_000
	for b.Loop() {
		census(b, "", o)
	}
}

func BenchmarkRandom(b *testing.B) {
	for _, method := range []string{"td", "gtd2", "mine"} {
		b.Run(method, func(b *testing.B) {
			for b.Loop() {
				run(b, "method="+method, Options{})
			}
		})
	}
}
