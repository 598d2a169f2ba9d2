package format

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// gymnasiumText is the JSON of a Gymnasium table.
type gymnasiumText []byte

// addGymnasium adds a table's states and actions in order of number, and reports whether it could.
func (r reader) addGymnasium(path string, text []byte) bool {
	// A table of n outcomes has 4n − 1 commas.
	if !r.Reserve(input.Place{File: path}, bytes.Count(text, []byte(","))/4) {
		return false
	}
	t := table{Decoder: json.NewDecoder(bytes.NewReader(text)), lines: input.Lines{File: path, Text: text}}
	if err := t.read(); err != nil {
		r.Faults.Add(err)
		return false
	}
	byNumber := func(a, b build.Name) int { return cmp.Or(len(a.Text)-len(b.Text), cmp.Compare(a.Text, b.Text)) }
	slices.SortStableFunc(t.states, func(a, b tableState) int { return byNumber(a.name, b.name) })
	var actions []build.Name
	for _, state := range t.states {
		r.AddState(state.name)
		if r.Stopped() {
			return false
		}
		for _, action := range state.actions {
			actions = append(actions, action.name)
		}
	}
	slices.SortStableFunc(actions, byNumber)
	r.ListActions(slices.CompactFunc(actions, func(a, b build.Name) bool { return a.Text == b.Text }))
	if len(r.ActionNames.List) == 0 {
		r.Fail(input.Place{File: path}, "the table is empty: %s", dumpHint)
		return false
	}
	for _, state := range t.states {
		r.addTableState(state)
	}
	return true
}

// addTableState marks as terminal a state that only ever ends the episode where it is, unpaid.
func (r reader) addTableState(state tableState) {
	s, _ := r.StateNames.Find(state.name.Text)
	terminal := true
	for _, action := range state.actions {
		a, _ := r.ActionNames.Find(action.name.Text)
		at := action.name.At
		subject := func(field string) string {
			return fmt.Sprintf("state %q, action %q: %s", state.name.Text, action.name.Text, field)
		}
		for _, fields := range action.outcomes {
			if r.Stopped() {
				return
			}
			o, next, field, err := tableOutcome(fields, at)
			if err != nil {
				r.Faults.Add(input.Named(subject(field), err))
			} else if !o.Done {
				o.Next = max(0, r.Find("next state", &r.StateNames, build.Name{Text: next, At: at}))
			}
			terminal = terminal && o.Done && next == state.name.Text && o.Reward == 0
			r.AddOutcomes(s, a, at, o)
		}
		if len(action.outcomes) == 0 {
			r.AddOutcomes(s, a, at)
		}
	}
	r.Details[s].Terminal = terminal
}

// tableOutcome converts [probability, next, reward, done]. With an error it names the faulty field,
// and the outcome's probability is NaN.
func tableOutcome(fields []any, at input.Place) (o mdp.Outcome, next, field string, err error) {
	faulty := mdp.Outcome{Probability: math.NaN()}
	if len(fields) != 4 {
		return faulty, "", "outcome", at.Errorf("%s: expected [probability, next, reward, done]", input.Of(fields))
	}
	value := func(k int) *input.Value {
		if fields[k] == nil {
			return &input.Value{Place: at, Data: "null"}
		}
		return &input.Value{Place: at, Data: input.Of(fields[k]).Data}
	}
	if o.Probability, err = value(0).Number(); err == nil && (o.Probability < 0 || o.Probability > 1+mdp.Rounding) {
		err = at.Errorf("%v: must be from 0 to 1", o.Probability)
	}
	if err != nil {
		return faulty, "", "probability", err
	}
	if next, err = value(1).Text(); err != nil {
		return faulty, "", "next", err
	}
	if o.Reward, err = value(2).Number(); err != nil {
		return faulty, "", "reward", err
	}
	if o.Done, err = value(3).Bool(); err != nil {
		return faulty, "", "done", err
	}
	return o, next, "", nil
}
