package explain_test

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/explain"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

func edge(x *explain.Explanation, setting string) explain.Edge {
	return x.Edges[slices.IndexFunc(x.Edges, func(e explain.Edge) bool { return e.Setting == setting })]
}

// kolterPole is the p at which E[x (x − γ x̄)] = 0, for x = (1, 1.05 + ε).
func kolterPole(epsilon float64) float64 {
	x, next := 1.05+epsilon, 0.99*(2.05+epsilon)/2
	return x * (x - next) / (x*(x-next) - (1 - next))
}

func TestThresholds(t *testing.T) {
	type want = map[string][]float64
	for _, c := range []struct {
		line      string
		tolerance float64
		want      want
	}{
		// Two eigenvalues have a positive product, and change side with their sum. That is
		// (15 − 17γ')/7, with γ' = γ(1 − λ)/(1 − γλ), and in b = b(solid) it is 0.05 b − (47/150)(1 − b).
		{"baird", 1e-11, want{"gamma": {15.0 / 17}, "lambda": {61.0 / 66}, "off_policy_mix": {(1 - 94.0/109) * 7 / 6}}},
		{"baird method=mine", 1e-11, want{"gamma": {15.0 / 17}, "lambda": {}, "off_policy_mix": {35.0 / 218}}},
		// M = d (1 − 2γ') + 4 (1 − d)(1 − γ') + ridge, with d = mix / 2, and γ' = γⁿ for n steps.
		{"theta-2theta", 1e-11, want{"gamma": {5.0 / 6}, "lambda": {4.0 / 9}, "off_policy_mix": {2.0 / 3}, "ridge": {0.2}, "n": {2}}},
		// A fit multiplies w by γ (6 − 4ε)/5.
		{"tsitsiklis-van-roy method=fitted-vi", 1e-11, want{"gamma": {5 / 5.96}, "params.epsilon": {(6 - 5/0.99) / 4}}},
		{"kolter", 1e-11, want{"params.p": {kolterPole(0.001)}}},
		// From numpy, as are those below.
		{"baird", 1e-6, want{"n": {13}, "ridge": {0.239250}}},
		{"manek-kolter", 1e-6, want{"params.p": {0.102631, 0.807255}}},
		{"baird method=etd", 1e-6, want{"gamma": {}, "etd.beta": {0.839450}}},
		{"baird method=htd", 1e-3, want{"eta": {8.405}}},
		// det M = det A · det(A + βI), which changes sign where β passes A's two negative eigenvalues.
		{"baird method=tdrc", 2e-3, want{"tdrc.beta": {0.022178, 0.239250, 14.52}}},
		// Without an ingredient, or with a gradient method, nothing is unstable.
		{"baird approximation=false", 0, want{"gamma": {}, "lambda": {}, "off_policy_mix": {}}},
		{"baird bootstrapping=false", 0, want{"gamma": {}, "lambda": {}, "off_policy_mix": {}}},
		{"baird off_policy=false", 0, want{"gamma": {}, "lambda": {}, "off_policy_mix": {}}},
		{"baird method=gtd2", 0, want{"gamma": {}, "lambda": {}, "off_policy_mix": {}, "eta": {}}},
		// With k upper states the sum is (4 + k − 2kγ + 5 (1 − γ))/(k + 1). These go by certificates.
		{"baird params.states=70", 1e-10, want{"gamma": {78.0 / 143}}},
	} {
		x := explained(t, experiment(t, c.line))
		for setting, values := range c.want {
			check(t, c.line+": "+setting, x.Thresholds[setting], c.tolerance, values...)
		}
	}
}

func TestBairdCrossing(t *testing.T) {
	e := edge(explained(t, experiment(t, "baird")), "off_policy_mix")
	c := e.Crossings[0]
	if c.Becomes != theory.Unstable || c.By != explain.ComplexPair || len(e.Poles) > 0 || math.Abs(c.Behavior["solid"]-94.0/109) > 1e-11 {
		t.Errorf("edge %+v", e)
	}
}

// LSTD and GTD2 share TD's fixed point, and are stable on both sides of its pole.
func TestPoles(t *testing.T) {
	for method, crossings := range map[string]int{"td": 1, "mine": 1, "tdrc": 1, "lstd": 0, "gtd2": 0} {
		e := edge(explained(t, experiment(t, "kolter method="+method)), "params.p")
		if check(t, method, e.Poles, 1e-9, kolterPole(0.001)); len(e.Crossings) != crossings {
			t.Errorf("%s: crossings %+v", method, e.Crossings)
		}
	}
	// With exact features g vanishes with M, so there is a crossing and no pole.
	e := edge(explained(t, experiment(t, "kolter params.epsilon=0")), "params.p")
	if check(t, "poles", e.Poles, 0); len(e.Crossings) != 1 || e.Crossings[0].By != explain.RealEigenvalue {
		t.Errorf("crossings %+v", e.Crossings)
	}
}

// This is θ → 2θ with rewards. In state one, staying is worth 1/(1 − γ) and moving on (10/9) γ/(1 − γ),
// so the best policy is θ → 2θ's only above γ = 0.9. Below, it stays put, and M = 5 (1 − γ)/2.
func TestTargetThatChangesWithGamma(t *testing.T) {
	one, two := []string{"one"}, []string{"two"}
	m, err := envs.Spec{
		Gamma: 0.5, States: []envs.State{{Name: "one", Features: []float64{1}}, {Name: "two", Features: []float64{2}}},
		Transitions: []envs.Transition{
			{From: one, Action: "left", To: one, Reward: 1}, {From: one, Action: "right", To: two},
			{From: two, Action: "left", To: one}, {From: two, Action: "right", To: two, Reward: 10.0 / 9},
		},
	}.Build()
	if err != nil {
		t.Fatal(err)
	}
	x := explained(t, triad.Experiment{MDPs: []*envs.MDP{m}})
	if check(t, "gamma", x.Thresholds["gamma"], 1e-10, 0.9); edge(x, "gamma").Crossings[0].By != explain.PolicyChange {
		t.Errorf("edge %+v", edge(x, "gamma"))
	}
}

func TestSkippedSettingsSayWhy(t *testing.T) {
	for _, c := range [][3]string{
		{"baird-star", "lambda", "weighting"}, {"baird-star", "n", "weighting"}, {"baird replay=10", "lambda", "replay"},
		{"baird method=gtd", "lambda", "no λ"}, {"baird method=mine", "lambda", "memory"}, {"baird off_policy=false", "off_policy_mix", "on-policy"},
	} {
		if e := edge(explained(t, experiment(t, c[0])), c[1]); !strings.Contains(e.Skipped, c[2]) {
			t.Errorf("%s: %+v", c[0], e)
		}
	}
}

// randomMDP has rewards, varying ratios, and often more features than it needs.
func randomMDP(r *rand.Rand) (*envs.MDP, error) {
	spec, states, features := envs.Spec{Gamma: 0.99}, 2+r.IntN(4), 1+r.IntN(4)
	for s := range states {
		b, pi := 0.02+0.3*r.Float64(), 1-0.1*r.Float64()
		state := envs.State{Name: fmt.Sprint(s), Behavior: envs.Shares{"a": b, "b": 1 - b}, Target: envs.Shares{"a": pi, "b": 1 - pi}}
		for range features {
			state.Features = append(state.Features, 3*r.Float64())
		}
		spec.States = append(spec.States, state)
		for action, next := range []int{r.IntN(states), (s + 1) % states} {
			spec.Transitions = append(spec.Transitions, envs.Transition{
				From: []string{state.Name}, Action: "ab"[action : action+1], To: []string{fmt.Sprint(next)}, Reward: r.NormFloat64(),
			})
		}
	}
	return spec.Build()
}

// The oracle is the prediction that triad.Run makes for each cell of a sweep.
func TestStretchesAgreeWithSweeps(t *testing.T) {
	crossings := 0
	for seed := range uint64(24) {
		m, err := randomMDP(rand.New(rand.NewPCG(seed, 0)))
		if err != nil {
			t.Fatal(err)
		}
		method := []string{"td", "htd", "tdrc", "vtrace"}[seed%4]
		x := explained(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: map[string]any{"method": method}})
		for _, setting := range []string{"gamma", "lambda", "off_policy_mix"} {
			set, err := triad.Run(context.Background(), triad.Experiment{MDPs: []*envs.MDP{m}, Settings: map[string]any{
				"method": method, setting: triad.Range(0.001, 0.999, 23, false),
				"approximation": true, "bootstrapping": true, "off_policy": true, "steps": 1, "seeds": 1,
			}})
			if err != nil {
				t.Fatal(err)
			}
			e := edge(x, setting)
			crossings += len(e.Crossings)
			for _, row := range set.Results {
				value := row.Settings[setting].(float64)
				s := e.Stretches[slices.IndexFunc(e.Stretches, func(s theory.Stretch) bool { return value <= s.To })]
				if (s.Stability == theory.Unstable) != (row.Theory.Verdict == result.Unstable) {
					t.Errorf("seed %d: %s = %v is %s, but lies in %+v", seed, setting, value, row.Theory.Verdict, s)
				}
			}
		}
	}
	if crossings < 10 {
		t.Errorf("only %d crossings were put to the test", crossings)
	}
}
