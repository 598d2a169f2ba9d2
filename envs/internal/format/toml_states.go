package format

import (
	"cmp"
	"slices"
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
			} else if text, err := item.Text(); err != nil {
				r.Faults.Add(input.Named("state", err))
			} else {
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

// addListed adds the states and actions that the file lists.
func (r reader) addListed(file record, states []stateRecord) {
	for _, state := range states {
		if !r.Stopped() {
			s := r.AddState(state.name)
			r.Details[s].Terminal = state.flag("terminal")
		}
	}
	if v := file.get("actions"); v != nil {
		r.ListActions(r.readActions(v))
	}
}

// isMask reports whether a list has true or false for each state, rather than some states' names.
func (r reader) isMask(v *input.Value) bool {
	return len(v.List()) == len(r.Details) && !slices.ContainsFunc(v.List(), func(item *input.Value) bool {
		_, quoted := item.Data.(string)
		_, isBool := item.Data.(bool)
		_, err := item.Bool()
		return quoted || err != nil || !isBool && len(r.Details) == 1
	})
}

// readTerminal reads the file's own list of terminal states.
func (r reader) readTerminal(v *input.Value) {
	switch {
	case v == nil || len(v.List()) == 0:
	case r.isMask(v):
		r.checkOrder(v, "terminal", &r.StateNames)
		for s, item := range v.List() {
			is, _ := item.Bool()
			r.Details[s].Terminal, r.Details[s].KeepLoop = r.Details[s].Terminal || is, !is
		}
	case inspect(v, &r.StateNames).repeats:
		r.Fail(v.Place, "terminal = %s: expected some states, or true or false for each of the %d", v, len(r.Details))
	default:
		for _, name := range r.words("terminal", v) {
			if s := r.Find("state", &r.StateNames, name); s >= 0 {
				r.Details[s].Terminal = true
			}
		}
	}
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
	details.KeepLoop = details.KeepLoop || state.get("terminal") != nil && !details.Terminal
	details.Behavior = cmp.Or(r.readShares(state.get("behavior"), "behavior", false), details.Behavior)
	details.Target = r.readShares(state.get("target"), "target", false)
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
