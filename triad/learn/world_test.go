package learn

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/approx"
	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
)

// A world is a random MDP with rewards, discounts and ratios that differ from move to move.
// It makes its transitions and its Problem by itself, without the runner.
type world struct {
	*envs.MDP
	kind
	model  *approx.Model
	policy *Policy
	start  []float64 // weights
}

type kind struct {
	control, offPolicy, episodic bool
	states, features             int // 4 and 3 if zero
	approximator                 string
}

const actions = 2

func (k kind) String() string {
	return fmt.Sprintf("control=%t,off_policy=%t,episodic=%t", k.control, k.offPolicy, k.episodic)
}

func newWorld(t testing.TB, seed uint64, k kind) *world {
	random := rand.New(rand.NewPCG(seed, 7))
	if k.states == 0 {
		k.states, k.features = 4, 3
	}
	if k.approximator == "" {
		k.approximator = "linear"
	}
	w := &world{MDP: &envs.MDP{Gamma: 0.8, First: []int{0}}, kind: k, policy: &Policy{}}
	for s := range k.states {
		w.States, w.First = append(w.States, fmt.Sprint(s)), append(w.First, (s+1)*actions)
		w.Start = append(w.Start, 1/float64(k.states))
		b, pi := 0.35+0.3*random.Float64(), 0.1+0.8*random.Float64()
		if s == 1 && k.offPolicy {
			pi = 1 // so that some ratios are zero
		}
		w.Behavior, w.Target = append(w.Behavior, b, 1-b), append(w.Target, pi, 1-pi)
		for a := range actions {
			p := 0.2 + 0.3*random.Float64()
			w.Pairs = append(w.Pairs, envs.Pair{State: s, Action: a, Outcomes: []envs.Outcome{
				{Probability: p, Next: random.IntN(k.states), Reward: 1 + random.NormFloat64(), Done: k.episodic},
				{Probability: 0.2, Next: random.IntN(k.states), Reward: -1, OwnGamma: true, Gamma: 0.5},
				{Probability: 0.8 - p, Next: (s + 1) % k.states, Reward: 2 * random.Float64()},
			}})
			w.policy.Siblings = append(w.policy.Siblings, Span{s * actions, (s + 1) * actions})
		}
	}
	w.build(t, random)
	if k.control {
		w.actGreedily()
	}
	if !k.offPolicy {
		w.Behavior = w.Target
	}
	return w
}

func (w *world) build(t testing.TB, random *rand.Rand) {
	rows := make([][]float64, w.states)
	domain := approx.Domain{Weights: normals(random, w.features), Outputs: 1}
	if w.control {
		rows, domain.Outputs = make([][]float64, len(w.Pairs)), actions
	}
	for i := range rows {
		rows[i] = normals(random, w.features)
		floats.Scale(1/math.Sqrt(float64(w.features)), rows[i])
		domain.Points = append(domain.Points, approx.Point{Input: i / domain.Outputs, Output: i % domain.Outputs})
	}
	floats.Scale(5, domain.Weights) // far from the fixed point, where mean updates are large
	domain.Features, domain.Inputs = sparse.FromRows(rows), sparse.FromRows(rows[:w.states])
	var err error
	if w.model, err = approx.Build(w.approximator, domain, approx.Options{Hidden: []int{32, 32}, Activation: "tanh"}); err != nil {
		t.Fatal(err)
	}
	w.start = w.model.Initial(1)
}

// actGreedily makes the target policy the one that control learns about, at the starting weights.
func (w *world) actGreedily() {
	if !w.offPolicy {
		w.policy.Epsilon = 0.4
	}
	greedy := make([]int, w.states)
	for s := range greedy {
		greedy[s], _ = w.policy.Greedy(w.values(), w.First[s])
	}
	w.Target = w.EpsilonGreedy(greedy, w.policy.Epsilon)
}

func (w *world) values() approx.Function { return w.model.New(w.start, math.Inf(1)) }

// transition describes an outcome of a pair. In control, next is the pair that follows.
func (w *world) transition(pair int, o envs.Outcome, next int) Transition {
	t := Transition{
		From: pair, To: next, Reward: o.Reward, Discount: w.Discount(o),
		Ratio: 1, Target: w.Target[pair], Behavior: w.Behavior[pair],
	}
	if !w.control {
		t.From, t.To, t.Ratio = w.Pairs[pair].State, o.Next, t.Target/t.Behavior
	}
	return t
}

func (w *world) problem(t testing.TB) *Problem {
	visits, err := w.Visits(w.Behavior)
	if err != nil {
		t.Fatal(err)
	}
	p := &Problem{Visits: visits, Features: w.model.Gradients()}
	if w.control {
		p.Visits, p.Target, p.Behavior = nil, w.Target, w.Behavior
	}
	for i, pair := range w.Pairs {
		if w.control {
			p.Visits, p.States = append(p.Visits, visits[pair.State]*w.Behavior[i]), append(p.States, pair.State)
		}
		for _, o := range pair.Outcomes {
			if !w.control {
				p.Moves = append(p.Moves, Move{w.transition(i, o, 0), w.Behavior[i] * o.Probability, o.Done})
				continue
			}
			for next := w.First[o.Next]; next < w.First[o.Next+1]; next++ {
				if w.Target[next] > 0 {
					p.Moves = append(p.Moves, Move{w.transition(i, o, next), o.Probability * w.Target[next], o.Done})
				}
			}
		}
	}
	return p
}

func pick(random *rand.Rand, probabilities []float64) int {
	u := random.Float64()
	for i, p := range probabilities {
		if u -= p; u < 0 {
			return i
		}
	}
	return len(probabilities) - 1
}

func (w *world) act(random *rand.Rand, policy envs.Policy, state int) int {
	return w.First[state] + pick(random, policy[w.First[state]:w.First[state+1]])
}

func (w *world) outcome(random *rand.Rand, pair int) envs.Outcome {
	o := w.Pairs[pair].Outcomes
	return o[pick(random, []float64{o[0].Probability, o[1].Probability, o[2].Probability})]
}

// walk follows the behavior policy, with a restart after each episode.
func (w *world) walk(steps int) []Transition {
	random, path := rand.New(rand.NewPCG(11, 12)), make([]Transition, steps)
	pair := w.act(random, w.Behavior, 0)
	for i := range path {
		o := w.outcome(random, pair)
		taken := w.act(random, w.Behavior, o.Next)
		next := taken
		if w.offPolicy {
			next = w.act(random, w.Target, o.Next)
		}
		path[i], pair = w.transition(pair, o, next), taken
		if o.Done {
			pair = w.act(random, w.Behavior, pick(random, w.Start))
		}
	}
	return path
}

func (w *world) setup(c Config) *Setup {
	values, random := w.values(), rand.New(rand.NewPCG(13, 14))
	return &Setup{
		Config: c, Values: values, Estimate: values, Rand: random, Policy: w.policy,
		Resample: func(from int) (int, float64) {
			o := w.outcome(random, w.act(random, w.Target, from))
			return o.Next, w.Discount(o)
		},
	}
}

// config returns a method's defaults, with any changes.
func (w *world) config(m *Method, changes ...func(*Config)) Config {
	c := Config{Control: w.control, OffPolicy: w.offPolicy, Alpha: 0.05, Eta: 1.5, N: 1, Batch: 1, Optimizer: "sgd", Own: map[string]any{}}
	for _, s := range m.Own {
		if s.Default != nil {
			c.Own[s.Name] = s.Default
		}
	}
	for _, change := range changes {
		change(&c)
	}
	return c
}

// train returns the weights after the transitions.
func (w *world) train(m *Method, path []Transition, changes ...func(*Config)) []float64 {
	s := w.setup(w.config(m, changes...))
	rule := m.New(s)
	for _, step := range path {
		rule.Learn(&step, s.Alpha)
	}
	if solver, ok := rule.(Solver); ok {
		solver.Solve()
	}
	return slices.Clone(s.Estimate.Weights())
}

func lambda(value float64) func(*Config) { return func(c *Config) { c.Lambda = value } }

func own(name string, value any) func(*Config) { return func(c *Config) { c.Own[name] = value } }

func normals(random *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = random.NormFloat64()
	}
	return x
}

func checkClose(t interface {
	Helper()
	Errorf(string, ...any)
}, got, want []float64, tolerance float64,
) {
	t.Helper()
	if len(got) != len(want) || !(floats.Distance(got, want, 2) <= tolerance*floats.Norm(want, 2)) {
		t.Errorf("got %v, want %v", got, want)
	}
}
