package envs

import (
	"strconv"

	"example.com/triadlab.git/internal/input"
)

var stateKeys = []string{"name", "features", "action_features", "behavior", "target", "terminal"}

// A stateRecord is one entry of states.
type stateRecord struct {
	name word
	record
}

// stateRecords reads states: a list of tables or names, a table by name, or a count.
// A state without a name is called by its position, from 0.
func (r reader) stateRecords(v *input.Value) []stateRecord {
	if v == nil {
		return nil
	}
	var states []stateRecord
	blank := record{r, v.Place, stateKeys, make([]*input.Value, len(stateKeys))}
	add := func(name word, v *input.Value) {
		state := stateRecord{name, r.record(v, "state ", stateKeys)}
		if state.get("name") != nil {
			state.name = state.word("name")
		}
		states = append(states, state)
	}
	switch data := v.Data.(type) {
	case *input.Table:
		for k, name := range data.Keys {
			if _, ok := data.Values[k].Data.(*input.Table); ok {
				add(word{name, data.Values[k].Place}, data.Values[k])
			} else {
				r.fail(data.Values[k].Place, "states: %s = %s: expected a table such as { features = [1, 0] }; "+
					"a list of states begins each with [[states]]", input.Key(name), data.Values[k])
			}
		}
	case []*input.Value:
		for k, item := range data[:min(len(data), MaxStates+1)] {
			if _, ok := item.Data.(*input.Table); ok {
				add(word{strconv.Itoa(k), item.Place}, item)
			} else if text, err := item.Text(); !r.faults.Add(input.Named("state", err)) {
				states = append(states, stateRecord{word{text, item.Place}, blank})
			}
		}
	default:
		for _, name := range r.counted("states", v, MaxStates) {
			states = append(states, stateRecord{name, blank})
		}
	}
	return states
}

// counted returns the names 0, 1, … for a key that gives only how many there are.
func (r reader) counted(key string, v *input.Value, limit int) []word {
	count, err := v.Int()
	if err != nil || count < 1 {
		r.fail(v.Place, "%s = %s: expected a list, or how many there are", key, v)
		return nil
	}
	names := make([]word, min(count, limit+1)) // one too many is refused where they are added
	for k := range names {
		names[k] = word{strconv.Itoa(k), v.Place}
	}
	return names
}

func (r reader) readActions(v *input.Value) []word {
	if _, ok := v.Data.(int64); ok {
		return r.counted("actions", v, MaxActions)
	}
	return r.words("actions", v)
}

// readState adds the details of a state that exists.
func (r reader) readState(state stateRecord) {
	s := r.find("state", &r.states, state.name)
	if s < 0 || r.stopped() {
		return
	}
	details := &r.details[s]
	if state.flag("terminal") && !details.terminal {
		r.fail(state.at, "state %q: terminal cannot change a grid or a Gymnasium table: end the episode there instead", state.name.text)
	}
	details.endless = state.get("terminal") != nil && !details.terminal
	details.behavior, details.target = r.readShares(state.get("behavior"), "behavior", false), r.readShares(state.get("target"), "target", false)
	if v := state.get("features"); v != nil {
		details.features = r.readFeatureRow("features", v)
	}
	if v := state.get("action_features"); v != nil {
		table, ok := v.Data.(*input.Table)
		if !ok {
			r.fail(v.Place, "action_features = %s: expected a table such as { left = [1, 0], right = [0, 1] }", v)
			return
		}
		for k, action := range table.Keys {
			row := r.readFeatureRow("action_features", table.Values[k])
			row.action = action
			details.actionFeatures = append(details.actionFeatures, *row)
		}
	}
}
