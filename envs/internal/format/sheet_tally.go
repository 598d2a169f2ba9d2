package format

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/agnivade/levenshtein"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/data"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// A tally gathers the rows of a sheet by state and action, in one pass. Names have provisional
// numbers, since their order is known only at the end.
type tally struct {
	states, actions vocabulary
	pairs           []pairTally
	pairAt          map[[2]int]int
	starts          map[int]float64 // how many trajectories of a log begin in a state
	outcomes        int
}

type pairTally struct {
	state, action int
	at            input.Place
	acts          bool          // some row does more than end the episode in place, unpaid, as terminal states do in Gymnasium
	outcomes      []mdp.Outcome // in a log, Probability is a count
}

// A vocabulary numbers the names in a sheet as they come.
type vocabulary struct {
	names  []build.Name
	number map[string]int
}

func (v *vocabulary) add(text string, at input.Place) int {
	i, ok := v.number[text]
	if !ok {
		i, text = len(v.names), strings.Clone(text) // not to keep the whole row
		v.names, v.number[text] = append(v.names, build.Name{Text: text, At: at}), i
	}
	return i
}

func (t *tally) add(row *sheetRow, isLog bool) error {
	key := [2]int{t.states.add(row.state, row.at), t.actions.add(cmp.Or(row.action, build.SoleAction), row.at)}
	if !row.Done {
		row.Next = t.states.add(row.next, row.at)
	}
	if row.first && isLog {
		t.starts[key[0]]++
	}
	i, ok := t.pairAt[key]
	if !ok {
		i, t.pairs = len(t.pairs), append(t.pairs, pairTally{state: key[0], action: key[1], at: row.at})
		t.pairAt[key] = i
		if i > 0 { // in a table, most pairs have as many rows as the one before
			t.pairs[i].outcomes = make([]mdp.Outcome, 0, len(t.pairs[i-1].outcomes))
		}
	}
	pair := &t.pairs[i]
	pair.acts = pair.acts || isLog || !row.Done || row.Reward != 0 || row.RewardSD != 0 || row.next != row.state
	if count := len(pair.outcomes); isLog && count == cap(pair.outcomes) { // so that memory follows the MDP, not the log
		pair.outcomes = build.Merge(pair.outcomes)
		pair.outcomes = slices.Grow(pair.outcomes, len(pair.outcomes)/4)
		t.outcomes -= count - len(pair.outcomes)
	}
	pair.outcomes, t.outcomes = append(pair.outcomes, row.Outcome), t.outcomes+1
	if len(t.states.names) > build.MaxStates || len(t.actions.names) > build.MaxActions || t.outcomes > build.MaxOutcomes {
		return row.at.Errorf("more than %d states, %d actions or %d outcomes, which are the limits: group continuous values into bins",
			build.MaxStates, build.MaxActions, build.MaxOutcomes)
	}
	return nil
}

// readSheet adds the states, the actions and the outcomes of a sheet. Those of a log are its counts.
func (r reader) readSheet(file record, states []stateRecord, s *sheet) bool {
	t := tally{
		states: vocabulary{number: map[string]int{}}, actions: vocabulary{number: map[string]int{}},
		pairAt: map[[2]int]int{}, starts: map[int]float64{},
	}
	if err := s.each(func(row *sheetRow) error { return t.add(row, s.isLog()) }); err != nil {
		r.Faults.Add(err)
		return false
	}
	if s.ignored != nil {
		r.Assume(mdp.Ignored, s.At, note.Values{"names": input.Of(s.ignored).String()})
	}
	r.addListed(file, states)
	var left []int // the states in the order of their own rows
	for _, pair := range t.pairs {
		left = append(left, pair.state)
	}
	state := r.renumber("state", &r.StateNames, t.states.names, slices.Clone(left), func(name build.Name) { r.AddState(name) })
	action := r.renumber("action", &r.ActionNames, t.actions.names, nil, r.AddAction)
	if r.Faults.Any() {
		return false
	}
	r.readTerminal(file.get("terminal"))
	r.findTerminal(t.pairs, state, s.At)
	counts := make([][]float64, len(r.Details)) // by state and action
	for _, pair := range t.pairs {
		from := state[pair.state]
		if counts[from] == nil && s.isLog() {
			counts[from] = make([]float64, len(r.ActionNames.List))
		}
		for k, o := range pair.outcomes {
			pair.outcomes[k].Next, pair.outcomes[k].Done = state[o.Next], o.Done || r.Details[state[o.Next]].Terminal
			if s.isLog() {
				counts[from][action[pair.action]] += o.Probability
			}
		}
		if !r.Details[from].Terminal {
			r.Adopt(from, action[pair.action], pair.at, pair.outcomes)
		}
	}
	if s.isLog() {
		r.Start = make([]float64, len(r.Details))
		for from, count := range t.starts {
			r.Start[state[from]] += count
		}
		r.addCounts(counts, s.At, file.get("behavior") == nil)
	}
	return true
}

// renumber returns the number of each name among the known ones. If none were listed it adds them:
// in the order of their values if all are whole numbers, and else with those in first before the rest.
func (r reader) renumber(kind string, known *input.Names, names []build.Name, first []int, add func(build.Name)) []int {
	if len(known.List) == 0 {
		values, numeric := make([]int, len(names)), true
		for i, name := range names {
			var err error
			values[i], err = strconv.Atoi(data.Name(name.Text))
			first, numeric = append(first, i), numeric && err == nil
		}
		if numeric {
			slices.SortStableFunc(first, func(a, b int) int { return cmp.Compare(values[a], values[b]) })
		}
		for _, i := range first {
			name := build.Name{Text: data.Name(names[i].Text), At: names[i].At}
			if k, ok := known.Find(name.Text); !ok {
				add(name)
			} else if known.List[k] != name.Text {
				r.Assume(mdp.MergedNames, name.At, note.Values{"kind": kind, "name": name.Text, "known": known.List[k]})
			}
		}
	}
	numbers := make([]int, len(names))
	for i, name := range names {
		var ok bool
		if numbers[i], ok = find(known, name.Text); !ok {
			r.Find(kind, known, name)
		}
	}
	return numbers
}

// findTerminal marks the states that no row leaves, but refuses one whose name looks like a slip.
func (r reader) findTerminal(pairs []pairTally, state []int, at input.Place) {
	hasRows := make([]bool, len(r.Details))
	for _, pair := range pairs {
		hasRows[state[pair.state]] = hasRows[state[pair.state]] || pair.acts
	}
	checks := input.MaxFaults // each reads every name
	for s, name := range r.StateNames.List {
		if hasRows[s] || r.Details[s].Terminal {
			continue
		}
		r.Details[s].Terminal = true
		r.Assume(mdp.DeadEnd, at, note.Values{"state": name})
		checks--
		if checks < 0 || strings.ContainsAny(name, "0123456789") || len(name) < 4 {
			continue
		}
		for other, known := range r.StateNames.List {
			if hasRows[other] && levenshtein.ComputeDistance(fmt.Sprintf("%.64s", name), fmt.Sprintf("%.64s", known)) == 1 {
				r.Fail(at, "no row leaves state %q: if it is a slip for %q, mend it, and if it ends the episode, mark the rows into it as done", name, known)
			}
		}
	}
}

// addCounts turns the counts of a log into probabilities, a weighting and perhaps a behavior.
func (r reader) addCounts(counts [][]float64, at input.Place, withBehavior bool) {
	r.Counted, r.Weighting = true, make([]float64, len(counts))
	for s, byAction := range counts {
		r.Weighting[s] = build.Sum(byAction)
		if withBehavior && byAction != nil {
			behavior := &build.Distribution{At: at}
			for a, count := range byAction {
				if count > 0 {
					behavior.Names = append(behavior.Names, build.Name{Text: r.ActionNames.List[a], At: at})
					behavior.Values = append(behavior.Values, count/r.Weighting[s])
				}
			}
			r.Details[s].Behavior = behavior
		}
	}
	r.Assume(mdp.ReadAsLog, at, note.Values{"rows": build.Sum(r.Weighting)})
	build.Divide(r.Weighting, build.Sum(r.Weighting))
	build.Divide(r.Start, build.Sum(r.Start))
}
