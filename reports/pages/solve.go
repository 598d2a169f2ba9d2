package pages

import (
	"cmp"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// SolveOptions says what to show beside the solution.
type SolveOptions struct {
	Trace    int    // steps of Q-iteration
	Evaluate int    // sweeps of policy evaluation
	Policy   string // the one to evaluate, among Policies; the first if empty
}

// Policies names the policies that Solve can evaluate.
func Policies() []string { return []string{"target", "behavior", "uniform", "greedy"} }

// Solve solves an MDP, and shows V*, Q* and the greedy policy beside the target policy's values.
func Solve(m *envs.MDP, o SolveOptions, style reports.Style) (Page, error) {
	best, err := m.Optimal(0)
	if err != nil {
		return Page{}, err
	}
	s := &solved{MDP: m, best: best, style: style, targetPolicy: sync.OnceValues(m.TargetPolicy)}
	page := Page{Figures: s.figures}
	if err := s.evaluateTarget(); err != nil {
		page.Notes = append(page.Notes, "the target policy has no values: "+err.Error())
	}
	trace := func(it iteration) ([]sweep, error) {
		sweeps, err := s.run(it)
		if err == nil && style.Format != reports.JSON {
			page.Document = append(page.Document, s.sweepBlocks(it, sweeps)...)
		}
		return sweeps, err
	}
	if o.Trace > 0 {
		s.qSweeps, err = trace(s.qIteration(o.Trace))
	}
	if o.Evaluate > 0 && err == nil {
		name := cmp.Or(o.Policy, Policies()[0])
		policy, unknown := s.policy(name)
		if unknown != nil {
			return Page{}, unknown
		}
		s.vSweeps, err = trace(s.evaluation(name, policy, o.Evaluate))
	}
	if style.Format == reports.JSON {
		page.Data = s.data()
	} else {
		page.Document = slices.Concat(page.Document, s.gridBlocks(), reports.Document{s.valueTable(), reports.Paragraph(s.closing())})
	}
	return page, err
}

// solved is an MDP with all that solve prints about it.
type solved struct {
	*envs.MDP
	style            reports.Style
	best             *envs.Solution
	target           []float64                   // the target policy's values; nil if it has none
	ownTarget        bool                        // the target policy is not the greedy one
	targetPolicy     func() (envs.Policy, error) // it may have to be solved for
	qSweeps, vSweeps []sweep
}

func (s *solved) policy(name string) (envs.Policy, error) {
	switch name {
	case "target":
		return s.targetPolicy()
	case "behavior":
		return s.Behavior, nil
	case "uniform":
		return s.EpsilonGreedy(s.best.Greedy, 1), nil
	case "greedy":
		return s.best.Policy, nil
	}
	return nil, input.Place{File: "--policy"}.Unknown("policy", name, Policies())
}

func (s *solved) figures() []*Figure {
	values := &result.Estimates{Values: result.Numbers(s.best.V), Actions: s.greedyActions()}
	drawable := triad.Drawable(s.MDP)
	return figure.OfEnvironment(&drawable, values, "the optimal values")
}

func (s *solved) greedyActions() []string {
	actions := make([]string, len(s.States))
	for state, pair := range s.best.Greedy {
		actions[state] = s.action(pair)
	}
	return actions
}

func (s *solved) evaluateTarget() error {
	policy, err := s.targetPolicy()
	if err != nil {
		s.ownTarget = true
		return err
	}
	s.ownTarget = !slices.Equal(policy, s.best.Policy)
	s.target = s.best.V
	if s.ownTarget {
		s.target, _, err = s.Evaluate(policy)
	}
	return err
}

func (s *solved) action(pair int) string { return s.Actions[s.Pairs[pair].Action] }

// ties lists for each state the other actions that are as good as the greedy one.
func (s *solved) ties() [][]string {
	ties := slices.Repeat([][]string{{}}, len(s.States))
	for i, pair := range s.Pairs {
		if s.best.Tied[i] && i != s.best.Greedy[pair.State] {
			ties[pair.State] = append(ties[pair.State], s.action(i))
		}
	}
	return ties
}

// byState turns values by pair into an object by action for each state.
func (s *solved) byState(q []float64) []map[string]result.Number {
	objects := make([]map[string]result.Number, len(s.States))
	for pair, x := range q {
		state := s.Pairs[pair].State
		if objects[state] == nil {
			objects[state] = map[string]result.Number{}
		}
		objects[state][s.action(pair)] = result.Number(x)
	}
	return objects
}

func (s *solved) data() any {
	data := struct {
		Env        string                     `json:"env"`
		Gamma      float64                    `json:"gamma"`
		States     []string                   `json:"states"`
		Actions    []string                   `json:"actions"`
		V          []result.Number            `json:"v"`
		Q          []map[string]result.Number `json:"q"`
		Policy     []string                   `json:"policy"`
		Ties       [][]string                 `json:"ties"`
		TargetV    []result.Number            `json:"target_v"`
		Start      []string                   `json:"start"`
		StartValue result.Number              `json:"start_value"`
		Trace      []sweep                    `json:"trace,omitempty"`
		Evaluation []sweep                    `json:"evaluation,omitempty"`
	}{
		Env: s.Name, Gamma: s.Gamma, States: s.States, Actions: s.Actions, V: result.Numbers(s.best.V), Q: s.byState(s.best.Q), Policy: s.greedyActions(), Ties: s.ties(),
		Start: s.starts(), StartValue: result.Number(floats.Dot(s.Start, s.best.V)), Trace: s.qSweeps, Evaluation: s.vSweeps,
	}
	if s.target != nil {
		data.TargetV = result.Numbers(s.target)
	}
	return data
}
