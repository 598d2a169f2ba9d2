package pages

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// maxTracedValues bounds the memory that the sweeps of one trace take.
const maxTracedValues = 2_000_000

// An iteration is a way to reach exact values by sweeps from zero.
type iteration struct {
	flag, title string
	rule        string // what a sweep does
	sweeps      iter.Seq2[int, []float64]
	count       int

	byPair bool      // its values are Q(s, a), and not V(s)
	goal   []float64 // where it leads; nil if the values are not finite
	symbol string    // of the goal
}

// A sweep is the values after k sweeps, with their largest error and the bound γᵏ max |goal| on that.
type sweep struct {
	K     int                        `json:"k"`
	V     []result.Number            `json:"v"`
	Q     []map[string]result.Number `json:"q,omitempty"`
	Error result.Number              `json:"error"`
	Bound result.Number              `json:"bound"`

	shown []float64 // the entries of a table's row
}

func (s *solved) qIteration(count int) iteration {
	return iteration{
		flag: "--trace", title: "Q-iteration from zero", sweeps: s.QIteration(), count: count, byPair: true, goal: s.best.Q, symbol: "Q*",
		rule: "Each step sets Q(s, a) ← E[r + γ max Q(s′, ·)]; the largest Q in a state is its value under value iteration.",
	}
}

func (s *solved) evaluation(name string, policy envs.Policy, count int) iteration {
	values, _, err := s.Evaluate(policy)
	if err != nil {
		values = nil
	}
	return iteration{
		flag: "--evaluate", title: "Evaluation of the " + name + " policy from zero", sweeps: s.PolicyEvaluation(policy), count: count, goal: values, symbol: "Vπ",
		rule: "Each step sets V(s) ← E[r + γ V(s′)] in all states at once, with actions from that policy π.",
	}
}

// contraction returns the largest discount on any transition: the γ of the bound.
func (s *solved) contraction() float64 {
	gamma := 0.0
	for _, pair := range s.Pairs {
		for _, o := range pair.Outcomes {
			gamma = max(gamma, s.Discount(o))
		}
	}
	return gamma
}

// tracesGrid reports whether each sweep is drawn as a grid. Very many are easier to read as lines of a table.
func (s *solved) tracesGrid(it iteration) bool {
	return s.drawsGrid() && it.count*len(s.States) <= 20_000
}

// entries returns how many values a sweep of it has, and how many of them a table shows.
func (s *solved) entries(it iteration) (all, shown int) {
	all = len(s.States)
	if it.byPair && !s.tracesGrid(it) {
		all = len(s.Pairs)
	}
	if s.style.ForReading() && !s.tracesGrid(it) {
		return all, min(all, shownColumns)
	}
	return all, all
}

// run makes the sweeps, and keeps of each what will be shown.
func (s *solved) run(it iteration) ([]sweep, error) {
	_, shown := s.entries(it)
	if it.count*shown > maxTracedValues {
		return nil, input.Errorf("%s %d would print more than %s: use at most %[1]s %[4]d",
			it.flag, it.count, notation.Plural(maxTracedValues, "value"), maxTracedValues/shown)
	}
	var sweeps []sweep
	gamma := s.contraction()
	for k, values := range it.sweeps {
		next := sweep{K: k, Error: result.None, Bound: result.None}
		if it.goal != nil {
			next.Error = result.Number(floats.Distance(values, it.goal, math.Inf(1)))
		}
		if it.goal != nil && gamma < 1 {
			next.Bound = result.Number(math.Pow(gamma, float64(k)) * floats.Norm(it.goal, math.Inf(1)))
		}
		v := values
		if it.byPair {
			v = s.maxByState(values)
		}
		switch {
		case s.style.Format == reports.JSON && it.byPair:
			next.V, next.Q = result.Numbers(v), s.byState(values)
		case s.style.Format == reports.JSON:
			next.V = result.Numbers(v)
		case s.tracesGrid(it):
			next.shown = slices.Clone(v)
		default:
			next.shown = slices.Clone(values[:shown])
		}
		sweeps = append(sweeps, next)
		if k == it.count {
			break
		}
	}
	return sweeps, nil
}

func (s *solved) maxByState(q []float64) []float64 {
	v := make([]float64, len(s.States))
	for state := range v {
		v[state] = slices.Max(q[s.First[state]:s.First[state+1]])
	}
	return v
}

func (s *solved) sweepBlocks(it iteration, sweeps []sweep) reports.Document {
	var d reports.Document
	if s.tracesGrid(it) {
		for _, w := range sweeps {
			d = append(d, s.valueGrid(fmt.Sprintf("%s: V after %s, error %s", it.title, notation.Plural(w.K, "step"), notation.Number(float64(w.Error))), w.shown))
		}
	} else {
		d = append(d, s.sweepTable(it, sweeps))
	}
	text := it.rule + " The error is the largest |" + it.symbol[:1] + " − " + it.symbol + "|. "
	switch gamma := s.contraction(); {
	case it.goal == nil:
		text = it.rule + " That policy has no finite values, so there is no error to give."
	case gamma == 1:
		text += "With γ = 1 a step need not shrink it, so there is no bound."
	case gamma == 0:
		text += "No value carries over a transition, so one step is exact."
	default:
		text += fmt.Sprintf("It stays within the bound γᵏ max |%s|, which falls tenfold in %s.",
			it.symbol, notation.Plural(int(math.Ceil(-1/math.Log10(gamma)-1e-9)), "step"))
	}
	if all, shown := s.entries(it); shown < all {
		text += fmt.Sprintf(" These are the first %d of %s: --format csv has them all.", shown, notation.Plural(all, "value"))
	}
	return append(d, reports.Paragraph(text))
}

func (s *solved) sweepTable(it iteration, sweeps []sweep) reports.Table {
	table := reports.Table{Caption: it.title, Header: []string{"k"}}
	var all []float64
	for i := range sweeps[0].shown {
		if it.byPair {
			table.Header = append(table.Header, valueName(s.States[s.Pairs[i].State], s.action(i)))
		} else {
			table.Header = append(table.Header, valueName(s.States[i], ""))
		}
	}
	table.Header = append(table.Header, "error", "bound")
	for _, w := range sweeps {
		all = append(all, w.shown...)
	}
	value := valueFormat(append(all, it.goal...))
	for _, w := range sweeps {
		row := []reports.Cell{reports.Int(w.K)}
		for _, x := range w.shown {
			row = append(row, value(x))
		}
		table.Rows = append(table.Rows, append(row, reports.Num(float64(w.Error)), reports.Num(float64(w.Bound))))
	}
	return table
}
