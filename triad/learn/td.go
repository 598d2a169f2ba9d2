package learn

import (
	"errors"
	"fmt"

	"example.com/triadlab.git/approx"
)

// td is semi-gradient TD(0) with importance sampling, and in control SARSA or Q-learning:
//
//	δ = r + γ v(s′) − v(s)
//	w ← w + α ρ δ ∇v(s)
//
// The target is held constant, so the step is the gradient of no fixed loss and w can grow without bound.
type td struct {
	Sweeper   // makes the expected update
	values    approx.Function
	bootstrap *bootstrap
	term      [1]approx.Term
}

func (r *td) Learn(t *Transition, alpha float64) {
	if t.Ratio != 0 {
		delta := t.deltaTo(r.bootstrap.value(t), r.values.Value(t.From))
		r.term[0] = approx.Term{Point: t.From, Scale: alpha * t.Ratio * delta}
		r.values.Ascend(r.term[:])
	}
}

// tdUpdate is the same rule, for tricks to wrap.
type tdUpdate struct{ *learner }

func (l tdUpdate) gather(t *Transition, rate float64) {
	if t.Ratio != 0 && rate != 0 {
		l.optimizer.add(t.From, rate*t.Ratio*t.deltaTo(l.bootstrap.value(t), l.values.Value(t.From)))
	}
}

// TD and the methods of control that are the same rule. With λ > 0 they run as in traces.go.
func init() {
	uses := []string{"lambda", "n", "ridge", "optimizer", "replay", "target_period", "polyak"}
	prediction := Method{
		Name:     "td",
		Summary:  "semi-gradient TD(λ) or n-step TD, with importance sampling",
		Equation: "δ = r + γ v(s′) − v(s)\nz ← ρ (γλ z + ∇v(s))\nw ← w + α δ z",
		Source:   "Sutton and Barto 2018, sections 11.1 and 12.9",
		Uses:     uses,
		New:      newTD(false),
		Title:    tdTitle("TD", "TD"),
		Check:    checkTD,
		Mean:     tdMean,

		Remembers: Config.hasTricks,
	}

	q := prediction
	q.Name, q.Tasks, q.Uses = "q-learning", Control, append(uses, "double")
	q.Summary = "Q-learning off-policy and SARSA on-policy, with the tricks of DQN"
	q.Equation = "δ = r + γ max q(s′, ·) − q(s, a)   (on-policy: q(s′, a′))\nw ← w + α δ ∇q(s, a)"
	q.Source, q.Title = "Sutton and Barto 2018, sections 6.4, 6.5 and 6.7", tdTitle("SARSA", "Q-learning")
	Register(q)

	sarsa := q
	sarsa.Name, sarsa.Summary = "sarsa", "SARSA alone, so on-policy only"
	sarsa.Equation = "δ = r + γ q(s′, a′) − q(s, a)\nw ← w + α δ ∇q(s, a)"
	sarsa.Source = "Sutton and Barto 2018, section 6.4"
	sarsa.Check = func(c Config) error {
		if c.OffPolicy {
			return errors.New("SARSA learns the policy that it follows; off-policy, use q-learning")
		}
		return checkTD(c)
	}
	Register(sarsa)

	expected := q
	expected.Name, expected.Summary = "expected-sarsa", "Expected SARSA, which is Q-learning off-policy"
	expected.Equation = "δ = r + γ Σ π(a′|s′) q(s′, a′) − q(s, a)\nw ← w + α δ ∇q(s, a)"
	expected.Source = "Sutton and Barto 2018, section 6.6"
	expected.New, expected.Title = newTD(true), tdTitle("Expected SARSA", "Q-learning")
	Register(expected)

	prediction.Plain = func(c Config) bool { return c.Lambda == 0 && c.plain() }
	Register(prediction)
}

// MonteCarlo is the method of the cells that do not bootstrap. Its transitions carry a whole
// return as the reward and a discount of 0, so TD serves it as it is.
var MonteCarlo = &Method{
	Name:     "monte-carlo",
	Equation: "G = ρ (r + γ G′)\nw ← w + α (G − v(s)) ∇v(s)",
	Tasks:    Prediction | Control,
	Uses:     []string{"ridge", "optimizer", "replay"},
	New:      newTD(false),
	Title: func(c Config) string {
		if c.Control {
			return "Monte Carlo control"
		}
		return "Monte Carlo"
	},
	Mean:      tdMean,
	Remembers: Config.hasTricks,
	Plain:     Config.plain,
}

// newTD returns a constructor. With expected, on-policy control averages over the next action.
func newTD(expected bool) func(*Setup) Rule {
	return func(s *Setup) Rule {
		if s.Lambda > 0 {
			return newTraced(s, fullTrace(s.Config), expected)
		}
		s.IgnoresPolicy = true
		wrapped := withTricks(s, expected, func(l *learner) update { return tdUpdate{l} })
		if s.plain() {
			return &td{Sweeper: wrapped, values: s.Values, bootstrap: wrapped.learner.bootstrap}
		}
		return wrapped
	}
}

// plain reports that there is nothing to wrap the rule in, not even a ridge.
func (c Config) plain() bool { return c.Ridge == 0 && !c.hasTricks() }

func tdMean(p *Problem, c Config) (Mean, error) {
	if c.Lambda > 0 {
		return tracedMean(p, c, fullTrace(c))
	}
	return backupMean(p, c)
}

func tdTitle(onPolicy, offPolicy string) func(Config) string {
	return func(c Config) string {
		name := onPolicy
		if c.OffPolicy {
			name = offPolicy
		}
		if c.Double {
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
	case c.Lambda > 0 && c.hasTricks():
		return errors.New("traces do not combine with replay, a target network, double or Adam: use n")
	case c.TargetPeriod > 0 && c.Polyak > 0:
		return errors.New("target_period and polyak both move the target network: set only one")
	case c.Expected && c.hasTwins():
		return errors.New("double without a target network tosses coins, so it needs sampled updates")
	case c.Expected && c.N > 1 && c.Control && c.OffPolicy:
		return errors.New("uncorrected n-step Q-learning mixes two policies, so it needs sampled updates")
	case c.Expected && c.N > 1 && (c.hasTarget() || c.Optimizer == "adam"):
		return errors.New("expected n-step updates do not combine with a target network or Adam")
	}
	return nil
}
