package format

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/internal/data"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// arrayKeys give the transitions as the MDP Toolbox does.
var arrayKeys = []string{"P", "R", "done", "reward_sd", "transition_gamma", "end_states"}

// arrayAliases are other names that a file of arrays may use.
var arrayAliases = map[string]string{
	"t": "P", "transition": "P", "transitions": "P", "reward": "R", "rewards": "R", "phi": "features", "x": "features",
	"pi": "target", "terminals": "terminal", "terminal_states": "terminal",
}

// arrayKind tells package data which members of a file to read, and which may be large.
func arrayKind(name string) (known, bulky bool) {
	first, _, _ := strings.Cut(name, ".")
	key, known := input.Match(first, FileKeys)
	if alias := arrayAliases[strings.ToLower(name)]; alias != "" {
		key, known = alias, true
	}
	return known, slices.Contains([]string{"P", "R", "done", "reward_sd", "transition_gamma", "features", "action_features"}, key)
}

// aliased gives the members of a file of arrays the names of keys. An archive has no tables, so
// it holds a default under a name such as defaults.alpha.
func aliased(members *input.Value, err error) (*input.Value, error) {
	if err != nil {
		return nil, err
	}
	table, keys, defaults := members.Data.(*input.Table), &input.Table{}, &input.Table{}
	for k, name := range table.Keys {
		_, isArray := table.Values[k].Data.(*data.Array)
		if key, _ := input.Match(name, []string{"gamma", "discount"}); key != "" && len(table.Values[k].List()) == 1 {
			table.Values[k] = table.Values[k].List()[0] // as in numpy.array([0.9])
		}
		into := keys
		if setting, ok := strings.CutPrefix(name, "defaults."); ok {
			into, name = defaults, setting
		} else if alias := arrayAliases[strings.ToLower(name)]; alias != "" && (isArray || name != "transitions") {
			name = alias
		}
		into.Keys, into.Values = append(into.Keys, name), append(into.Values, table.Values[k])
	}
	if defaults.Keys != nil {
		keys.Keys, keys.Values = append(keys.Keys, "defaults"), append(keys.Values, &input.Value{Place: members.Place, Data: defaults})
	}
	for _, key := range []string{"P", "transitions", "grid", "gymnasium"} {
		if _, ok := input.Match(key, keys.Keys); ok {
			return &input.Value{Place: members.Place, Data: keys}, nil
		}
	}
	return nil, members.Errorf("has no P among %s: name the arrays P and R, as in numpy.savez(file, P=P, R=R)", input.Of(table.Keys))
}

// A Gymnasium table begins with a list, or with a state's actions. Any other object holds keys.
var gymnasiumStart = regexp.MustCompile(`^\s*(\[|\{\s*\}|\{\s*"[^"]*"\s*:\s*(\{\s*"[^"]*"\s*:\s*\[\s*[][]|\[\s*\[\s*\[))`)

func parseJSON(path string, text []byte) (*input.Value, error) {
	_, rest, _ := bytes.Cut(text, []byte(`"`))
	first, _, _ := bytes.Cut(rest, []byte(`"`))
	known, _ := arrayKind(string(first))
	if _, err := input.Of(string(first)).Int(); err == nil || !known && gymnasiumStart.Match(text) {
		return oneKey("gymnasium", path, gymnasiumText(text)), nil
	}
	return aliased(data.ReadJSON(path, text, arrayKind))
}

// array reads a block of numbers, written out or in the file that is named. It is nil after a fault.
func (r reader) array(key string, v *input.Value) *data.Array {
	a, err := readArray(key, v, len(r.Details))
	if !namesArray(v) {
		err = input.Named(key, err)
	}
	if err != nil {
		r.Faults.Add(err)
		return nil
	}
	return a
}

func namesArray(v *input.Value) bool {
	path, _ := v.Data.(string)
	return slices.Contains([]string{".csv", ".tsv", ".txt", ".npy"}, extension(path))
}

// A view finds the number of an action, a state and a next state in an array. A stride of 0
// repeats the array along an axis that it lacks.
type view struct {
	*data.Array
	action, state, next int
}

func (v view) index(a, s, next int) int  { return a*v.action + s*v.state + next*v.next }
func (v view) at(a, s, next int) float64 { return v.Numbers[v.index(a, s, next)] }

func constant(x float64) view { return view{Array: &data.Array{Numbers: []float64{x}}} }

// A toolbox holds the arrays of an MDP. The last of its columns may stand for the end of the episode.
type toolbox struct {
	actions, states, columns   int
	p, reward, done, sd, gamma view
}

// readP finds the axes of P from its shape.
func (r reader) readP(v *input.Value) (t toolbox, ok bool) {
	p := r.array("P", v)
	if p == nil {
		return t, false
	}
	switch n := p.Shape; {
	case len(n) == 2 && n[0] == n[1]:
		t = toolbox{actions: 1, columns: n[0], p: view{p, 0, n[0], 1}}
	case len(n) == 3 && n[1] == n[2]:
		t = toolbox{actions: n[0], columns: n[1], p: view{p, n[1] * n[1], n[1], 1}}
		if n[0] == n[1] && n[0] > 1 {
			r.Assume(mdp.ToolboxOrder, v.Place, note.Values{"count": n[0]})
		}
	case len(n) == 3 && n[0] == n[2]:
		t = toolbox{actions: n[1], columns: n[0], p: view{p, n[0], n[1] * n[0], 1}}
		r.Assume(mdp.OtherOrder, v.Place, note.Values{"shape": p.String(), "order": "[state][action][next]"})
	case len(n) == 3 && n[0] == n[1]:
		t = toolbox{actions: n[2], columns: n[0], p: view{p, 1, n[0] * n[2], n[2]}}
		r.Assume(mdp.OtherOrder, v.Place, note.Values{"shape": p.String(), "order": "[state][next][action]"})
	default:
		r.Fail(v.Place, "P has the shape %s: expected [action][state][next], or [state][next] if there are no actions", p)
		return t, false
	}
	return t, true
}

// beside reads an array that goes with P: a number for all, or one by state, by pair or by transition.
func (r reader) beside(file record, key string, t toolbox, absent float64) view {
	v := file.get(key)
	if v == nil {
		return constant(absent)
	}
	n := t.columns
	switch a := r.array(key, v); {
	case a == nil:
	case a.Has(t.p.Shape...):
		return view{a, t.p.action, t.p.state, t.p.next}
	case key == "done":
		r.Fail(v.Place, "done has the shape %s, but P has %s: mark each transition, or give terminal for states", a, t.p)
	case a.Has():
		return view{Array: a}
	case a.Has(n) || a.Has(n, 1):
		return view{a, 0, 1, 0}
	case a.Has(n, t.actions):
		return view{a, 1, t.actions, 0}
	case a.Has(t.actions, n):
		return view{a, n, 1, 0}
	case a.Has(n, n):
		r.Assume(mdp.RewardByNext, v.Place, note.Values{"key": key})
		return view{a, 0, n, 1}
	default:
		r.Fail(v.Place, "%s has the shape %s: expected (%d) by state, (%[3]d, %d) by state and action, or %s like P", key, a, n, t.actions, t.p)
	}
	return constant(absent)
}

// readArrays adds the states, the actions and the outcomes that P and R give.
func (r reader) readArrays(file record, states []stateRecord) bool {
	t, ok := r.readP(file.get("P"))
	if !ok {
		return false
	}
	t.states = t.columns - file.whole("end_states", 0, t.columns-1)
	t.reward, t.done = r.beside(file, "R", t, 0), r.beside(file, "done", t, 0)
	t.sd, t.gamma = r.beside(file, "reward_sd", t, 0), r.beside(file, "transition_gamma", t, -1)
	if !r.addNumbered(file, states, t.states, t.actions) || !r.Reserve(file.get("P").Place, nonZeros(t.p.Numbers)-t.actions*(t.columns-t.states)) {
		return false
	}
	for s := range t.states {
		r.addArrayState(t, s)
		if r.Stopped() {
			return false
		}
	}
	return true
}

func nonZeros(x []float64) (count int) {
	for _, number := range x {
		if number != 0 {
			count++
		}
	}
	return count
}

// addNumbered adds as many states and actions as P has, under their numbers unless the file names them.
func (r reader) addNumbered(file record, states []stateRecord, stateCount, actionCount int) bool {
	at := file.get("P").Place
	if file.get("states") == nil {
		r.NumberStates(stateCount, at)
	}
	r.addListed(file, states)
	if file.get("actions") == nil {
		r.ListActions(r.readActions(&input.Value{Place: at, Data: int64(actionCount)}))
	}
	if !r.Stopped() && (len(r.Details) != stateCount || len(r.ActionNames.List) != actionCount) {
		r.Fail(at, "P has %d states and %d actions, but %d and %d are listed: name each, in order", stateCount, actionCount, len(r.Details), len(r.ActionNames.List))
		return false
	}
	r.readTerminal(file.get("terminal"))
	return !r.Stopped()
}

// addArrayState adds the rows of one state. A row of zeros, or a reward of −∞, is an action that
// the state does not offer. A state that has only such rows pays its reward and ends the episode.
func (r reader) addArrayState(t toolbox, s int) {
	rows, offered, pays := make([][]mdp.Outcome, t.actions), false, false
	for a := range rows {
		rows[a] = r.arrayRow(t, a, s)
		offered = offered || len(rows[a]) > 0
		pays = pays || slices.ContainsFunc(rows[a], func(o mdp.Outcome) bool { return o.Reward != 0 })
	}
	name := r.StateNames.List[s]
	for a, row := range rows {
		at, reward := t.p.Place(t.p.index(a, s, 0)), 0.0
		if x := t.reward.at(a, s, 0); t.reward.next == 0 && input.Finite(x) {
			reward = x
		}
		switch {
		case r.Details[s].Terminal && (pays || reward != 0):
			r.Fail(at, "state %q is terminal, but R pays there: make that 0, or to pay it once, give the state rows of zeros in P in place of terminal", name)
		case r.Details[s].Terminal:
		case len(row) > 0:
			r.Adopt(s, a, at, row)
		case !offered:
			r.Assume(mdp.DeadEnd, at, note.Values{"state": name})
			r.AddOutcomes(s, a, at, mdp.Outcome{Probability: 1, Reward: reward, Done: true})
		case reward != 0 && t.reward.action != 0:
			r.Fail(at, "state %q, action %q: P is all zeros, but R is %v: make R 0 if the state lacks the action, or lead it to an absorbing state if it ends the episode",
				name, r.ActionNames.List[a], reward)
		default:
			r.Assume(mdp.ZeroRow, at, note.Values{"state": name, "action": r.ActionNames.List[a]})
		}
	}
}

func (r reader) arrayRow(t toolbox, a, s int) []mdp.Outcome {
	count := 0
	for next := range t.columns {
		if t.p.at(a, s, next) != 0 && !math.IsInf(t.reward.at(a, s, next), -1) {
			count++
		}
	}
	outcomes := make([]mdp.Outcome, 0, count)
	for next := 0; len(outcomes) < count; next++ {
		o := mdp.Outcome{Probability: t.p.at(a, s, next), Next: next, Reward: t.reward.at(a, s, next), RewardSD: t.sd.at(a, s, next)}
		if o.Probability == 0 || math.IsInf(o.Reward, -1) {
			continue
		}
		o.Done = next >= t.states || t.done.at(a, s, next) != 0 || r.Details[next].Terminal
		if gamma := t.gamma.at(a, s, next); gamma >= 0 {
			o.OwnGamma, o.Gamma = true, gamma
		}
		if fault := o.Fault(); fault != "" {
			r.Fail(t.p.Place(t.p.index(a, s, next)), "state %q, action %q, next state number %d: %s", r.StateNames.List[s], r.ActionNames.List[a], next, fault)
			return []mdp.Outcome{{Probability: math.NaN()}}
		}
		outcomes = append(outcomes, o)
	}
	return outcomes
}
