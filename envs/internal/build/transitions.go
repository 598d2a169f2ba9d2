package build

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
)

// A pairDraft is an action of a state, with its outcomes as written.
type pairDraft struct {
	action   int
	at       input.Place // of its first row
	rows     int
	outcomes []mdp.Outcome
}

// A Row is one row of transitions. An Outcome whose Probability is NaN has a fault
// that was already reported.
type Row struct {
	At                input.Place
	From, Actions, To []Name
	ToList            *input.Value // to, as a file wrote it
	mdp.Outcome
	certainIfAlone bool // the probability was left at zero in Go
}

// SoleAction is the action of an environment that names none, such as a Markov chain.
const SoleAction = "go"

// AddRows expands rows into outcomes. All states must have been added.
func (d *Draft) AddRows(rows []Row) {
	for _, row := range rows {
		for _, name := range row.Actions {
			if !d.Stopped() {
				d.meetAction(name)
			}
		}
	}
	if len(d.ActionNames.List) == 0 {
		d.ActionNames.Add(SoleAction)
	}
	for _, last := range []bool{false, true} {
		for _, row := range rows {
			if row.certainIfAlone == last && !d.Stopped() {
				d.addRow(row)
			}
		}
	}
}

func (d *Draft) addRow(row Row) {
	checked := row.Outcome
	if math.IsNaN(checked.Probability) {
		checked.Probability = 0
	}
	if fault := checked.Fault(); fault != "" {
		d.Fail(row.At, "%s", fault)
	}
	if len(row.Actions) == 0 && len(d.ActionNames.List) > 1 {
		d.Fail(row.At, `a transition names no action, though others do: name one, or "*" for all`)
	}
	if len(row.Actions) == 0 {
		row.Actions = []Name{{Text: mdp.All}}
	}
	from, actions := d.expand("state", &d.StateNames, row.From), d.expand("action", &d.ActionNames, row.Actions)
	var to []int
	if !row.Done {
		to = d.expand("state", &d.StateNames, row.To)
	}
	if to == nil {
		to = []int{0} // after a fault, the row's probability still counts towards the sum
	}
	if !d.Reserve(row.At, len(from)*len(actions)*len(to)) {
		return
	}
	outcomes := make([]mdp.Outcome, len(to))
	for _, s := range from {
		if d.Details[s].Terminal {
			if row.From[0].Text != mdp.All {
				d.Fail(row.At, "state %q is terminal, so no transition can leave it: remove the row", d.StateNames.List[s])
			}
			continue
		}
		for _, a := range actions {
			o := row.Outcome
			if _, listed := d.Details[s].pairOf(a); row.certainIfAlone && !listed {
				o.Probability = 1
			}
			o.Probability /= float64(len(to))
			for k, next := range to {
				outcomes[k] = o
				outcomes[k].Next, outcomes[k].Done = next, o.Done || d.Details[next].Terminal
			}
			d.AddOutcomes(s, a, row.At, outcomes...)
		}
	}
}

// expand returns the numbers of the names, or all numbers for "*".
func (d *Draft) expand(kind string, known *input.Names, names []Name) []int {
	var numbers []int
	if len(names) == 1 && names[0].Text == mdp.All {
		for i := range known.List {
			numbers = append(numbers, i)
		}
		return numbers
	}
	for _, name := range names {
		if i := d.Find(kind, known, name); i >= 0 {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// Reserve counts more outcomes, and reports whether they are within the limit.
func (d *Draft) Reserve(at input.Place, outcomes int) bool {
	d.outcomes += outcomes
	return d.fits(at, d.outcomes, MaxOutcomes, `outcomes, with lists and "*" expanded`,
		"let each action lead to fewer states; done = true restarts from start at no cost")
}

func (s *StateDetails) pairOf(action int) (int, bool) {
	return slices.BinarySearchFunc(s.pairs, action, func(o pairDraft, action int) int { return o.action - action })
}

// AddOutcomes appends the outcomes of one row to an action of state s.
func (d *Draft) AddOutcomes(s, action int, at input.Place, outcomes ...mdp.Outcome) {
	pair := d.pair(s, action, at)
	pair.rows, pair.outcomes = pair.rows+1, append(pair.outcomes, outcomes...)
}

// Adopt is AddOutcomes for many outcomes, each from a row of its own. It keeps the slice.
func (d *Draft) Adopt(s, action int, at input.Place, outcomes []mdp.Outcome) {
	pair := d.pair(s, action, at)
	pair.rows, pair.outcomes = pair.rows+len(outcomes), append(outcomes, pair.outcomes...)
}

// pair returns an action of state s, which it adds if need be.
func (d *Draft) pair(s, action int, at input.Place) *pairDraft {
	state := &d.Details[s]
	k, ok := state.pairOf(action)
	if !ok {
		state.pairs = slices.Insert(state.pairs, k, pairDraft{action: action, at: at})
	}
	return &state.pairs[k]
}

// Offers reports whether state s has outcomes for an action.
func (d *Draft) Offers(s, action int) bool {
	_, ok := d.Details[s].pairOf(action)
	return ok
}

func (d *Draft) finishPairs() {
	d.First = make([]int, 1, len(d.States)+1)
	for s := range d.Details {
		state := &d.Details[s]
		if state.Terminal && len(state.pairs) == 0 && d.Reserve(state.at, len(d.Actions)) {
			for a := range d.Actions {
				d.AddOutcomes(s, a, state.at, mdp.Outcome{Probability: 1, Done: true})
			}
		}
		if len(state.pairs) == 0 {
			d.Fail(state.at, "no transition leaves state %q: add one, or give the state terminal = true", d.States[s])
		}
		for _, pair := range state.pairs {
			d.Pairs = append(d.Pairs, mdp.Pair{State: s, Action: pair.action, Outcomes: d.normalize(s, pair)})
		}
		d.Terminal = append(d.Terminal, state.Terminal)
		state.pairs, d.First = nil, append(d.First, len(d.Pairs))
	}
}

// normalize merges a pair's outcomes, and makes their probabilities sum to 1.
func (d *Draft) normalize(s int, pair pairDraft) []mdp.Outcome {
	merged, divisor := Merge(pair.outcomes), 0.0
	for _, o := range merged {
		divisor += o.Probability
	}
	if !d.Counted {
		divisor = d.divisor(pair.at, divisor, pair.rows, func() string {
			return fmt.Sprintf("state %q, action %q", d.States[s], d.Actions[pair.action])
		})
	}
	for k := range merged {
		merged[k].Probability /= divisor
	}
	return merged
}

// Merge puts outcomes in one order, whatever their source, and adds up equal ones, in place.
func Merge(outcomes []mdp.Outcome) []mdp.Outcome {
	outcomes = slices.DeleteFunc(outcomes, func(o mdp.Outcome) bool { return o.Probability == 0 })
	for k, o := range outcomes {
		if o.Done {
			outcomes[k] = mdp.Outcome{Probability: o.Probability, Reward: o.Reward, RewardSD: o.RewardSD, Done: true}
		}
	}
	if !slices.IsSortedFunc(outcomes, compareOutcomes) {
		slices.SortStableFunc(outcomes, compareOutcomes)
	}
	merged := outcomes[:0]
	for _, o := range outcomes {
		if last := len(merged) - 1; last >= 0 && compareOutcomes(merged[last], o) == 0 {
			merged[last].Probability += o.Probability
		} else {
			merged = append(merged, o)
		}
	}
	return merged
}

func compareOutcomes(a, b mdp.Outcome) int {
	kind := func(o mdp.Outcome) int {
		switch {
		case o.Done:
			return 2
		case o.OwnGamma:
			return 1
		}
		return 0
	}
	if order := cmp.Or(kind(a)-kind(b), a.Next-b.Next); order != 0 {
		return order
	}
	return cmp.Or(cmp.Compare(a.Reward, b.Reward), cmp.Compare(a.RewardSD, b.RewardSD), cmp.Compare(a.Gamma, b.Gamma))
}
