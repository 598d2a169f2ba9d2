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
)

// mostShownStates is how many states a table for reading shows.
const mostShownStates = 1000

// valueFormat shows values to three decimals, or to four figures of the largest if that is below 1.
func valueFormat(values []float64) func(x float64) reports.Cell {
	decimals := 3
	if largest := floats.Norm(values, math.Inf(1)); 0 < largest && largest < 1 {
		decimals -= int(math.Floor(math.Log10(largest)))
	}
	if decimals > 9 {
		return reports.Num
	}
	return func(x float64) reports.Cell { return reports.Fixed(x, decimals) }
}

func (s *solved) shownStates() int {
	if s.style.ForReading() {
		return min(len(s.States), mostShownStates)
	}
	return len(s.States)
}

func (s *solved) valueTable() reports.Table {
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
	value := valueFormat(s.best.Q)
	for state := range s.shownStates() {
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
	return table
}

// starts names the states in which an episode can begin.
func (s *solved) starts() (names []string) {
	for state, p := range s.Start {
		if p > 0 {
			names = append(names, s.States[state])
		}
	}
	return names
}

func (s *solved) closing() string {
	value := func(v []float64) string { return notation.Digits(floats.Dot(s.Start, v), 4) }
	starts := s.starts()
	text := "From the start state, " + starts[0] + ", the greedy policy returns " + value(s.best.V)
	if len(starts) > 1 {
		text = "On average over the start states (" + some(starts, 4) + "), the greedy policy returns " + value(s.best.V)
	}
	if s.ownTarget && s.target != nil {
		text += " and the target policy " + value(s.target)
	} else if !s.ownTarget {
		text += "; it is also the target policy"
	}
	text += fmt.Sprintf(". Values have a relative tolerance of %g. Of tied actions the first is greedy", envs.Tolerance)
	if s.contraction() == 1 {
		text += ", unless it would end the episode more than half a step later, on average, than the quickest of them"
	}
	text += "."
	if states := s.shownStates(); states < len(s.States) {
		text += fmt.Sprintf(" These are the first %s: --format csv has them all.", notation.Plural(states, "state"))
	}
	return text
}
