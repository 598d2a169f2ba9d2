package learn

import (
	"errors"
	"fmt"
)

// td0 is semi-gradient TD(0) with importance sampling, where delta = r + γ v(s′) − v(s) and x = ∇v(s).
// The target is held constant, so the step is the gradient of no fixed loss and w can grow without bound.
// learner.Learn carries these equations out.
const td0 = "w += alpha*rho*delta*x"

// tdLambda moves the weights along an eligibility trace z, which an episode's end clears.
const tdLambda = `z = rho*(z + x)
w += alpha*delta*z
z = gamma*lambda*z`

// In control the action is part of the point, so there is no ratio.
const (
	q0 = "w += alpha*delta*x"
	// Watkins's Q(λ) cuts the trace at an action that the learned policy never takes.
	// On-policy there is none, and it is SARSA(λ).
	qLambda = `z = lambda*sign(pi)*z + x
w += alpha*delta*z
z = gamma*z`
	expectedError = "delta = r + gamma*v_expected - v\n"
)

func init() {
	td := Method{
		Name:    "td",
		Summary: "semi-gradient TD(λ) or n-step TD, with importance sampling",
		Source:  "Sutton and Barto 2018, sections 11.1 and 12.9",
		Update:  tdLambda, variant: withoutTrace(td0),
		Uses:  append([]string{"n"}, predictionTricks...),
		Title: tdTitle("TD", "TD"),
		Check: checkTD,
	}
	Register(td)

	q := td
	q.Name, q.Tasks, q.Uses = "q-learning", Control, append([]string{"n"}, controlTricks...)
	q.Summary = "Q-learning off-policy and SARSA on-policy, with the tricks of DQN"
	q.Update, q.variant = qLambda, withoutTrace(q0)
	q.Source, q.Title = "Sutton and Barto 2018, sections 6.4, 6.5 and 6.7", tdTitle("SARSA", "Q-learning")
	Register(q)

	sarsa := q
	sarsa.Name, sarsa.Summary = "sarsa", "SARSA alone, so on-policy only"
	sarsa.Update, sarsa.Source = "z = z + x\nw += alpha*delta*z\nz = gamma*lambda*z", "Sutton and Barto 2018, section 6.4"
	sarsa.Check = func(c Config) error {
		if c.OffPolicy {
			return errors.New("SARSA learns the policy that it follows; off-policy, use q-learning")
		}
		return checkTD(c)
	}
	Register(sarsa)

	expected := q
	expected.Name, expected.Summary = "expected-sarsa", "Expected SARSA, which is Q-learning off-policy"
	expected.Update, expected.variant = expectedError+qLambda, withoutTrace(expectedError+q0)
	expected.Source, expected.Title = "Sutton and Barto 2018, section 6.6", tdTitle("Expected SARSA", "Q-learning")
	Register(expected)

	MonteCarlo.complete()
	MonteCarlo.Equation = "G = ρ (r + γ G′)\nw ← w + α (G − v(s)) ∇v(s)"
}

// MonteCarlo is the method of the cells that do not bootstrap. Its transitions carry a whole
// return as the reward and a discount of 0, so TD serves it as it is.
var MonteCarlo = &Method{
	Name:   "monte-carlo",
	Update: td0,
	Tasks:  Prediction | Control,
	Uses:   []string{"ridge", "optimizer", "clip", "replay", "warmup", "priority"},
	Title: func(c Config) string {
		if c.Control {
			return "Monte Carlo control"
		}
		return "Monte Carlo"
	},
}

// withoutTrace shortens a method's equations where λ = 0.
func withoutTrace(update string) func(Config) (string, bool) {
	return func(c Config) (string, bool) { return update, c.Lambda == 0 }
}

func tdTitle(onPolicy, offPolicy string) func(Config) string {
	return func(c Config) string {
		name := onPolicy
		if c.OffPolicy {
			name = offPolicy
		}
		if c.Inverse {
			name = "Inverse double " + name
		} else if c.Double {
			name = "Double " + name
		}
		switch {
		case c.N > 1:
			return fmt.Sprintf("%d-step %s", c.N, name)
		case c.Lambda > 0 || !c.Control:
			return withLambda(name, c)
		}
		return name
	}
}

func checkTD(c Config) error {
	switch {
	case c.Lambda > 0 && c.N > 1:
		return errors.New("lambda and n both lengthen the backup: set only one")
	case c.Expected && c.N > 1 && c.Control && c.OffPolicy:
		return errors.New("uncorrected n-step Q-learning mixes two policies, so it needs sampled updates")
	case c.Expected && c.N > 1 && (c.hasTarget() || c.Optimizer == "adam"):
		return errors.New("expected n-step updates do not combine with a target network or Adam")
	}
	return nil
}
