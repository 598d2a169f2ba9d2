// Package learn holds the update rules, a family to a file. Start with td.go.
//
// A rule is written once, as its equations. From them come its step (learner.go, interpreter.go)
// and its mean update (derive.go). Replay, target networks and double estimates wrap any such
// rule (tricks.go). What equations cannot say, such as LSTD, is a Rule in Go.
//
// A rule sees transitions and an approx.Function, and so serves table, linear and network alike.
// To add one, Register a Method that has either an Update or a New.
package learn

import (
	"math/rand/v2"

	"example.com/triadlab.git/approx"
)

// A Transition is one step of experience. Its ends are points of the value function: states in
// prediction, and state-action pairs in control. There, To is the pair that the learned policy
// follows with: the action taken next on-policy, and the greedy one off-policy. Where the
// episode ends, To is any valid point.
type Transition struct {
	From, To int
	Reward   float64
	Discount float64 // 0 when the episode ends, which also clears every trace
	Ratio    float64 // ρ = π(a|s) / b(a|s); 1 in control, where the action is part of the point
	// Target and Behavior are π(a|s) and b(a|s), for the action that was taken.
	Target, Behavior float64
}

// Delta returns the TD error δ = r + γ v(s′) − v(s).
func (t *Transition) Delta(v Values) float64 {
	if t.Discount == 0 {
		return t.Reward - v.Value(t.From)
	}
	return t.deltaTo(v.Value(t.To), v.Value(t.From))
}

func (t *Transition) deltaTo(next, now float64) float64 {
	return t.Reward + t.Discount*next - now
}

// Values is the part of a value function that can be read.
type Values interface {
	Value(point int) float64
}

// A Rule learns from one transition at a time, with step size alpha. It must not keep t.
type Rule interface {
	Learn(t *Transition, alpha float64)
}

// RuleFunc makes a Rule of a function.
type RuleFunc func(t *Transition, alpha float64)

// Learn calls f.
func (f RuleFunc) Learn(t *Transition, alpha float64) { f(t, alpha) }

// A Solver is a Rule that gathers statistics, and turns them into weights only when asked.
// Solve is called before the weights are measured.
type Solver interface {
	Rule
	Solve()
}

// A Sweeper is a Rule that makes its own expected update, from every transition at once.
type Sweeper interface {
	Rule
	Sweep(p *Problem, alpha float64)
}

// An Estimate is what a run is measured by.
type Estimate interface {
	Values
	Weights() []float64
	Stopped() approx.Stop
}

// A Setup is what one run's rule is made from.
type Setup struct {
	Config
	// Values is the function to train.
	Values approx.Function
	// Nonlinear reports that its gradients change with its weights.
	Nonlinear bool
	// Estimate starts as Values. A rule that combines several functions replaces it.
	Estimate Estimate
	// Rand is for the rule's own choices, and is independent of the data.
	Rand *rand.Rand
	// Policy is the policy being learned, in control.
	Policy *Policy
	// Resample draws another successor of a state under the target policy, in prediction.
	Resample func(from int) (to int, discount float64)
	// Bootstrap, if a rule sets it, returns the v(s′) that the rule would use, such as a target network's.
	Bootstrap func(*Transition) float64
	// IgnoresPolicy is set by a rule of control that reads no transition's Target or Behavior, and finds
	// the next state's greedy pair for itself. Filling those in costs more than a whole update.
	IgnoresPolicy bool

	secondary []*Secondary
}

// Secondary returns a new vector of zeros, as long as the weights, for the rule to learn beside
// them. Expected updates and derived predictions take such vectors into account.
func (s *Setup) Secondary() *Secondary {
	s.secondary = append(s.secondary, newSecondary(len(s.Values.Weights())))
	return s.secondary[len(s.secondary)-1]
}

// Trace returns a new eligibility trace.
func (s *Setup) Trace() *Trace { return newTrace(len(s.Values.Weights())) }
