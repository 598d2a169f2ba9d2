package envs

import (
	"math"
	"slices"

	"example.com/triadlab.git/internal/input"
)

var transitionKeys = []string{"from", "action", "to", "probability", "reward", "reward_sd", "done", "gamma"}

// readTransitions adds the states, the actions and the rows between them.
func (r reader) readTransitions(file record, states []stateRecord) bool {
	v := file.get("transitions")
	if v == nil {
		if !r.faults.Any() { // a misspelt or misplaced key has been named already
			r.fail(r.origin, "there are no transitions: give transitions, a grid or a gymnasium table (`triad init` writes an example)")
		}
		return false
	}
	rows := make([]rowDraft, 0, len(v.List()))
	for _, item := range v.List() {
		if r.stopped() {
			return false
		}
		if _, ok := item.Data.(*input.Table); ok {
			rows = r.appendRows(rows, r.record(item, "transition ", transitionKeys))
		} else {
			r.fail(item.Place, `transition %s: expected a table such as { from = "a", action = "left", to = "b" }`, item)
		}
	}
	for _, state := range states {
		if !r.stopped() {
			s := r.addState(state.name)
			r.details[s].terminal = state.flag("terminal")
		}
	}
	if file.get("states") == nil {
		r.inferStates(rows)
	}
	if v := file.get("actions"); v != nil {
		r.listActions(r.readActions(v))
	}
	if len(r.details) == 0 {
		r.fail(v.Place, "there are no states: list them in states")
		return false
	}
	r.addRows(r.readMatrixRows(rows))
	return true
}

// appendRows appends one row, or one for each next state if to is a table of probabilities.
func (r reader) appendRows(rows []rowDraft, t record) []rowDraft {
	row := rowDraft{at: t.at}
	row.Outcome = Outcome{
		Probability: 1, Reward: t.number("reward", 0), RewardSD: t.number("reward_sd", 0), Done: t.flag("done"),
		OwnGamma: t.get("gamma") != nil, Gamma: t.number("gamma", 0),
	}
	if v := t.get("probability"); v != nil {
		row.Probability = r.number("probability", v)
	}
	if v := t.get("action"); v != nil {
		row.actions = r.words("action", v)
	}
	if v := t.get("from"); v != nil {
		row.from = r.words("from", v)
	} else {
		r.fail(t.at, `the transition has no from: name a state, a list of them, or "*"`)
	}
	to := t.get("to")
	if to == nil {
		if !row.Done {
			r.fail(t.at, "the transition has no to: name the next state, or end the episode with done = true")
		}
		return append(rows, row)
	}
	table, ok := to.Data.(*input.Table)
	if !ok || len(table.Keys) == 0 {
		row.to, row.toList = r.words("to", to), to
		return append(rows, row)
	}
	for k, name := range table.Keys {
		part := row
		part.to = []word{{name, table.Values[k].Place}}
		part.Probability *= r.number("to: "+input.Key(name), table.Values[k])
		rows = append(rows, part)
	}
	return rows
}

// inferStates takes the states from the rows, in order of appearance. Next states count only if
// some row is from "*"; otherwise one that no row leaves is likelier a slip.
func (r reader) inferStates(rows []rowDraft) {
	r.inferredStates = true
	open := slices.ContainsFunc(rows, func(row rowDraft) bool { return len(row.from) > 0 && row.from[0].text == everything })
	for _, row := range rows {
		names := row.from
		if open && !row.Done && (row.toList == nil || !slices.ContainsFunc(row.toList.List(), isDecimal)) {
			names = slices.Concat(row.from, row.to)
		}
		for _, name := range names {
			if name.text != everything && !r.isState(name.text) && !r.stopped() {
				r.addState(name)
			}
		}
	}
}

// readMatrixRows finds the rows whose to is a row of a transition matrix, as in [0, 0.5, 0.5], and
// splits them by next state. A list such as [0, 1] could also be names. It is a matrix row if the
// file has others and no list of numbers as names, and is otherwise refused.
func (r reader) readMatrixRows(rows []rowDraft) []rowDraft {
	lists := make([]list, len(rows))
	hasMatrixRows, hasNames := false, false
	for k, row := range rows {
		if row.toList != nil && len(row.to) > 1 && !row.Done {
			l := inspect(row.toList, &r.states)
			if l.numbers != nil && (!l.known || slices.Max(l.numbers) <= 1 && (l.repeats || l.fits && l.sumsToOne())) {
				lists[k], hasMatrixRows = l, hasMatrixRows || !l.known || l.repeats || l.decimal
			} else if l.numbers != nil {
				hasNames = true
			}
		}
	}
	var split []rowDraft
	for k, row := range rows {
		switch l := lists[k]; {
		case l.numbers == nil || r.stopped() || !l.known && !l.fits && !l.decimal && !l.sumsToOne():
			split = append(split, row)
		case l.known && !(l.fits && l.sumsToOne() && (l.decimal || hasMatrixRows && !hasNames)):
			r.ambiguous(row.toList, "to", l.asNames(), l.asProbabilities(&r.states))
			split = append(split, row)
		case !l.fits:
			r.fail(row.toList.Place, "to = %s: expected %d probabilities, one for each state in order, or { name = probability }", row.toList, len(r.details))
			row.to, row.Probability = nil, math.NaN()
			split = append(split, row)
		default:
			r.checkOrder(row.toList, "to", &r.states)
			for next, p := range l.numbers {
				if part := row; p != 0 || next == 0 {
					part.to, part.Probability = []word{{r.states.List[next], row.at}}, row.Probability*p
					split = append(split, part)
				}
			}
		}
	}
	return split
}
