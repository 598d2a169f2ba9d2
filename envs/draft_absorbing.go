package envs

import "slices"

// absorbing reports whether all the outcomes lead back to state s, and whether any of them pays.
func absorbing(s int, outcomes []Outcome) (absorbs, pays bool) {
	for _, o := range outcomes {
		if o.Probability != 0 {
			if o.Done || o.Next != s {
				return false, false
			}
			pays = pays || o.Reward != 0 || o.RewardSD != 0
		}
	}
	return true, pays
}

// endAtAbsorbing makes terminal each state that is never left, pays nothing, and has no features
// but zeros. That is how a transition matrix writes the end of an episode. Taken literally, such a
// state would hold a run for ever, and no other state would be learned.
func (d *draft) endAtAbsorbing() {
	var ends []int
	live := 0
	for s, state := range d.details {
		absorbs, pays := len(state.offers) > 0 && !state.endless, false
		for _, offer := range state.offers {
			stays, paid := absorbing(s, offer.outcomes)
			absorbs, pays = absorbs && stays, pays || paid
		}
		switch {
		case state.terminal:
		case absorbs && !pays && !state.hasFeatures():
			ends = append(ends, s)
		default:
			live++
			if absorbs && d.weighting == nil && len(d.details) > 1 {
				d.note(state.at, "state %q is never left, so a run that enters it learns about no other state; "+
					"if the episode ends there, give it terminal = true in place of its transitions", d.States[s])
			}
		}
	}
	if len(ends) == 0 || live == 0 {
		return
	}
	d.note(d.details[ends[0]].at, "state %q is never left and pays nothing, so entering it or any like it ends the episode; "+
		"terminal = false keeps the loop", d.States[ends[0]])
	for _, s := range ends {
		d.details[s].terminal = true
	}
	for _, state := range d.details {
		for _, offer := range state.offers {
			for k, o := range offer.outcomes {
				_, isEnd := slices.BinarySearch(ends, o.Next)
				offer.outcomes[k].Done = o.Done || isEnd
			}
		}
	}
}

// hasFeatures reports whether a feature other than zero was written for the state or its actions.
func (s *stateDraft) hasFeatures() bool {
	nonZero := func(row featureRow) bool {
		return slices.ContainsFunc(row.Value(), func(x float64) bool { return x != 0 })
	}
	return s.features != nil && nonZero(*s.features) || slices.ContainsFunc(s.actionFeatures, nonZero)
}
