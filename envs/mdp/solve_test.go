package mdp_test

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/envtest"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// anySpec draws small tasks with few outcomes, so that periodic and reducible chains, ties and
// endless loops are all common.
func anySpec(t *rapid.T, gamma float64) build.Spec {
	n, spec := rapid.IntRange(1, 5).Draw(t, "states"), build.Spec{Gamma: gamma}
	state := func(label string) []string { return numbers(rapid.IntRange(1, n).Draw(t, label)) }
	for s := 1; s <= n; s++ {
		spec.States = append(spec.States, build.State{Name: numbers(s)[0]})
		for action := range rapid.IntRange(1, 3).Draw(t, "actions") {
			for _, p := range rapid.SampledFrom([][]float64{{1}, {1}, {0.5, 0.5}, {0.1, 0.2, 0.7}}).Draw(t, "shares") {
				spec.Transitions = append(spec.Transitions, build.Transition{
					From: numbers(s), Action: numbers(action)[0], To: state("next"), Probability: p,
					Reward: float64(rapid.IntRange(-3, 2).Draw(t, "reward")), Done: rapid.IntRange(0, 4).Draw(t, "done") == 4,
				})
			}
		}
	}
	spec.Start = build.Shares{state("start")[0]: 0.25}
	spec.Start[state("start")[0]] += 0.75
	return spec
}

// deterministic yields every deterministic policy.
func deterministic(m *mdp.MDP) (policies []mdp.Policy) {
	greedy := make([]int, len(m.States))
	var choose func(s int)
	choose = func(s int) {
		if s == len(greedy) {
			policies = append(policies, m.EpsilonGreedy(greedy, 0))
			return
		}
		for greedy[s] = m.First[s]; greedy[s] < m.First[s+1]; greedy[s]++ {
			choose(s + 1)
		}
	}
	choose(0)
	return policies
}

func denseValues(m *mdp.MDP, p mdp.Policy) []float64 {
	system, r := envtest.DenseChain(m, p)
	for s := range m.States {
		system.Set(s, s, system.At(s, s)-1)
	}
	var v mat.VecDense
	if err := v.SolveVec(system, r); err != nil {
		panic(err)
	}
	v.ScaleVec(-1, &v)
	return v.RawVector().Data
}

func TestEvaluateAgreesWithADenseSolve(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := envtest.Must(anySpec(t, rapid.SampledFrom([]float64{0, 0.5, 0.999}).Draw(t, "gamma")).Build())
		p := rapid.SampledFrom(append(deterministic(m), m.Behavior)).Draw(t, "policy")
		v, _, err := m.Evaluate(p)
		envtest.Near(t, "v", envtest.Must(v, err), denseValues(m, p), 1e-8)
		envtest.Near(t, "return", []float64{m.Return(p)}, []float64{floats.Dot(m.Start, v)}, 1e-9)
	})
}

// The lazy chain (I + P)/2 has the long-run shares of P and no period, so its powers converge to them.
func TestVisitsAgreeWithPowersOfTheLazyChain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := envtest.Must(anySpec(t, 1).Build())
		p := rapid.SampledFrom(append(deterministic(m), m.Behavior)).Draw(t, "policy")
		lazy, _ := envtest.DenseChain(m, p)
		for s := range m.States {
			row := lazy.RawRowView(s)
			floats.AddScaled(row, 1-floats.Sum(row), m.Start)
			row[s]++
			floats.Scale(0.5, row)
		}
		var power, want mat.Dense
		power.Pow(lazy, 1<<24)
		want.Mul(mat.NewDense(1, len(m.Start), m.Start), &power)
		envtest.Near(t, "d", envtest.Must(m.Visits(p)), want.RawRowView(0), 1e-6)
	})
}

func TestOptimalBeatsEveryPolicyOfItsKind(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := envtest.Must(anySpec(t, rapid.SampledFrom([]float64{0.5, 0.99}).Draw(t, "gamma")).Build())
		epsilon := rapid.SampledFrom([]float64{0, 0.3}).Draw(t, "epsilon")
		best := slices.Repeat([]float64{math.Inf(-1)}, len(m.States))
		for _, p := range deterministic(m) {
			floats.Scale(1-epsilon, p)
			floats.AddScaled(p, epsilon, m.Behavior)
			for s, v := range denseValues(m, p) {
				best[s] = max(best[s], v)
			}
		}
		solution := envtest.Must(m.Optimal(epsilon))
		envtest.Near(t, "V", solution.V, best, 1e-9)
		envtest.Near(t, "the policy's values", denseValues(m, solution.Policy), best, 1e-9)
	})
}

// The best total reward is the limit of V* as γ rises to 1, unless a policy's total swings for ever,
// as 1 − 1 + 1 − … does. A refusal needs such a policy, or an infinite limit.
func TestUndiscountedOptimalIsTheLimitOfDiscounted(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := envtest.Must(anySpec(t, 1).Build())
		limit := envtest.Must(m.WithGamma(1 - 1e-10).Optimal(0)).V
		everywhere := *m
		everywhere.Start = slices.Repeat([]float64{1}, len(m.States))
		swings := slices.ContainsFunc(deterministic(m), func(p mdp.Policy) bool { return math.IsNaN(everywhere.Return(p)) })
		solution, err := m.Optimal(0)
		if err != nil {
			if !input.IsError(err) || floats.Norm(limit, 2) < 1e5 && !swings {
				t.Fatalf("%v, but the limit is %v", err, limit)
			}
			return
		}
		envtest.Near(t, "return", []float64{m.Return(solution.Policy)}, []float64{floats.Dot(m.Start, solution.V)}, 1e-6)
		if !swings {
			envtest.Near(t, "V", solution.V, limit, 1e-5*(1+math.Pow(floats.Norm(limit, 2), 2)))
		}
		for _, p := range deterministic(m) {
			if m.Return(p) > m.Return(solution.Policy)+1e-6 {
				t.Fatalf("%v does better than %v", p, solution.Policy)
			}
		}
	})
}

func TestRewardsTimesABillionScaleTheValuesAndKeepThePolicy(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := anySpec(t, rapid.SampledFrom([]float64{0.9, 1}).Draw(t, "gamma"))
		plain, plainErr := envtest.Must(spec.Build()).Optimal(0)
		scale := rapid.SampledFrom([]float64{1e9, 1e-9}).Draw(t, "scale")
		for k := range spec.Transitions {
			spec.Transitions[k].Reward *= scale
		}
		scaled, err := envtest.Must(spec.Build()).Optimal(0)
		if (err == nil) != (plainErr == nil) {
			t.Fatalf("%v, but scaled: %v", plainErr, err)
		}
		if err == nil {
			floats.Scale(1/scale, scaled.V)
			envtest.Near(t, "V", scaled.V, plain.V, 1e-9*(1+floats.Norm(plain.V, 2)))
			envtest.Near(t, "policy", scaled.Policy, plain.Policy, 0)
		}
	})
}

func TestRandomSpecsPrintAndReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m := envtest.Must(anySpec(t, rapid.Float64Range(0, 1).Draw(t, "gamma")).Build())
		envtest.Same(t, envtest.Must(envtest.FromText(string(m.TOML()))), m)
	})
}

func TestTiesGoToTheFirstActionThatEnds(t *testing.T) {
	m := envtest.Must(envtest.FromText(`gamma = 1
transitions = [
  { from = "s", action = "wait", to = "s" },
  { from = "s", action = ["take", "also"], done = true, reward = 1 },
]`))
	// Undiscounted, waiting ties with the other two, but a policy that waits never collects.
	envtest.Near(t, "policy", envtest.Must(m.Optimal(0)).Policy, []float64{0, 1, 0}, 0)
	envtest.Near(t, "policy without rewards", envtest.Must(envtest.Builtin("baird", nil).Optimal(0)).Policy[:2], []float64{1, 0}, 0)
}

func TestUndiscountedRefusalsGiveTheReason(t *testing.T) {
	for rows, want := range map[string]string{
		"{ from = 'a', to = 'a', reward = -1 }":                                                         "no policy ends the episode",
		"{ from = 'a', action = 'x', to = 'a', reward = 1 }, { from = 'a', action = 'y', done = true }": "its value is not finite",
	} {
		if _, err := envtest.Must(envtest.FromText("gamma = 1\ntransitions = [" + rows + "]")).Optimal(0); !input.IsError(err) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestQIterationOnTheTwoStateLoop(t *testing.T) {
	// Q_k(s0) = 1 + 0.9 Q_{k−1}(s1) and Q_k(s1) = 0.9 Q_{k−1}(s0).
	want := [][]float64{{1, 0}, {1, 0.9}, {1.81, 0.9}, {1.81, 1.629}, {2.4661, 1.629}}
	for k, q := range envtest.Builtin("two-state-loop", nil).QIteration() {
		if envtest.Near(t, "Q", q, want[k-1], 1e-15); k == len(want) {
			break
		}
	}
	envtest.Near(t, "Q*", envtest.Must(envtest.Builtin("stay-or-go", nil).Optimal(0)).Q, []float64{1 / 0.19, -0.5 + 0.9/0.19, 0.9 / 0.19}, 1e-14)
}

// These sizes take the paths of large tasks: dissection for the grid, iteration for the random ones.
func TestLargeTasksSatisfyTheirEquations(t *testing.T) {
	for _, m := range []*mdp.MDP{envtest.Builtin("gridworld", catalog.Args{"size": 30}), envtest.Builtin("random", catalog.Args{"states": 1500, "branching": 4}),
		envtest.Builtin("random", catalog.Args{"states": 250, "branching": 200})} {
		solution := envtest.Must(m.Optimal(0))
		d, arrivals := envtest.Must(m.Visits(m.Behavior)), make([]float64, len(m.States))
		for s, v := range solution.V {
			envtest.Near(t, "max Q", []float64{slices.Max(m.Row(solution.Q, s))}, []float64{v}, 1e-12)
		}
		for i, pair := range m.Pairs {
			for _, o := range pair.Outcomes {
				if flow := d[pair.State] * m.Behavior[i] * o.Probability; o.Done {
					floats.AddScaled(arrivals, flow, m.Start)
				} else {
					arrivals[o.Next] += flow
				}
			}
		}
		envtest.Near(t, "Pᵀd", arrivals, d, 1e-14)
	}
}

func numbers(n int) []string { return []string{strconv.Itoa(n)} }
