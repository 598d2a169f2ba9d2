package claims

import (
	"fmt"
	"math"
	"slices"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/result"
)

// How far a source was checked.
const (
	fromCode  = "; from the authors' code, not the paper's text"
	fromNotes = "; from second-hand notes"
)

// networkClaims are about nonlinear approximators, and the cures that deep learning uses.
func networkClaims() []Claim {
	return []Claim{{
		Name:      "layer-norm",
		Statement: "LayerNorm before the activation stops deep Q-learning from running away, with no target network or replay.",
		Source:    "Gallici et al. 2024" + fromCode + ". The task is ours",
		experiment: sampled("theta-2theta", settings{
			"task": "control", "gamma": 0.99, "approximator": "mlp", "hidden": "32", "normalization": list("none", "layer"), "alpha": 0.001, "steps": 20_000,
		}),
		check: func(e *evidence) {
			e.meets("plain", e.row("normalization", "none"), unstable)
			e.above("starts of 30 that run away", result.Number(e.row("normalization", "none").Theory.RunawayRuns), 24)
			e.meets("with LayerNorm", e.row("normalization", "layer"), stable)
		},
	}, {
		Name:      "self-excitation",
		Statement: "Offline on one trajectory without rewards, a ReLU network's values mostly explode, and with LayerNorm they do not.",
		Source:    "Yue et al. 2023" + fromCode + ". The trajectory and the initial weights are our own draws",
		experiment: expected(planeWalk(), settings{
			"task": "control", "approximator": "mlp", "hidden": "64", "normalization": list("none", "layer"), "alpha": 0.04, "steps": 400, "seeds": 4,
		}),
		check: func(e *evidence) {
			e.above("runs of 4 that blow up", result.Number(e.row("normalization", "none").DivergedRuns), 2)
			e.is("with LayerNorm", fmt.Sprint(e.row("normalization", "layer").DivergedRuns), "0")
		},
	}, {
		Name:       "recovery",
		Statement:  "With v = w (φ + u) on Tsitsiklis and Van Roy's two states, the values first run away and then recover.",
		Source:     "van Hasselt et al. 2018" + fromNotes + ". The discount and the step size are ours",
		Unchecked:  true,
		experiment: expected("tsitsiklis-van-roy", settings{"approximator": "van-hasselt", "gamma": 0.99, "alpha": 0.001}),
		check: func(e *evidence) {
			e.near("peak value error", e.only().PeakError.Median, 960, 30) // both values are near NumPy's peak of 977.36
			e.equals("u", at(e.only().Weights, 1), "31.4448")
			e.below("final value error", e.only().ValueError.Median, 1e-6)
		},
	}, {
		Name:       "target-period",
		Statement:  "On Baird's example, whose features can hold any values, a short target period is enough at a large step.",
		Source:     "Che et al. 2024" + fromCode,
		experiment: expected("baird", settings{"gamma": 0.95, "alpha": 0.999, "target_period": list(1, 2, 3), "steps": 3000}),
		check: func(e *evidence) {
			e.is("period 1", string(e.row("target_period", 1.0).Verdict), string(result.Diverges))
			e.meets("period 2", e.row("target_period", 2.0), stable)
			e.equals("radius of a period of 3", result.Number(math.Exp(3*float64(e.row("target_period", 3.0).Theory.GrowthRate))), "0.823038")
		},
	}, {
		Name:      "target-with-ridge",
		Statement: "With a slowly averaged target, Baird's example is stable with no ridge or a large one, but not with one from 0.0222 to 0.2393.",
		Source:    "Zhang et al. 2021" + fromCode + ". Their penalty is not squared and ours is; the gap is derived for this laboratory",
		experiment: expected("baird", settings{
			"polyak": 0.01, "alpha": 0.01, "ridge": list(0, 0.022, 0.0223, 0.239, 0.2395), "steps": 1,
		}),
		check: func(e *evidence) { e.unstableBetween("ridge", 0.0221781, 0.2392505) },
	}, {
		Name:       "tdrc-gap",
		Statement:  "On Baird's example TDRC is unstable for β from 0.0222 to 0.2393, where det (A + βI) has changed sign.",
		Source:     derived,
		experiment: expected("baird", settings{"method": "tdrc", "tdrc.beta": list(0.02, 0.0223, 0.239, 0.2395, 1), "steps": 1}),
		check:      func(e *evidence) { e.unstableBetween("tdrc.beta", 0.022178, 0.239250) },
	}, {
		Name:      "example-6.6",
		Statement: "On the cliff, SARSA earns more than Q-learning while both explore.",
		Source:    book + "example 6.6; the returns are NumPy's",
		Unchecked: true,
		experiment: sampled("cliff", settings{
			"approximation": false, "off_policy": list(false, true), "behavior": "epsilon-greedy", "alpha": 0.5, "episodes": 500, "seeds": 60,
		}),
		check: func(e *evidence) {
			e.near("SARSA", meanReturn(e.row("off_policy", false)), -26.9, 2.5)
			e.near("Q-learning", meanReturn(e.row("off_policy", true)), -49.7, 2.5)
		},
	}, {
		Name:      "figure-6.5",
		Statement: "Q-learning comes to take a losing action nearly always before it recovers, and double Q-learning about half the time at most.",
		Source:    book + "figure 6.5; the peaks are NumPy's",
		Unchecked: true,
		experiment: sampled("maximization-bias", settings{
			"approximation": false, "behavior": "epsilon-greedy", "double": list(false, true), "alpha": 0.1, "episodes": 100, "seeds": 2000,
		}),
		check: func(e *evidence) {
			e.near("peak share of left", peakShare(e.row("double", false), "left"), 0.94, 0.03)
			e.near("with double", peakShare(e.row("double", true), "left"), 0.506, 0.05)
		},
	}}
}

// unstableBetween checks that the mean update grows in just those rows whose setting lies in a range.
func (e *evidence) unstableBetween(name string, from, to float64) {
	for _, r := range e.rows {
		value, _ := r.Settings[name].(float64)
		e.is(fmt.Sprintf("grows at %s = %g", name, value), fmt.Sprint(r.Theory.GrowthRate > 0), fmt.Sprint(from < value && value < to))
	}
}

func meanReturn(r result.Row) result.Number {
	if r.Control == nil || r.EpisodeReturn == nil {
		return result.None
	}
	return r.EpisodeReturn.Mean
}

// peakShare returns the largest share of runs that took an action in the start state, in any episode.
func peakShare(r result.Row, action string) result.Number {
	for _, a := range curve(r).StartActions {
		if a.Action == action {
			return slices.Max(slices.DeleteFunc(slices.Clone(a.Share), func(share result.Number) bool { return !share.Finite() }))
		}
	}
	return result.None
}

// planeWalk is a random walk of 64 points in the plane, with steps of 0.1 in 8 directions and a
// little noise. Each point is updated equally often, for the one direction that was taken there.
// A pair's features are its point and its direction.
func planeWalk() envs.Spec {
	const points, directions = 64, 8
	random := envs.NewRand(1, 0)
	spec := envs.Spec{Name: "plane-walk", Gamma: 0.99, Weighting: envs.Shares{}}
	x, y := random.Float64(), random.Float64()
	for i := range points {
		name, next, taken := fmt.Sprint("p", i), fmt.Sprint("p", min(i+1, points-1)), fmt.Sprint("d", random.IntN(directions))
		state := envs.State{Name: name, Features: []float64{x, y}, ActionFeatures: map[string][]float64{}, Behavior: envs.Shares{taken: 1}}
		for k := range directions {
			action := fmt.Sprint("d", k)
			sin, cos := math.Sincos(2 * math.Pi * float64(k) / directions)
			state.ActionFeatures[action] = []float64{x, y, cos, sin}
			spec.Transitions = append(spec.Transitions, envs.Transition{From: []string{name}, Action: action, To: []string{next}})
		}
		if i < points-1 {
			spec.Weighting[name] = 1.0 / (points - 1)
		}
		spec.States = append(spec.States, state)
		step := state.ActionFeatures[taken][2:]
		x, y = x+0.1*step[0]+0.02*random.Float64(), y+0.1*step[1]+0.02*random.Float64()
	}
	return spec
}
