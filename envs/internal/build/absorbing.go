package build

import (
	"slices"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/note"
)

// endAtAbsorbing makes terminal each state that is never left, pays nothing, and has no features
// but zeros. That is how a transition matrix writes the end of an episode. Taken literally, such a
// state would hold a run for ever, and no other state would be learned.
func (d *Draft) endAtAbsorbing() {
	var ends []int
	live := 0
	for s, state := range d.Details {
		absorbs, pays := len(state.pairs) > 0 && !state.KeepLoop && !d.KeepLoops, false
		for _, pair := range state.pairs {
			stays, paid := mdp.Absorbing(s, pair.outcomes)
			absorbs, pays = absorbs && stays, pays || paid
		}
		switch {
		case state.Terminal:
		case absorbs && !pays && !state.hasFeatures():
			ends = append(ends, s)
		default:
			live++
			if absorbs && d.GivenWeighting == nil && d.Weighting == nil && len(d.Details) > 1 {
				d.Assume(mdp.AbsorbingStays, state.at, note.Values{"state": d.States[s]})
			}
		}
	}
	if len(ends) == 0 || live == 0 {
		return
	}
	d.Assume(mdp.AbsorbingEnds, d.Details[ends[0]].at, note.Values{"state": d.States[ends[0]]})
	for _, s := range ends {
		d.Details[s].Terminal = true
	}
	for _, state := range d.Details {
		for _, pair := range state.pairs {
			for k, o := range pair.outcomes {
				_, isEnd := slices.BinarySearch(ends, o.Next)
				pair.outcomes[k].Done = o.Done || isEnd
			}
		}
	}
}

// hasFeatures reports whether a feature other than zero was written for the state or its actions.
func (s *StateDetails) hasFeatures() bool {
	nonZero := func(row FeatureRow) bool {
		return slices.ContainsFunc(row.Value(), func(x float64) bool { return x != 0 })
	}
	return s.Features != nil && nonZero(*s.Features) || slices.ContainsFunc(s.ActionFeatures, nonZero)
}
