package format

import (
	"strconv"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/internal/input"
)

// StateKeys are the keys of a state's table.
var StateKeys = []string{"name", "features", "action_features", "behavior", "target", "terminal"}

// A stateRecord is one entry of states.
type stateRecord struct {
	name build.Name
	record
}

// stateRecords reads states: a list of tables or names, a table by name, or a count.
// A state without a name is called by its position, from 0.
func (r reader) stateRecords(v *input.Value) []stateRecord {
	if v == nil {
		return nil
	}
	var states []stateRecord
	blank := record{r, v.Place, StateKeys, make([]*input.Value, len(StateKeys))}
	add := func(name build.Name, v *input.Value) {
		state := stateRecord{name, r.record(v, "state ", StateKeys)}
		if state.get("name") != nil {
			state.name = state.word("name")
		}
		states = append(states, state)
	}
	switch data := v.Data.(type) {
	case *input.Table:
		for k, name := range data.Keys {
			if _, ok := data.Values[k].Data.(*input.Table); ok {
				add(build.Name{Text: name, At: data.Values[k].Place}, data.Values[k])
			} else {
				r.Fail(data.Values[k].Place, "states: %s = %s: expected a table such as { features = [1, 0] }; "+
					"a list of states begins each with [[states]]", input.Key(name), data.Values[k])
			}
		}
	case []*input.Value:
		for k, item := range data[:min(len(data), build.MaxStates+1)] {
			if _, ok := item.Data.(*input.Table); ok {
				add(build.Name{Text: strconv.Itoa(k), At: item.Place}, item)
			} else if text, err := item.Text(); !r.Faults.Add(input.Named("state", err)) {
				states = append(states, stateRecord{build.Name{Text: text, At: item.Place}, blank})
			}
		}
	default:
		for _, name := range r.counted("states", v, build.MaxStates) {
			states = append(states, stateRecord{name, blank})
		}
	}
	return states
}

// counted returns the names 0, 1, … for a key that gives only how many there are.
func (r reader) counted(key string, v *input.Value, limit int) []build.Name {
	count, err := v.Int()
	if err != nil || count < 1 {
		r.Fail(v.Place, "%s = %s: expected a list, or how many there are", key, v)
		return nil
	}
	names := make([]build.Name, min(count, limit+1)) // one too many is refused where they are added
	for k := range names {
		names[k] = build.Name{Text: strconv.Itoa(k), At: v.Place}
	}
	return names
}

func (r reader) readActions(v *input.Value) []build.Name {
	if _, ok := v.Data.(int64); ok {
		return r.counted("actions", v, build.MaxActions)
	}
	return r.words("actions", v)
}

// readState adds the details of a state that exists.
func (r reader) readState(state stateRecord) {
	s := r.Find("state", &r.StateNames, state.name)
	if s < 0 || r.Stopped() {
		return
	}
	details := &r.Details[s]
	if state.flag("terminal") && !details.Terminal {
		r.Fail(state.at, "state %q: terminal cannot change a grid or a Gymnasium table: end the episode there instead", state.name.Text)
	}
	details.KeepLoop = state.get("terminal") != nil && !details.Terminal
	details.Behavior, details.Target = r.readShares(state.get("behavior"), "behavior", false), r.readShares(state.get("target"), "target", false)
	if v := state.get("features"); v != nil {
		details.Features = r.readFeatureRow("features", v)
	}
	if v := state.get("action_features"); v != nil {
		table, ok := v.Data.(*input.Table)
		if !ok {
			r.Fail(v.Place, "action_features = %s: expected a table such as { left = [1, 0], right = [0, 1] }", v)
			return
		}
		for k, action := range table.Keys {
			row := r.readFeatureRow("action_features", table.Values[k])
			row.Action = action
			details.ActionFeatures = append(details.ActionFeatures, *row)
		}
	}
}
