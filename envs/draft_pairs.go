package envs

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/triadlab.git/internal/input"
)

// An offer is an action of a state, with its outcomes as written.
type offer struct {
	action   int
	at       input.Place // of its first row
	rows     int
	outcomes []Outcome
}

// A rowDraft is one row of transitions. An Outcome whose Probability is NaN has a fault
// that was already reported.
type rowDraft struct {
	at                input.Place
	from, actions, to []word
	toList            *input.Value // to, as a file wrote it
	Outcome
	certainIfAlone bool // the probability was left at zero in Go
}

// soleAction is the action of an environment that names none, such as a Markov chain.
const soleAction = "go"

// addRows expands rows into outcomes. All states must have been added.
func (d *draft) addRows(rows []rowDraft) {
	for _, row := range rows {
		for _, name := range row.actions {
			if !d.stopped() {
				d.meetAction(name)
			}
		}
	}
	if len(d.actions.List) == 0 {
		d.actions.Add(soleAction)
	}
	for _, last := range []bool{false, true} {
		for _, row := range rows {
			if row.certainIfAlone == last && !d.stopped() {
				d.addRow(row)
			}
		}
	}
}

func (d *draft) addRow(row rowDraft) {
	d.checkRow(row)
	if len(row.actions) == 0 && len(d.actions.List) > 1 {
		d.fail(row.at, `a transition names no action, though others do: name one, or "*" for all`)
	}
	if len(row.actions) == 0 {
		row.actions = []word{{text: everything}}
	}
	from, actions := d.expand("state", &d.states, row.from), d.expand("action", &d.actions, row.actions)
	var to []int
	if !row.Done {
		to = d.expand("state", &d.states, row.to)
	}
	if to == nil {
		to = []int{0} // after a fault, the row's probability still counts towards the sum
	}
	if !d.room(row.at, len(from)*len(actions)*len(to)) {
		return
	}
	outcomes := make([]Outcome, len(to))
	for _, s := range from {
		if d.details[s].terminal {
			if row.from[0].text != everything {
				d.fail(row.at, "state %q is terminal, so no transition can leave it: remove the row", d.states.List[s])
			}
			continue
		}
		for _, a := range actions {
			o := row.Outcome
			if _, offered := d.details[s].offer(a); row.certainIfAlone && !offered {
				o.Probability = 1
			}
			o.Probability /= float64(len(to))
			for k, next := range to {
				outcomes[k] = o
				outcomes[k].Next, outcomes[k].Done = next, o.Done || d.details[next].terminal
			}
			d.add(s, a, row.at, outcomes...)
		}
	}
}

func (d *draft) checkRow(row rowDraft) {
	if row.Probability < 0 || row.Probability > 1+exactly {
		d.fail(row.at, "probability = %v: must be from 0 to 1", row.Probability)
	}
	if !finite(row.Reward) {
		d.fail(row.at, "reward = %v: expected a finite number", row.Reward)
	}
	if !finite(row.RewardSD) || row.RewardSD < 0 {
		d.fail(row.at, "reward_sd = %v: expected a finite number, 0 or more", row.RewardSD)
	}
	if !(row.Gamma >= 0 && row.Gamma <= 1) {
		d.fail(row.at, "gamma = %v: must be from 0 to 1", row.Gamma)
	}
}

// expand returns the numbers of the names, or all numbers for "*".
func (d *draft) expand(kind string, known *input.Names, names []word) []int {
	var numbers []int
	if len(names) == 1 && names[0].text == everything {
		for i := range known.List {
			numbers = append(numbers, i)
		}
		return numbers
	}
	for _, name := range names {
		if i := d.find(kind, known, name); i >= 0 {
			numbers = append(numbers, i)
		}
	}
	return numbers
}

// room claims space for more outcomes.
func (d *draft) room(at input.Place, outcomes int) bool {
	d.outcomes += outcomes
	return d.fits(at, d.outcomes, MaxOutcomes, `outcomes, with lists and "*" expanded`,
		"let each action lead to fewer states; done = true restarts from start at no cost")
}

func (s *stateDraft) offer(action int) (int, bool) {
	return slices.BinarySearchFunc(s.offers, action, func(o offer, action int) int { return o.action - action })
}

// add appends the outcomes of one row to an action of state s.
func (d *draft) add(s, action int, at input.Place, outcomes ...Outcome) {
	state := &d.details[s]
	k, ok := state.offer(action)
	if !ok {
		state.offers = slices.Insert(state.offers, k, offer{action: action, at: at})
	}
	state.offers[k].rows++
	state.offers[k].outcomes = append(state.offers[k].outcomes, outcomes...)
}

func (d *draft) finishPairs() {
	d.First = make([]int, 1, len(d.States)+1)
	for s := range d.details {
		state := &d.details[s]
		if state.terminal && len(state.offers) == 0 && d.room(state.at, len(d.Actions)) {
			for a := range d.Actions {
				d.add(s, a, state.at, Outcome{Probability: 1, Done: true})
			}
		}
		if len(state.offers) == 0 {
			d.fail(state.at, "no transition leaves state %q: add one, or give the state terminal = true", d.States[s])
		}
		for _, offer := range state.offers {
			d.Pairs = append(d.Pairs, Pair{s, offer.action, d.tidy(s, offer)})
		}
		state.offers, d.First = nil, append(d.First, len(d.Pairs))
	}
}

// tidy puts an offer's outcomes in one order, whatever their source, merges equal ones,
// and makes their probabilities sum to 1.
func (d *draft) tidy(s int, offer offer) []Outcome {
	outcomes := slices.DeleteFunc(offer.outcomes, func(o Outcome) bool { return o.Probability == 0 })
	for k, o := range outcomes {
		if o.Done {
			outcomes[k] = Outcome{Probability: o.Probability, Reward: o.Reward, RewardSD: o.RewardSD, Done: true}
		}
	}
	if !slices.IsSortedFunc(outcomes, compareOutcomes) {
		slices.SortStableFunc(outcomes, compareOutcomes)
	}
	merged, sum := outcomes[:0], 0.0
	for _, o := range outcomes {
		sum += o.Probability
		if last := len(merged) - 1; last >= 0 && compareOutcomes(merged[last], o) == 0 {
			merged[last].Probability += o.Probability
		} else {
			merged = append(merged, o)
		}
	}
	divisor := d.divisor(offer.at, sum, offer.rows, func() string {
		return fmt.Sprintf("state %q, action %q", d.States[s], d.Actions[offer.action])
	})
	for k := range merged {
		merged[k].Probability /= divisor
	}
	return merged
}

func compareOutcomes(a, b Outcome) int {
	kind := func(o Outcome) int {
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
