// Package build checks the description of an environment and makes its MDP. A description comes
// from Go, as a [Spec], or from a reader of files, which fills in a [Draft].
package build

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// Limits on an environment's size. Anything larger is refused before it is built.
const (
	MaxStates        = 100_000
	MaxActions       = 1000
	MaxOutcomes      = 4_000_000 // after lists and "*" have been expanded
	MaxFeatures      = 1_000_000
	MaxFeatureValues = 10_000_000 // that are not zero, over all states
)

// A Draft collects an environment from a Spec, a file, a grid or a table, and checks it.
// It goes on after a fault, so that all faults are reported together.
type Draft struct {
	*mdp.MDP
	Faults input.Faults

	StateNames, ActionNames input.Names
	Details                 []StateDetails // by state
	InferredStates          bool           // the states were not listed, so their order is that of the transitions
	ListedActions           bool           // the actions were listed, so a new name is a slip
	Counted                 bool           // outcomes have counts in place of probabilities
	KeepLoops               bool           // no absorbing state is to be taken for the end of the episode

	// What was written for the environment as a whole. Finish checks it, and fills in the defaults.
	GivenStart, GivenWeighting, GivenBehavior, GivenTarget *Distribution
	GivenWeights, GivenActionWeights                       Weights
	Generator                                              *Generator

	Cells                            [][2]int // by state: its row and column, if the states lie on a grid
	FeatureCount, ActionFeatureCount int      // the length of rows that list only their non-zero entries
	BadFeatures                      bool     // they had a fault, so nothing can be checked against them

	outcomes int
	misses   int  // names not found
	tooLarge bool // a limit was passed, so the draft is incomplete
}

// StateDetails holds what was written about one state.
type StateDetails struct {
	Terminal         bool
	KeepLoop         bool // terminal = false was written, so the state may be absorbing
	Features         *FeatureRow
	ActionFeatures   []FeatureRow
	Behavior, Target *Distribution

	at    input.Place
	pairs []pairDraft // in order of action
}

// A Name is a name as the user wrote it.
type Name struct {
	Text string
	At   input.Place
}

// New begins a draft. A gamma of NaN means that none is given.
func New(name string, gamma float64) *Draft {
	return &Draft{MDP: &mdp.MDP{Name: name, Gamma: gamma}}
}

// Fail records a fault at a place, or else in the file as a whole.
func (d *Draft) Fail(at input.Place, format string, args ...any) {
	d.Faults.Add(cmp.Or(at, d.File).Errorf(format, args...))
}

// Stopped reports whether reading on would tell the user nothing more.
func (d *Draft) Stopped() bool { return d.tooLarge || d.Faults.Full() }

// fits reports whether count is within its limit, and stops the draft if not.
func (d *Draft) fits(at input.Place, count, limit int, what, wayOut string) bool {
	if count > limit && !d.tooLarge {
		d.tooLarge = true
		d.Fail(at, "more than %d %s, which is the limit: %s", limit, what, wayOut)
	}
	return !d.tooLarge
}

// Assume tells the user of an assumption, at the first place where one of its kind is made.
func (d *Draft) Assume(kind note.Kind, at input.Place, values note.Values) {
	same := func(n note.Note) bool { return n.Kind == kind && n.Values["policy"] == values["policy"] }
	if !slices.ContainsFunc(d.Notes, same) {
		d.Notes = append(d.Notes, mdp.NewNote(kind, cmp.Or(at, d.File), values))
	}
}

// Find returns the number of a name, or -1 after recording the fault.
func (d *Draft) Find(kind string, names *input.Names, name Name) int {
	if i, ok := names.Find(name.Text); ok {
		return i
	}
	d.misses++
	if d.misses <= input.MaxFaults+1 { // each search for the nearest reads every name
		d.Faults.Add(name.At.Unknown(kind, name.Text, names.List))
	}
	return -1
}

func (d *Draft) checkName(kind string, name Name) {
	if text := strings.TrimSpace(name.Text); text == "" || text == mdp.All {
		d.Fail(name.At, "%q cannot name %s: choose another name", name.Text, kind)
	}
}

// AddState returns the number of a new state.
func (d *Draft) AddState(name Name) int {
	d.checkName("a state", name)
	s, isNew := d.StateNames.Add(name.Text)
	if !isNew {
		d.Fail(name.At, "state %q is listed twice: give each state its own name", name.Text)
		return s
	}
	d.Details = append(d.Details, StateDetails{at: name.At})
	d.fits(name.At, len(d.Details), MaxStates, "states", "make the environment smaller")
	return s
}

// NumberStates adds the states 0 to count − 1.
func (d *Draft) NumberStates(count int, at input.Place) {
	if d.fits(at, count, MaxStates, "states", "make the environment smaller") {
		for s := range count {
			d.AddState(Name{Text: fmt.Sprint(s), At: at})
		}
	}
}

// AddAction adds a new action.
func (d *Draft) AddAction(name Name) {
	d.checkName("an action", name)
	if _, isNew := d.ActionNames.Add(name.Text); !isNew {
		d.Fail(name.At, "action %q is listed twice: give each action its own name", name.Text)
	}
	d.fits(name.At, len(d.ActionNames.List), MaxActions, "actions", "use fewer")
}

// ListActions fixes the actions and their order.
func (d *Draft) ListActions(names []Name) {
	for _, name := range names {
		d.AddAction(name)
	}
	d.ListedActions = len(names) > 0
}

// meetAction adds an action on its first appearance.
func (d *Draft) meetAction(name Name) {
	if d.ListedActions || name.Text == mdp.All {
		return
	}
	if a, ok := d.ActionNames.Find(name.Text); !ok {
		d.AddAction(name)
	} else if known := d.ActionNames.List[a]; known != name.Text {
		d.Assume(mdp.MergedNames, name.At, note.Values{"kind": "action", "name": name.Text, "known": known})
	}
}

// Finish completes the MDP. Fields that were set directly are kept.
func (d *Draft) Finish() (*mdp.MDP, error) {
	d.States, d.Actions = d.StateNames.List, d.ActionNames.List
	if !math.IsNaN(d.Gamma) {
		d.Faults.Add(d.CheckGamma())
	}
	if len(d.States) == 0 && !d.Faults.Any() {
		d.Fail(d.File, "there are no states: list states and transitions")
	}
	if len(d.States) > 0 {
		for _, step := range []func(){d.endAtAbsorbing, d.finishPairs, d.finishStart, d.finishPolicies, d.finishFeatures} {
			if !d.Stopped() {
				step()
			}
		}
	}
	if d.Faults.Any() {
		return nil, d.Faults.Err()
	}
	return d.MDP, nil
}
