package setting

import (
	"math"
	"slices"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/triad/learn"
)

// The values of the setting behavior.
const OwnBehavior, Uniform, EpsilonGreedy = "environment", "uniform", "epsilon-greedy"

// MaxSteps is the length of the longest run.
const MaxSteps = 1e12

// Switches names the three ingredients.
var Switches = []string{"approximation", "bootstrapping", "off_policy"}

// declare lists the settings. Whether a cell uses one depends only on those before it.
func declare(methods []*learn.Method) Specs {
	type S = Settings
	both, inf := []any{false, true}, math.Inf(1)
	approximators := slices.DeleteFunc(approx.Names(), func(name string) bool { return name == "table" })
	return Specs{{
		Name: "task", Role: Problem, Default: "prediction",
		Doc:   "prediction evaluates the target policy; control learns action values",
		Field: either("prediction", "control", func(s *S) *bool { return &s.Control }),
	}, {
		Name: "approximation", Role: Learner, Default: both,
		Doc:   "the approximator, in place of a table",
		Field: flag(func(s *S) *bool { return &s.Approximation }),
	}, {
		Name: "bootstrapping", Role: Learner, Default: both,
		Doc:   "the method, in place of Monte Carlo returns",
		Field: flag(func(s *S) *bool { return &s.Bootstrapping }),
	}, {
		Name: "off_policy", Symbol: "off-policy", Role: Data, Default: both,
		Doc:   "data from the behavior, in place of the policy being learned",
		Field: flag(func(s *S) *bool { return &s.OffPolicy }),
	}, {
		Name: "method", Role: Learner, fallback: usualMethod, used: func(s *S) bool { return s.Bootstrapping },
		Doc:   "the rule that bootstraps; td, or q-learning in control, if unset",
		Field: method(methods),
	}, {
		Name: "approximator", Role: Learner, Default: "linear",
		Doc:   "what holds the values; a table starts from its initial values",
		Field: word(approximators, func(s *S) *string { return &s.Approximator }),
	}, {
		Name: "hidden", Role: Learner, Default: "32x32", Stated: true, used: approximatorReads("hidden"),
		Doc:   "the widths of a network's hidden layers",
		Field: layers(func(s *S) *[]int { return &s.Hidden }),
	}, {
		Name: "activation", Role: Learner, Default: "relu", used: approximatorReads("activation"),
		Doc:   "relu or tanh",
		Field: word([]string{"relu", "tanh"}, func(s *S) *string { return &s.Activation }),
	}, {
		Name: "normalization", Role: Learner, used: approximatorReads("normalization"),
		Doc:   "layer for LayerNorm before each activation; none if unset",
		Field: optional(word([]string{"none", "layer"}, func(s *S) *string { return &s.Normalization })),
	}, {
		Name: "network_weights", Role: Learner, used: isNetwork,
		Doc:   "the weights that a network starts from: a list, or a .npy or CSV file; drawn for each seed if unset",
		Field: weights(),
	}, {
		Name: "initial_scale", Role: Learner, used: func(s *S) bool { return isNetwork(s) && s.Start == nil },
		Doc:   "multiplies the weights that a network draws at random; 1 if unset",
		Field: optional(positive(func(s *S) *float64 { return &s.InitialScale })),
	}, {
		Name: "engine", Role: Run, Default: string(approx.Compiled),
		Doc:   "compiled, or tape for gorgonia's own machine at every step",
		Field: word([]approx.Engine{approx.Compiled, approx.Tape}, func(s *S) *approx.Engine { return &s.Engine }),
	}, {
		Name: "updates", Role: Run, Default: "sampled",
		Doc:   "sampled, or expected for the synchronous mean update",
		Field: either("sampled", "expected", func(s *S) *bool { return &s.Expected }),
	}, {
		Name: "gamma", Symbol: "γ", Role: Problem, Stated: true, Scanned: true,
		Doc:   "the discount; the environment's own if unset",
		Field: number(0, 1, func(s *S) *float64 { return &s.Gamma }),
	}, {
		Name: "on_policy_meaning", Role: Data, Default: "follow-target", used: func(s *S) bool { return !s.Control && !s.OffPolicy },
		Doc:   "follow-target, or evaluate-behavior to learn the behavior's values",
		Field: either("follow-target", "evaluate-behavior", func(s *S) *bool { return &s.EvaluateBehavior }),
	}, {
		Name: "behavior", Role: Data, Default: OwnBehavior, used: func(s *S) bool { return s.OffPolicy || s.EvaluateBehavior },
		Doc:   "environment (its own), uniform or epsilon-greedy",
		Field: word([]string{OwnBehavior, Uniform, EpsilonGreedy}, func(s *S) *string { return &s.Behavior }),
	}, {
		Name: "off_policy_mix", Role: Data, Default: 1.0, Scanned: true, used: func(s *S) bool { return s.OffPolicy },
		Doc:   "the share of off-policy data that comes from the behavior, not the target",
		Field: number(0, 1, func(s *S) *float64 { return &s.Mix }),
	}, {
		Name: "dataset", Role: Data, used: func(s *S) bool { return s.OffPolicy },
		Doc:   "learn offline: from this many transitions, drawn once for each seed, or from the CSV log at this path",
		Field: dataset(),
	}, {
		Name: "returns", Role: Data, Default: "per-decision", used: (*S).WeighsReturns,
		Doc:   "off-policy Monte Carlo: per-decision importance sampling, or rollout of the target",
		Field: either("per-decision", "rollout", func(s *S) *bool { return &s.Rollout }),
	}, {
		Name: "epsilon", Symbol: "ε", Role: Data, Default: 0.1, Stated: true, used: explores,
		Doc:   "the chance of a uniform action under an ε-greedy policy",
		Field: number(0, 1, func(s *S) *float64 { return &s.Epsilon }),
	}, {
		Name: "epsilon_decay", Role: Data, Default: 0.0, used: func(s *S) bool { return s.Control && explores(s) },
		Doc:   "in control, ε at step (or episode) t is epsilon / (1 + epsilon_decay t)",
		Field: number(0, inf, func(s *S) *float64 { return &s.EpsilonDecay }),
	}, {
		Name: "n", Role: Learner, Default: 1.0, Scanned: true, used: ruleReads("n"),
		Doc:   "steps of reward before bootstrapping",
		Field: number(1, 1e5, func(s *S) *int { return &s.N }),
	}, {
		Name: "lambda", Symbol: "λ", Role: Learner, Default: 0.0, Scanned: true, used: ruleReads("lambda"),
		Doc:   "decay of the eligibility trace",
		Field: number(0, 1, func(s *S) *float64 { return &s.Lambda }),
	}, {
		Name: "eta", Symbol: "η", Role: Learner, Default: 1.0, Scanned: true, used: ruleReads("eta"),
		Doc:   "the secondary weights' step size, as a multiple of alpha",
		Field: number(0, inf, func(s *S) *float64 { return &s.Eta }),
	}, {
		Name: "ridge", Role: Learner, Default: 0.0, Scanned: true, used: ruleReads("ridge"),
		Doc:   "weight decay: each step takes off alpha × ridge × w",
		Field: number(0, inf, func(s *S) *float64 { return &s.Ridge }),
	}, {
		Name: "optimizer", Role: Learner, Default: "sgd", used: ruleReads("optimizer"),
		Doc:   "sgd or adam",
		Field: word([]string{"sgd", "adam"}, func(s *S) *string { return &s.Optimizer }),
	}, {
		Name: "clip", Role: Learner, used: ruleReads("clip"),
		Doc:   "the largest norm of a step's gradient; no limit if unset or 0",
		Field: optional(number(0, inf, func(s *S) *float64 { return &s.Clip })),
	}, {
		Name: "replay", Role: Learner, Default: 0.0, used: func(s *S) bool { return s.OffPolicy && !s.Expected && ruleReads("replay")(s) },
		Doc:   "capacity of the replay memory; 0 for none",
		Field: number(0, 1e7, func(s *S) *int { return &s.Replay }),
	}, {
		Name: "batch", Role: Learner, Default: 32.0, Stated: true, used: replays,
		Doc:   "transitions drawn from replay at each step",
		Field: number(1, 65536, func(s *S) *int { return &s.Batch }),
	}, {
		Name: "warmup", Role: Learner, Default: 0.0, used: func(s *S) bool { return replays(s) && ruleReads("warmup")(s) },
		Doc:   "steps that only fill the replay memory, before learning starts",
		Field: number(0, MaxSteps, func(s *S) *int { return &s.Warmup }),
	}, {
		Name: "priority", Role: Learner, Default: 0.0, used: func(s *S) bool { return replays(s) && ruleReads("priority")(s) },
		Doc:   "replay draws in proportion to |δ| to this power; 0 is uniform",
		Field: number(0, 4, func(s *S) *float64 { return &s.Priority }),
	}, {
		Name: "priority_correction", Role: Learner, Default: 0.0, used: func(s *S) bool { return s.Priority > 0 },
		Doc:   "the power of the importance weights of prioritised replay; 1 undoes its bias",
		Field: number(0, 1, func(s *S) *float64 { return &s.PriorityCorrection }),
	}, {
		Name: "target_period", Role: Learner, Default: 0.0, used: ruleReads("target_period"),
		Doc:   "steps between copies to a target network; 0 for none",
		Field: number(0, MaxSteps, func(s *S) *int { return &s.TargetPeriod }),
	}, {
		Name: "polyak", Role: Learner, Default: 0.0, used: ruleReads("polyak"),
		Doc:   "share of the way that a target network follows at each step; 0 for none",
		Field: number(0, 1, func(s *S) *float64 { return &s.Polyak }),
	}, {
		Name: "double", Role: Learner, Default: false, used: func(s *S) bool { return s.Control && ruleReads("double")(s) },
		Doc:   "pick the next action with one estimate and value it with another; inverse lets the target network pick",
		Field: double(),
	}, {
		Name: "alpha_decay", Role: Learner, Default: 0.0, used: takesSteps,
		Doc:   "α at step t is alpha / (1 + alpha_decay t)",
		Field: number(0, inf, func(s *S) *float64 { return &s.AlphaDecay }),
	}, {
		Name: "alpha", Symbol: "α", Role: Learner, Default: 0.01, Stated: true, used: takesSteps,
		Doc:   "the step size",
		Field: positive(func(s *S) *float64 { return &s.Alpha }),
	}, {
		Name: "episodes", Role: Run, Single: true, used: func(s *S) bool { return !s.Expected && !s.Offline() },
		Doc:   "episodes in each run, in place of steps",
		Field: optional(number(0, 1e9, func(s *S) *int { return &s.Episodes })),
	}, {
		Name: "steps", Role: Run, Default: 1e5, Single: true, used: func(s *S) bool { return s.Episodes == 0 },
		Doc:   "updates in each run",
		Field: number(1, MaxSteps, func(s *S) *int { return &s.Steps }),
	}, {
		Name: "seeds", Role: Run, Default: 30.0, Single: true,
		Doc:   "runs of each cell",
		Field: number(1, 1e6, func(s *S) *int { return &s.Seeds }),
	}, {
		Name: "seed", Role: Run, Default: 1.0, Single: true,
		Doc:   "the first run's seed; the others count up from it",
		Field: number(-1e15, 1e15, func(s *S) *int64 { return &s.Seed }),
	}}
}

func usualMethod(s *Settings) any {
	if s.Control {
		return "q-learning"
	}
	return "td"
}

// WeighsReturns reports a cell of sampled off-policy Monte Carlo, whose returns need a correction.
func (s *Settings) WeighsReturns() bool {
	return s.OffPolicy && !s.Bootstrapping && !s.Expected && !s.Offline()
}

func approximatorReads(name string) func(*Settings) bool {
	return func(s *Settings) bool {
		a, _ := approx.Lookup(s.Approximator)
		return slices.Contains(a.Uses, name)
	}
}

func ruleReads(name string) func(*Settings) bool {
	return func(s *Settings) bool { return slices.Contains(s.Method.Uses, name) }
}

func isNetwork(s *Settings) bool  { return s.Approximator != "linear" }
func explores(s *Settings) bool   { return s.Control && !s.OffPolicy || s.Behavior == EpsilonGreedy }
func replays(s *Settings) bool    { return s.Replay > 0 }
func takesSteps(s *Settings) bool { return !s.Method.Batch }
