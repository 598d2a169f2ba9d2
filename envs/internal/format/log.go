package format

import (
	"slices"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A Step is one row of a log of experience.
type Step struct {
	Pair, Next int // Next is unused when Done
	Reward     float64
	Done       bool // the episode ended
	Last       bool // the next row does not follow on from this one, if only because the episode ended
}

// ReadLog reads the steps of a CSV log, which must keep to the states and actions of m.
func ReadLog(path string, m *mdp.MDP) ([]Step, error) {
	text, err := readFile(path)
	if err == nil {
		text, err = input.Decode(path, text)
	}
	if err != nil {
		return nil, err
	}
	s, err := findSheet(path, text)
	switch {
	case err != nil:
		return nil, err
	case !s.isLog():
		return nil, s.At.Errorf("has the column %q, so it is a table of transitions: a log has a row for each step, and no probabilities", s.Header[s.position[probabilityColumn]])
	case !s.has(actionColumn) && len(m.Actions) > 1:
		return nil, s.At.Errorf("there is no action column among %s, and %s has %d actions", input.Of(s.Header), m.Name, len(m.Actions))
	}
	var states, actions input.Names
	for _, name := range m.States {
		states.Add(name)
	}
	for _, name := range m.Actions {
		actions.Add(name)
	}
	var steps []Step
	err = s.each(func(row *sheetRow) error {
		state, ok := find(&states, row.state)
		if !ok {
			return row.at.Unknown("state", row.state, m.States)
		}
		action, ok := find(&actions, row.action)
		if !ok && s.has(actionColumn) {
			return row.at.Unknown("action", row.action, m.Actions)
		}
		k, ok := slices.BinarySearchFunc(m.Pairs[m.First[state]:m.First[state+1]], action, func(p mdp.Pair, a int) int { return p.Action - a })
		if !ok {
			return row.at.Errorf("state %q does not offer the action %q", row.state, row.action)
		}
		step := Step{Pair: m.First[state] + k, Reward: row.Reward, Done: row.Done, Last: true}
		if !row.Done {
			if step.Next, ok = find(&states, row.next); !ok {
				return row.at.Unknown("next state", row.next, m.States)
			}
		}
		if !row.Done && m.Terminal != nil && m.Terminal[step.Next] { // so the log need not say that it is done
			step.Next, step.Done = 0, true
		}
		if !row.first && !steps[len(steps)-1].Done {
			steps[len(steps)-1].Last = false
		}
		steps = append(steps, step)
		return nil
	})
	return steps, err
}
