package mdp

import (
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// The kinds of an MDP's Notes, with the names of their values. Those from a file also have a place.
const (
	ZeroGamma           note.Kind = "zero-gamma"
	ScaledProbabilities note.Kind = "scaled-probabilities" // subject, sum
	MergedNames         note.Kind = "merged-names"         // kind, name, known
	MissingAction       note.Kind = "missing-action"       // policy, state, action
	NoActionOffered     note.Kind = "no-action-offered"    // policy, state
	DefaultFeatures     note.Kind = "default-features"     // features
	DefaultStart        note.Kind = "default-start"
	AbsorbingEnds       note.Kind = "absorbing-ends"  // state
	AbsorbingStays      note.Kind = "absorbing-stays" // state
	ToolboxOrder        note.Kind = "toolbox-order"   // count
	OtherOrder          note.Kind = "other-order"     // shape, order
	RewardByNext        note.Kind = "reward-by-next"  // key
	ZeroRow             note.Kind = "zero-row"        // state, action
	DeadEnd             note.Kind = "dead-end"        // state
	Ignored             note.Kind = "ignored"         // names
	ReadAsLog           note.Kind = "read-as-log"     // rows
	MergedOutcomes      note.Kind = "merged-outcomes" // state, action
	TiedTarget          note.Kind = "tied-target"     // count, state, action
)

// TargetNotes says where TargetPolicy had to choose among tied actions.
func (m *MDP) TargetNotes() []note.Note {
	if m.Target != nil || len(m.Pairs) == len(m.States) {
		return nil
	}
	best, err := m.Optimal(0)
	if err != nil {
		return nil
	}
	open := m.openTies(best)
	if len(open) == 0 {
		return nil
	}
	action := m.Actions[m.Pairs[best.Greedy[open[0]]].Action]
	return []note.Note{NewNote(TiedTarget, m.File, note.Values{"count": len(open), "state": m.States[open[0]], "action": action})}
}

// NewNote makes a note about what was written at a place. Its texts are safe to print.
func NewNote(kind note.Kind, at input.Place, values note.Values) note.Note {
	all := note.Values{}
	if at.File != "" {
		all["place"] = input.Printable(at.Where())
	}
	for name, value := range values {
		if text, ok := value.(string); ok {
			value = input.Printable(text)
		}
		all[name] = value
	}
	return note.New(kind, all)
}
