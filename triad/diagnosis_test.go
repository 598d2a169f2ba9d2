package triad_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// twoClasses is θ → 2θ, where A = −0.2, beside a state of its own where A = 3² (1 − 0.1) = 8.1.
const twoClasses = `
gamma = 0.9
start = { one = %v, far = %v }
target = { right = 1 }
states = [{ name = "one", features = [1] }, { name = "two", features = [2] }, { name = "far", features = [3] }]
transitions = [
  { from = ["one", "two"], action = "left", to = "one" },
  { from = ["one", "two"], action = "right", to = "two" },
  { from = "far", action = "right", to = "far", gamma = 0.1 },
]`

// twoStates pays 1 for going right, so both states are worth 10.
const twoStates = `
gamma = 0.9
target = { right = 1 }
features = %s
transitions = [{ from = ["a", "b"], action = "left", to = "a" }, { from = ["a", "b"], action = "right", to = "b", reward = 1 }]`

func TestCausesAndNotesAreTrue(t *testing.T) {
	onPolicy, tiny := settings{"off_policy": false}, fmt.Sprintf(twoStates, "[[1e-9], [2e-9]]")
	for name, c := range map[string]struct {
		file    string
		given   settings
		verdict result.Verdict
		cause   result.Cause
		note    result.NoteKind
	}{
		"one class is unstable": {fmt.Sprintf(twoClasses, 0.5, 0.5), nil, result.Diverges, result.Structure, result.UnstableClass},
		"classes are counted":   {fmt.Sprintf(twoClasses, 0.5, 0.5), onPolicy, result.Bounded, "", result.ClosedClasses},
		"classes in control":    {fmt.Sprintf(twoClasses, 0.5, 0.5), merged(onPolicy, settings{"task": "control"}), result.Bounded, "", result.ClosedClasses},
		// The fixed point is w = 10 / 2e-9, and the limit 10⁷.
		"tiny features need huge weights": {tiny, merged(onPolicy, settings{"alpha": 1e16}), result.Diverges, result.Transient, result.RestsPastLimit},
		"also when solved for":            {tiny, settings{"method": "lstd", "updates": "expected"}, result.Diverges, result.Transient, result.RestsPastLimit},
		"steps lost in rounding":          {fmt.Sprintf(twoStates, "[[1e-20], [2e-20]]"), onPolicy, result.Bounded, "", result.StepsTooSmall},
		"before the first fit":            {"", settings{"env": "collision", "method": "fitted-vi", "steps": 50}, result.Bounded, "", result.StepsTooSmall},
		// With this period the mean grows at α = 10⁻⁴ and at 1.5, but not at 0.1.
		"a target network's middling steps": {"", settings{"env": "baird", "target_period": 100, "alpha": 1.5}, result.Diverges, result.UnknownCause, result.MiddlingSteps},
		"a target network's small steps":    {"", settings{"env": "baird", "target_period": 100, "alpha": 1e-4}, result.Growing, result.Structure, ""},
		"a large step hides no structure":   {"", settings{"env": "baird-q", "alpha": 2, "seeds": 1}, result.Diverges, result.Structure, ""},
		"no policy upsets a table": {"", settings{"env": "random", "task": "control", "approximation": false, "off_policy": false, "lambda": 0.5, "alpha": 3},
			result.Diverges, result.StepSize, ""},
	} {
		e := triad.Experiment{Settings: merged(fullTriad, settings{"seeds": 8, "steps": 20_000}, c.given)}
		if c.file != "" {
			e.MDPs = []*envs.MDP{fromText(t, c.file)}
		}
		r := rowsOf(t, e)[0]
		if r.Verdict != c.verdict || r.Cause != c.cause || !says(r, c.note) {
			t.Errorf("%s: %s (%s) with notes %v, want %s (%s) and %q", name, r.Verdict, r.Cause, r.Notes, c.verdict, c.cause, c.note)
		}
	}
}

func TestOnlyClassesThatHoldARunAreCounted(t *testing.T) {
	m := fromText(t, fmt.Sprintf(twoClasses, 0, 1))
	rows := rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: settings{"steps": 100}})
	// Each wall that a greedy policy walks into is a class, but only until the policy changes.
	m = fromText(t, "gamma = 0.9\ngrid = \"....G\"")
	rows = append(rows, rowsOf(t, triad.Experiment{MDPs: []*envs.MDP{m}, Settings: settings{"steps": 1, "task": "control", "epsilon": 0}})...)
	for _, r := range rows {
		if says(r, result.ClosedClasses) {
			t.Errorf("%s: %v", label(r), r.Notes)
		}
	}
}

func TestNoCellCanRunEvenIfThatShowsLate(t *testing.T) {
	for _, given := range []settings{{"task": "control", "n": 3}, {"method": "proximal-gtd2", "lambda": 0.5, "approximator": "mlp"}} {
		_, err := triad.Run(context.Background(), triad.Experiment{Settings: merged(fullTriad, settings{"env": "baird", "updates": "expected"}, given)})
		if !input.IsError(err) || !strings.Contains(err.Error(), "no cell can run") {
			t.Errorf("%v: error %v, want bad input", given, err)
		}
	}
}
