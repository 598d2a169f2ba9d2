package pages

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

// maxTracedValues bounds the memory that solve --trace takes.
const maxTracedValues = 2_000_000

// An iteration is Q_k, with its error max |Q_k − Q*| and the bound γᵏ max |Q*| on that.
type iteration struct {
	q            []float64
	error, bound float64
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

// iterate records n steps of Q-iteration from zero.
func (s *solved) iterate(n int, forReading bool) error {
	if n == 0 {
		return nil
	}
	kept := len(s.Pairs)
	if forReading {
		kept = min(kept, shownColumns)
	}
	if n*kept > maxTracedValues {
		return input.Errorf("--trace %d would print more than %s: use at most --trace %d, or --format table",
			n, notation.Plural(maxTracedValues, "value"), maxTracedValues/kept)
	}
	gamma, largest := s.contraction(), s.largest()
	for k, q := range s.QIteration() {
		bound := math.NaN()
		if gamma < 1 {
			bound = math.Pow(gamma, float64(k)) * largest
		}
		s.iterations = append(s.iterations, iteration{slices.Clone(q[:kept]), floats.Distance(q, s.best.Q, math.Inf(1)), bound})
		if k == n {
			break
		}
	}
	return nil
}

func (s *solved) iterationBlocks() reports.Document {
	if len(s.iterations) == 0 {
		return nil
	}
	table := reports.Table{Caption: "Q-iteration from zero", Header: []string{"k"}}
	kept := len(s.iterations[0].q)
	for pair := range kept {
		table.Header = append(table.Header, fmt.Sprintf("Q(%s,%s)", s.States[s.Pairs[pair].State], s.action(pair)))
	}
	table.Header = append(table.Header, "error", "bound")
	value := s.value()
	for k, it := range s.iterations {
		row := []reports.Cell{reports.Int(k + 1)}
		for _, x := range it.q {
			row = append(row, value(x))
		}
		table.Rows = append(table.Rows, append(row, reports.Num(it.error), reports.Num(it.bound)))
	}
	text := "Each step sets Q(s, a) ← E[r + γ max Q(s′, ·)]; the largest Q in a state is its value under value iteration. " +
		"The error is the largest |Q − Q*|. "
	switch gamma := s.contraction(); gamma {
	case 1:
		text += "With γ = 1 a step need not shrink it, so there is no bound."
	case 0:
		text += "No value carries over a transition, so one step is exact."
	default:
		text += fmt.Sprintf("It stays within the bound γᵏ max |Q*|, which falls tenfold in %s.",
			notation.Plural(int(math.Ceil(-1/math.Log10(gamma)-1e-9)), "step"))
	}
	if kept < len(s.Pairs) {
		text += fmt.Sprintf(" These are the first %d of %s: --format csv has them all.", kept, notation.Plural(len(s.Pairs), "pair"))
	}
	return reports.Document{table, reports.Paragraph(text)}
}

// iterationData is the JSON form of an iteration.
type iterationData struct {
	K     int                        `json:"k"`
	V     []result.Number            `json:"v"`
	Q     []map[string]result.Number `json:"q"`
	Error result.Number              `json:"error"`
	Bound result.Number              `json:"bound"`
}

func (s *solved) iterationData() []iterationData {
	var data []iterationData
	for k, it := range s.iterations {
		v := make([]result.Number, len(s.States))
		for state := range v {
			v[state] = result.Number(slices.Max(it.q[s.First[state]:s.First[state+1]]))
		}
		data = append(data, iterationData{k + 1, v, s.byState(it.q), result.Number(it.error), result.Number(it.bound)})
	}
	return data
}
