package mdp

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// printTransitions writes each row once, for all the states that have it.
func (m *MDP) printTransitions(b *bytes.Buffer) {
	var rows []string
	from := map[string][]int{}
	for _, pair := range m.Pairs {
		for outcomes := pair.Outcomes; len(outcomes) > 0; {
			alike := countAlike(outcomes)
			row := m.rowText(pair.Action, outcomes[:alike])
			if from[row] == nil {
				rows = append(rows, row)
			}
			from[row], outcomes = append(from[row], pair.State), outcomes[alike:]
		}
	}
	for _, row := range rows {
		fmt.Fprintf(b, "  { from = %s,%s,\n", m.statesText(from[row]), strings.TrimPrefix(row, "{"))
	}
}

// countAlike returns how many of the first outcomes differ only in next state and probability.
func countAlike(outcomes []Outcome) int {
	first, count := outcomes[0], 0
	for _, o := range outcomes {
		o.Next, o.Probability = first.Next, first.Probability
		if o != first {
			break
		}
		count++
	}
	return count
}

// toText writes alike outcomes as a list that shares their total, if sharing gives back each
// probability exactly, and otherwise as a table.
func (m *MDP) toText(outcomes []Outcome) (to string, total float64) {
	n := float64(len(outcomes))
	total = outcomes[0].Probability * n
	if slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Probability != total/n }) {
		var fields []string
		for _, o := range outcomes {
			fields = append(fields, m.States[o.Next], probabilityText(o.Probability))
		}
		return tableText(fields...), 1
	}
	next := make([]int, len(outcomes))
	for k, o := range outcomes {
		next[k] = o.Next
	}
	return m.statesText(next), total
}

func (m *MDP) rowText(action int, outcomes []Outcome) string {
	o := outcomes[0]
	fields := []string{"action", literal(m.Actions[action])}
	to, total := m.toText(outcomes)
	if !o.Done {
		fields = append(fields, "to", to)
	}
	if total != 1 {
		fields = append(fields, "probability", probabilityText(total))
	}
	if o.Reward != 0 {
		fields = append(fields, "reward", literal(o.Reward))
	}
	if o.RewardSD != 0 {
		fields = append(fields, "reward_sd", literal(o.RewardSD))
	}
	if o.OwnGamma {
		fields = append(fields, "gamma", literal(o.Gamma))
	}
	if o.Done {
		fields = append(fields, "done", "true")
	}
	return tableText(fields...)
}

// statesText names states that are distinct.
func (m *MDP) statesText(states []int) string {
	switch len(states) {
	case 1:
		return literal(m.States[states[0]])
	case len(m.States):
		return literal(All)
	}
	names := make([]string, len(states))
	for k, s := range states {
		names[k] = m.States[s]
	}
	return literal(names)
}
