package pages

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// shownStates is how many states a table for reading shows.
const shownStates = 1000

// SolveOptions says what to show beside the solution.
type SolveOptions struct {
	Trace int // steps of Q-iteration
}

// Solve solves an MDP, and shows V*, Q* and the greedy policy beside the target policy's values.
func Solve(m *envs.MDP, o SolveOptions, style reports.Style) (page Page, err error) {
	s := solved{MDP: m}
	if s.best, err = m.Optimal(0); err != nil {
		return page, err
	}
	if err := s.evaluateTarget(); err != nil {
		page.Notes = append(page.Notes, "the target policy has no values: "+err.Error())
	}
	if err := s.iterate(o.Trace, style.ForReading()); err != nil {
		return page, err
	}
	if style.Format == reports.JSON {
		page.Data = s.data()
	} else {
		page.Document = append(s.iterationBlocks(), s.valueBlocks(style.ForReading())...)
	}
	return page, nil
}

// solved is an MDP with all that solve prints about it.
type solved struct {
	*envs.MDP
	best       *envs.Solution
	target     []float64 // the target policy's values; nil if it has none
	ownTarget  bool      // the target policy is not the greedy one
	iterations []iteration
}

func (s *solved) evaluateTarget() error {
	policy, err := s.TargetPolicy()
	if err != nil {
		s.ownTarget = true
		return err
	}
	s.ownTarget = !slices.Equal(policy, s.best.Policy)
	if s.target = s.best.V; s.ownTarget {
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

// largest returns max |Q*|.
func (s *solved) largest() float64 { return floats.Norm(s.best.Q, math.Inf(1)) }

// value shows x to three decimals, or to four figures of the largest value if that is below 1.
func (s *solved) value() func(x float64) reports.Cell {
	decimals := 3
	if largest := s.largest(); 0 < largest && largest < 1 {
		decimals -= int(math.Floor(math.Log10(largest)))
	}
	if decimals > 9 {
		return reports.Num
	}
	return func(x float64) reports.Cell { return reports.Fixed(x, decimals) }
}

func (s *solved) valueBlocks(forReading bool) reports.Document {
	states := len(s.States)
	if forReading {
		states = min(states, shownStates)
	}
	table := reports.Table{
		Caption: fmt.Sprintf("%s: %s, γ = %v", s.Name, notation.Plural(len(s.States), "state"), s.Gamma),
		Header:  []string{"state", "V*"},
	}
	withTarget := s.ownTarget && s.target != nil
	if withTarget {
		table.Header = append(table.Header, "V target")
	}
	table.Header = append(table.Header, "greedy")
	// A column for each action would be mostly empty where states have actions of their own.
	byAction := len(s.Actions) <= shownColumns
	if byAction {
		for _, action := range s.Actions {
			table.Header = append(table.Header, "Q* "+action)
		}
	} else {
		table.Header = append(table.Header, "action", "Q*")
	}
	ties := s.ties()
	withTies := slices.ContainsFunc(ties, func(actions []string) bool { return len(actions) > 0 })
	if withTies {
		table.Header = append(table.Header, "ties with greedy")
	}
	value := s.value()
	for state := range states {
		firstRow := len(table.Rows)
		lead := []reports.Cell{reports.Text(s.States[state]), value(s.best.V[state])}
		if withTarget {
			lead = append(lead, value(s.target[state]))
		}
		lead = append(lead, reports.Text(s.action(s.best.Greedy[state])))
		if byAction {
			table.Rows = append(table.Rows, slices.Concat(lead, make([]reports.Cell, len(s.Actions))))
		}
		for pair := s.First[state]; pair < s.First[state+1]; pair++ {
			if q := value(s.best.Q[pair]); byAction {
				table.Rows[state][len(lead)+s.Pairs[pair].Action] = q
			} else {
				table.Rows = append(table.Rows, append(slices.Clip(lead), reports.Text(s.action(pair)), q))
			}
		}
		for row := firstRow; withTies && row < len(table.Rows); row++ {
			table.Rows[row] = append(table.Rows[row], reports.Text(strings.Join(ties[state], ", ")))
		}
	}
	text := fmt.Sprintf("From the start, the greedy policy returns %s", notation.Number(floats.Dot(s.Start, s.best.V)))
	if withTarget {
		text += " and the target policy " + notation.Number(floats.Dot(s.Start, s.target))
	} else if !s.ownTarget {
		text += "; it is also the target policy"
	}
	text += fmt.Sprintf(". Values have a relative tolerance of %g. Of tied actions the first is greedy", envs.Tolerance)
	if s.contraction() == 1 {
		text += ", unless it would end the episode more than half a step later, on average, than the quickest of them"
	}
	if text += "."; states < len(s.States) {
		text += fmt.Sprintf(" These are the first %s: --format csv has them all.", notation.Plural(states, "state"))
	}
	return reports.Document{table, reports.Paragraph(text)}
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
		Env     string                     `json:"env"`
		Gamma   float64                    `json:"gamma"`
		States  []string                   `json:"states"`
		V       []result.Number            `json:"v"`
		Q       []map[string]result.Number `json:"q"`
		Policy  []string                   `json:"policy"`
		Ties    [][]string                 `json:"ties"`
		TargetV []result.Number            `json:"target_v"`
		Trace   []iterationData            `json:"trace,omitempty"`
	}{Env: s.Name, Gamma: s.Gamma, States: s.States, V: result.Numbers(s.best.V), Q: s.byState(s.best.Q), Ties: s.ties(), Trace: s.iterationData()}
	for _, pair := range s.best.Greedy {
		data.Policy = append(data.Policy, s.action(pair))
	}
	if s.target != nil {
		data.TargetV = result.Numbers(s.target)
	}
	return data
}
