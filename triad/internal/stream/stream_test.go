package stream

import (
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/stat"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
)

// source samples a random MDP off-policy, with non-zero rewards and varying ratios.
func source(t *testing.T, episodic bool, v setting.Settings) *Source {
	t.Helper()
	m, err := envs.Open("random", "", map[string]any{"episodic": episodic, "states": 4.0, "branching": 3.0})
	if err != nil {
		t.Fatal(err)
	}
	task, err := cell.NewTask(m, cell.TaskSpec{Gamma: 0.9, OffPolicy: true, Behavior: setting.OwnBehavior, Mix: 0.15})
	if err != nil {
		t.Fatal(err)
	}
	return NewSource(&cell.Cell{Settings: v, Task: task})
}

func take(s *Source, seed int64, count int) []learn.Transition {
	all, st := make([]learn.Transition, count), s.Open(seed, nil)
	for i := range all {
		st.Next(&all[i])
	}
	return all
}

// The oracle sums each window and each return forward, term by term.
func TestLookingAheadMatchesTheDefinitions(t *testing.T) {
	const count, n = 2000, 7
	for _, episodic := range []bool{false, true} {
		steps := take(source(t, episodic, setting.Settings{Bootstrapping: true}), 1, 2*count)
		windows := take(source(t, episodic, setting.Settings{Bootstrapping: true, Config: learn.Config{N: n}}), 1, count)
		returns := take(source(t, episodic, setting.Settings{}), 1, count)
		for i := range count {
			reward, discount, ratio, to := 0.0, 1.0, 1.0, 0
			for _, s := range steps[i : i+n] {
				if discount > 0 {
					reward, discount, ratio, to = reward+discount*s.Reward, discount*s.Discount, ratio*s.Ratio, s.To
				}
			}
			if w := windows[i]; w.From != steps[i].From || w.To != to || math.Abs(w.Reward-reward)+math.Abs(w.Discount-discount)+math.Abs(w.Ratio-ratio) > 1e-12 {
				t.Fatalf("window %d is %+v, want reward %v, discount %v, ratio %v, to %d", i, w, reward, discount, ratio, to)
			}
			value, weight := 0.0, 1.0
			for _, s := range steps[i:] {
				value, weight = value+weight*s.Ratio*s.Reward, weight*s.Ratio*s.Discount
			}
			if r := returns[i]; r.From != steps[i].From || r.Discount != 0 || math.Abs(r.Reward-value) > 1e-5 {
				t.Fatalf("return %d is %+v, want %v", i, r, value)
			}
		}
	}
}

// The oracle is the exact value. Returns of one run overlap, so the error is taken over runs.
func TestQueuedRolloutsAreUnbiased(t *testing.T) {
	const seeds, visits = 400, 20
	for _, episodic := range []bool{false, true} {
		s := source(t, episodic, setting.Settings{Rollout: true})
		misses := make([][]float64, len(s.task.Truth))
		for seed := range int64(seeds) {
			for _, r := range take(s, seed, visits)[visits-1:] {
				misses[r.From] = append(misses[r.From], r.Reward-s.task.Truth[r.From])
			}
		}
		for state, miss := range misses {
			if mean, sd := stat.MeanStdDev(miss, nil); !(math.Abs(mean) < 4*sd/math.Sqrt(float64(len(miss)))) {
				t.Errorf("state %d: returns miss the value by %v ± %v in %d runs", state, mean, sd, len(miss))
			}
		}
	}
}

// The target policy leaves the first state for good, and then moves at random between one that
// pays 1 and one that pays 0. So v(first) = γ / (2 (1 − γ)), and no rollout serves it twice.
func TestRolloutsFromATransientStateAreCheapAndUnbiased(t *testing.T) {
	const gamma, seeds, visits = 0.995, 200, 4000
	path := filepath.Join(t.TempDir(), "env.toml")
	text := `gamma = 0.9
		weighting = "uniform"
		states = ["first", "pays", "idle"]
		transitions = [{from = ["first", "idle"], to = ["pays", "idle"]}, {from = "pays", to = ["pays", "idle"], reward = 1}]`
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	m, err := envs.Open(path, "", nil)
	if err != nil {
		t.Fatal(err)
	}
	task, err := cell.NewTask(m, cell.TaskSpec{Gamma: gamma, OffPolicy: true, Behavior: setting.OwnBehavior, Mix: 1})
	if err != nil {
		t.Fatal(err)
	}
	s := NewSource(&cell.Cell{Settings: setting.Settings{Rollout: true}, Task: task})
	var last []float64
	for seed := range int64(seeds) {
		r := s.Open(seed, nil).top.(*rolledOut).returns
		for range visits {
			r.from(0)
		}
		if last = append(last, r.from(0)); r.tails == nil || r.credit < -queuedSteps*2 {
			t.Fatalf("seed %d is %d steps over its budget", seed, -r.credit)
		}
	}
	if mean, sd := stat.MeanStdDev(last, nil); !(math.Abs(mean-gamma/(2*(1-gamma))) < 4*sd/math.Sqrt(seeds)) {
		t.Errorf("the returns are %v ± %v", mean, sd)
	}
}

func TestStreamsDoNotAllocateOnceWarm(t *testing.T) {
	for _, v := range []setting.Settings{{Bootstrapping: true}, {Bootstrapping: true, Config: learn.Config{N: 4}}, {}} {
		st, block := source(t, false, v).Open(1, nil), make([]learn.Transition, 5000)
		if allocations := testing.AllocsPerRun(5, func() {
			for i := range block {
				st.Next(&block[i])
			}
		}); allocations > 0 {
			t.Errorf("%v: %v allocations in a block", v, allocations)
		}
	}
}

// Every greedy path of a deterministic MDP ends in a loop. The oracle walks it step by step.
func TestGreedyRolloutsSumTheirLoops(t *testing.T) {
	for seed := range 20 {
		m, err := envs.Open("random", "", map[string]any{"states": 9.0, "branching": 1.0, "seed": float64(seed)})
		if err != nil {
			t.Fatal(err)
		}
		task, err := cell.NewTask(m, cell.TaskSpec{Gamma: 0.9, Control: true, OffPolicy: true, Behavior: setting.Uniform, Mix: 1})
		if err != nil {
			t.Fatal(err)
		}
		q := fixedValues{values: task.Truth}
		greedy := task.Greedy(nil, q.values)
		for gamma, length := range map[float64]int{0.9: 400, 1: 1 + 200 + 10*len(m.States)} {
			task.MDP = m.WithGamma(gamma)
			s := NewSource(&cell.Cell{Settings: setting.Settings{Rollout: true}, Task: task})
			st, got := s.Open(1, &learn.Setup{Estimate: q, Policy: &learn.Policy{}}), make([]learn.Transition, 1)
			for range 20 {
				st.Next(&got[0])
				want, discount, pair := 0.0, 1.0, got[0].From
				for range length {
					o := m.Pairs[pair].Outcomes[0]
					want, discount, pair = want+discount*o.Reward, discount*gamma, greedy[o.Next]
				}
				if want == 0 || math.Abs(got[0].Reward-want) > 1e-10 || st.Cut != (gamma == 1) {
					t.Fatalf("γ = %v: return %v and cut %v, want %v", gamma, got[0].Reward, st.Cut, want)
				}
			}
		}
	}
}

// The oracle is Q*, since the values that the rollouts are greedy in are Q*.
func TestGreedyRolloutsOfALongHorizonAreUnbiased(t *testing.T) {
	const seeds, visits = 300, 50
	m, err := envs.Open("random", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	task, err := cell.NewTask(m, cell.TaskSpec{Gamma: 0.98, Control: true, OffPolicy: true, Behavior: setting.Uniform, Mix: 1})
	if err != nil {
		t.Fatal(err)
	}
	s := NewSource(&cell.Cell{Settings: setting.Settings{Rollout: true}, Task: task})
	var misses []float64
	for seed := range int64(seeds) {
		st, got := s.Open(seed, &learn.Setup{Estimate: fixedValues{values: task.Truth}, Policy: &learn.Policy{}}), new(learn.Transition)
		for range visits {
			st.Next(got)
		}
		if misses = append(misses, got.Reward-task.Truth[got.From]); len(st.top.(*greedyRollouts).exact) != 1 {
			t.Fatal("the one policy should be evaluated once")
		}
	}
	if mean, sd := stat.MeanStdDev(misses, nil); !(math.Abs(mean) < 4*sd/math.Sqrt(seeds)) {
		t.Errorf("returns miss Q* by %v ± %v", mean, sd)
	}
}

type fixedValues struct {
	learn.Estimate
	values []float64
}

func (f fixedValues) Value(point int) float64 { return f.values[point] }
