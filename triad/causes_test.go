package triad_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

var (
	causeCells   = flag.Int("causes.cells", 100, "random cells whose cause is tried by a rerun")
	networkCells = flag.Int("causes.networks", 6, "random networks whose prediction is set beside small-step runs")
	causeSeed    = flag.Uint64("causes.seed", 1, "the seed of the first of them")
)

// A trial is a random cell, with features and a step size that often blow it up.
type trial struct {
	mdp       *envs.MDP
	settings  settings
	stiffness float64 // max ‖x‖² × max ρ: a step far below its inverse cannot overshoot
}

func drawTrial(t *testing.T, seed uint64) trial {
	r := rand.New(rand.NewPCG(seed, 0))
	logUniform := func(low, high float64) float64 { return low * math.Pow(high/low, r.Float64()) }
	states, actions, features, size := 2+r.IntN(3), 2+r.IntN(2), 1+r.IntN(4), logUniform(0.3, 10)
	signed, rewarded := r.IntN(2) == 0, r.IntN(4) > 0
	spec, longest, ratio := envs.Spec{Gamma: []float64{0.8, 0.9, 0.99, 0.99}[r.IntN(4)]}, 1.0, 1.0
	for s := range states {
		state, square := envs.State{Name: fmt.Sprint("s", s), Behavior: envs.Shares{}}, 0.0
		for range features {
			x := r.Float64()
			if signed {
				x = 2*x - 1
			}
			state.Features, square = append(state.Features, size*x), square+size*size*x*x
		}
		total := 0.0
		for a := range actions {
			action, p := fmt.Sprint("a", a), 0.3+0.7*r.Float64()
			state.Behavior[action] = 0.15 + r.Float64()
			total += state.Behavior[action]
			first := r.IntN(states)
			if a == 0 { // a ring, so that the behavior visits every state
				first = (s + 1) % states
			}
			if r.IntN(2) == 0 {
				p = 1
			}
			for k, p := range []float64{p, 1 - p} {
				next, reward := (first+k)%states, r.NormFloat64()
				if !rewarded {
					reward = 0
				}
				if p > 0 {
					spec.Transitions = append(spec.Transitions, envs.Transition{
						From: []string{state.Name}, Action: action, To: []string{fmt.Sprint("s", next)}, Probability: p, Reward: reward,
					})
				}
			}
		}
		for action := range state.Behavior {
			state.Behavior[action] /= total
		}
		chosen := fmt.Sprint("a", r.IntN(actions))
		state.Target, longest, ratio = envs.Shares{chosen: 1}, max(longest, square), max(ratio, 1/state.Behavior[chosen])
		spec.States = append(spec.States, state)
	}
	m, err := spec.Build()
	if err != nil {
		t.Fatal(err)
	}

	given := settings{
		"approximation": r.IntN(8) > 0, "bootstrapping": r.IntN(8) > 0, "off_policy": r.IntN(5) > 0,
		"alpha": logUniform(0.02, 10) / longest, "steps": 5000, "seeds": 4,
	}
	variants := []settings{{}, {}, {}, {"lambda": 0.5}, {"n": 3}, {"method": "tdc"}, {"method": "etd"}, {"updates": "expected"}}
	if r.IntN(2) == 0 {
		given["task"] = "control"
		variants = []settings{{}, {}, {}, {}, {"behavior": "epsilon-greedy"}, {"lambda": 0.5}, {"method": "greedy-gq"}, {"target_period": 20}}
	}
	if r.IntN(6) == 0 {
		given = merged(given, settings{"approximator": "mlp", "hidden": "8"})
	}
	return trial{m, merged(given, variants[r.IntN(len(variants))]), longest * ratio}
}

func (c trial) run(t *testing.T, changed settings) result.Row {
	return rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{c.mdp}, Settings: merged(c.settings, changed)})[0]
}

// longestRerun bounds a rerun's steps. A claim that needs more is counted as untried.
const longestRerun = 4e6

func failed(r result.Row) bool { return r.Verdict == result.Diverges || r.Verdict == result.Collapses }

// bearsOut reruns a cell as its cause suggests. It reports whether the claim held, if it could be tried.
func (c trial) bearsOut(t *testing.T, row result.Row) (held, tried bool) {
	alpha := c.settings["alpha"].(float64)
	small := min(alpha/10, 0.03/c.stiffness)
	switch row.Cause {
	case result.Structure: // it still runs away at a much smaller step
		needed := 20 / math.Abs(float64(row.Theory.MinEigenvalue))
		if row.Theory.RunawayRuns > 0 {
			needed = 2 * float64(row.Theory.RunawayTime)
		}
		for ; small > 0 && needed/small <= longestRerun; small /= 10 {
			if rerun := c.run(t, settings{"alpha": small, "steps": int(needed/small) + 1000}); rerun.Verdict != result.Bounded {
				return true, true
			}
			tried = needed/small*10 <= longestRerun
		}
		return false, tried
	case result.StepSize: // a smaller step cures it, in runs that cover at least the time to the blow-up
		needed := alpha * 5000
		if row.DivergedRuns > 0 {
			needed = 10 * alpha * float64(row.DivergedAt)
		}
		for ; needed/small <= longestRerun; small /= 10 {
			if !failed(c.run(t, settings{"alpha": small, "steps": max(int(needed/small), 100_000)})) {
				return true, true
			}
			tried = needed/small*10 <= longestRerun
		}
		return false, tried
	case result.Transient: // the rise ends
		for steps := 40_000; steps <= longestRerun; steps *= 10 {
			if rerun := c.run(t, settings{"steps": steps}); rerun.Verdict != result.Growing {
				return rerun.Verdict == result.Bounded, !failed(row)
			}
		}
	}
	return false, false
}

// The oracle is the laboratory's own training, which never looks at the theory.
func TestCausesAreBorneOutByReruns(t *testing.T) {
	t.Parallel()
	causes, borneOut, unbounded := map[result.Cause]int{}, map[result.Cause]int{}, 0
	for seed := *causeSeed; seed < *causeSeed+uint64(*causeCells); seed++ {
		c := drawTrial(t, seed)
		row := c.run(t, nil)
		if row.Verdict == result.Bounded {
			continue
		}
		causes[row.Cause]++
		unbounded++
		switch held, tried := c.bearsOut(t, row); {
		case held:
			borneOut[row.Cause]++
		case tried:
			t.Errorf("seed %d, %v: %s by %s, but a rerun disagrees; notes %v", seed, c.settings, row.Verdict, row.Cause, row.Notes)
		case row.Cause == result.UnknownCause:
			t.Logf("seed %d, %v: %s with no cause: %s %v", seed, c.settings, row.Verdict, row.Theory.Reason, row.Notes)
		}
	}
	t.Logf("of %d cells, %d were not bounded: %v; borne out by a rerun: %v", *causeCells, unbounded, causes, borneOut)
	if 10*causes[result.UnknownCause] > unbounded || borneOut[result.Structure] == 0 || borneOut[result.StepSize] == 0 {
		t.Error("too few causes were given, or tried")
	}
}

// Every cell is the full triad with 8 ReLUs and two seeds. Its step and its length do not depend on
// the prediction, so a flow that runs away only after the runs have ended counts as a miss.
func TestNetworksArePredicted(t *testing.T) {
	t.Parallel()
	counts, misses := map[string]int{}, 0
	for seed := *causeSeed; seed < *causeSeed+uint64(*networkCells); seed++ {
		c := drawTrial(t, seed)
		c.settings = merged(fullTriad, settings{
			"task": []string{"prediction", "control"}[seed%2], "approximator": "mlp", "hidden": "8",
			"alpha": 0.01 / c.stiffness, "steps": 1_000_000, "seeds": 2,
		})
		row := c.run(t, nil)
		counts[fmt.Sprint(row.Theory.Verdict, " and ", row.Verdict)]++
		if row.Theory.Verdict == result.Unknown || (row.Theory.Verdict == result.Unstable) == (row.Verdict == result.Bounded) {
			misses++
			t.Logf("seed %d: %s, theory %s; %v", seed, row.Verdict, row.Theory.Verdict, row.Notes)
		}
	}
	t.Logf("%d misses in %d cells: %v", misses, *networkCells, counts)
	if misses > 1+*networkCells/12 {
		t.Error("too many misses")
	}
}
