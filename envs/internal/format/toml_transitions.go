package format

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// TransitionKeys are the keys of a transition's table.
var TransitionKeys = []string{"from", "action", "to", "probability", "reward", "reward_sd", "done", "gamma"}

// readTransitions adds the states, the actions and the rows between them.
func (r reader) readTransitions(file record, states []stateRecord) bool {
	v := file.get("transitions")
	rows := make([]build.Row, 0, len(v.List()))
	for _, item := range v.List() {
		if r.Stopped() {
			return false
		}
		if _, ok := item.Data.(*input.Table); ok {
			rows = r.appendRows(rows, r.record(item, "transition ", TransitionKeys))
		} else {
			r.Fail(item.Place, `transition %s: expected a table such as { from = "a", action = "left", to = "b" }`, item)
		}
	}
	r.addListed(file, states)
	if file.get("states") == nil {
		r.inferStates(rows, file.get("terminal"))
	}
	r.readTerminal(file.get("terminal"))
	if len(r.Details) == 0 {
		r.Fail(v.Place, "there are no states: list them in states")
		return false
	}
	r.AddRows(r.readMatrixRows(rows))
	return true
}

// appendRows appends one row, or one for each next state if to is a table of probabilities.
func (r reader) appendRows(rows []build.Row, t record) []build.Row {
	row := build.Row{At: t.at}
	row.Outcome = mdp.Outcome{
		Probability: 1, Reward: t.number("reward", 0), RewardSD: t.number("reward_sd", 0), Done: t.flag("done"),
		OwnGamma: t.get("gamma") != nil, Gamma: t.number("gamma", 0),
	}
	if v := t.get("probability"); v != nil {
		row.Probability = r.number("probability", v)
	}
	if v := t.get("action"); v != nil {
		row.Actions = r.words("action", v)
	}
	if v := t.get("from"); v != nil {
		row.From = r.words("from", v)
	} else {
		r.Fail(t.at, `the transition has no from: name a state, a list of them, or "*"`)
	}
	to := t.get("to")
	if to == nil {
		if !row.Done {
			r.Fail(t.at, "the transition has no to: name the next state, or end the episode with done = true")
		}
		return append(rows, row)
	}
	table, ok := to.Data.(*input.Table)
	if !ok || len(table.Keys) == 0 {
		row.To, row.ToList = r.words("to", to), to
		return append(rows, row)
	}
	for k, name := range table.Keys {
		part := row
		part.To = []build.Name{{Text: name, At: table.Values[k].Place}}
		part.Probability *= r.number("to: "+input.Key(name), table.Values[k])
		rows = append(rows, part)
	}
	return rows
}

// inferStates takes the states from the rows, in order of appearance. Next states count only if
// some row is from "*"; otherwise one that no row leaves is likelier a slip.
func (r reader) inferStates(rows []build.Row, terminal *input.Value) {
	r.InferredStates = true
	open := slices.ContainsFunc(rows, func(row build.Row) bool { return len(row.From) > 0 && row.From[0].Text == mdp.All })
	for _, row := range rows {
		names := row.From
		if open && !row.Done && (row.ToList == nil || !slices.ContainsFunc(row.ToList.List(), isDecimal)) {
			names = slices.Concat(row.From, row.To)
		}
		for _, name := range names {
			if name.Text != mdp.All && !r.isState(name.Text) && !r.Stopped() {
				r.AddState(name)
			}
		}
	}
	if terminal != nil && !r.isMask(terminal) {
		for _, name := range r.words("terminal", terminal) {
			if !r.isState(name.Text) && !r.Stopped() {
				r.AddState(name)
			}
		}
	}
}

// readMatrixRows finds the rows whose to is a row of a transition matrix, as in [0, 0.5, 0.5], and
// splits them by next state. A list such as [0, 1] could also be names. It is a matrix row if the
// file has others and no list of numbers as names, and is otherwise refused.
func (r reader) readMatrixRows(rows []build.Row) []build.Row {
	lists := make([]list, len(rows))
	hasMatrixRows, hasNames := false, false
	for k, row := range rows {
		if row.ToList != nil && len(row.To) > 1 && !row.Done {
			l := inspect(row.ToList, &r.StateNames)
			if l.numbers != nil && (!l.known || slices.Max(l.numbers) <= 1 && (l.repeats || l.fits && l.sumsToOne())) {
				lists[k], hasMatrixRows = l, hasMatrixRows || !l.known || l.repeats || l.decimal
			} else if l.numbers != nil {
				hasNames = true
			}
		}
	}
	var split []build.Row
	for k, row := range rows {
		l := lists[k]
		isMatrixRow := l.fits && l.sumsToOne() && (l.decimal || hasMatrixRows && !hasNames)
		switch {
		case l.numbers == nil || r.Stopped() || !l.known && !l.fits && !l.decimal && !l.sumsToOne():
			split = append(split, row)
		case l.known && !isMatrixRow:
			r.ambiguous(row.ToList, "to", l.asNames(), l.asProbabilities(&r.StateNames))
			split = append(split, row)
		case !l.fits:
			r.Fail(row.ToList.Place, "to = %s: expected %d probabilities, one for each state in order, or { name = probability }", row.ToList, len(r.Details))
			row.To, row.Probability = nil, math.NaN()
			split = append(split, row)
		default:
			r.checkOrder(row.ToList, "to", &r.StateNames)
			for next, p := range l.numbers {
				if part := row; p != 0 || next == 0 {
					part.To, part.Probability = []build.Name{{Text: r.StateNames.List[next], At: row.At}}, row.Probability*p
					split = append(split, part)
				}
			}
		}
	}
	return split
}
