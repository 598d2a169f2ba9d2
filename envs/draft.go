package envs

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// Limits on an environment's size. Anything larger is refused before it is built.
const (
	MaxStates        = 100_000
	MaxActions       = 1000
	MaxOutcomes      = 4_000_000 // after lists and "*" have been expanded
	MaxFeatures      = 1_000_000
	MaxFeatureValues = 10_000_000 // that are not zero, over all states
)

// A draft collects an environment from a Spec, a file, a grid or a table, and checks it.
// It goes on after a fault, so that all faults are reported together.
type draft struct {
	*MDP
	faults input.Faults

	states, actions input.Names
	details         []stateDraft
	inferredStates  bool // they were not listed, so their order is that of the transitions
	fixedActions    bool // the actions were listed, so a new name is a slip
	outcomes        int
	misses          int  // names not found
	tooLarge        bool // a limit was passed, so the draft is incomplete
	noted           map[string]bool

	start, weighting, behavior, target *shares

	cells                  [][2]int // by state: its row and column, if the states lie on a grid
	generator              *generator
	badFeatures            bool // they had a fault, so nothing can be checked against them
	featureCount           int  // of rows that list only their non-zero entries
	actionFeatureCount     int
	weights, actionWeights weightsDraft
}

type stateDraft struct {
	at               input.Place
	terminal         bool
	endless          bool    // it was said not to be terminal, so it may absorb
	offers           []offer // in order of action
	features         *featureRow
	actionFeatures   []featureRow
	behavior, target *shares
}

// A word is a name as the user wrote it.
type word struct {
	text string
	at   input.Place
}

const everything = "*"

func newDraft(name string, gamma float64) *draft {
	return &draft{MDP: &MDP{Name: name, Gamma: gamma}}
}

func (d *draft) fail(at input.Place, format string, args ...any) {
	d.faults.Add(cmp.Or(at, d.origin).Errorf(format, args...))
}

// stopped reports whether reading on would tell the user nothing more.
func (d *draft) stopped() bool { return d.tooLarge || d.faults.Full() }

// fits reports whether count is within its limit, and stops the draft if not.
func (d *draft) fits(at input.Place, count, limit int, what, wayOut string) bool {
	if count > limit && !d.tooLarge {
		d.tooLarge = true
		d.fail(at, "more than %d %s, which is the limit: %s", limit, what, wayOut)
	}
	return !d.tooLarge
}

// note tells the user of an assumption, at the first place where one of its kind is made.
func (d *draft) note(at input.Place, format string, args ...any) {
	if d.noted[format] {
		return
	}
	if d.noted == nil {
		d.noted = map[string]bool{}
	}
	d.noted[format] = true
	d.Notes = append(d.Notes, cmp.Or(at, d.origin).Errorf(format, args...).Error())
}

// find returns the number of a name, or -1 after recording the fault.
func (d *draft) find(kind string, names *input.Names, name word) int {
	if i, ok := names.Find(name.text); ok {
		return i
	}
	if d.misses++; d.misses <= input.MaxFaults+1 { // each search for the nearest reads every name
		d.faults.Add(name.at.Unknown(kind, name.text, names.List))
	}
	return -1
}

func (d *draft) checkName(kind string, name word) {
	if text := strings.TrimSpace(name.text); text == "" || text == everything {
		d.fail(name.at, "%q cannot name %s: choose another name", name.text, kind)
	}
}

// addState returns the number of a new state.
func (d *draft) addState(name word) int {
	d.checkName("a state", name)
	s, isNew := d.states.Add(name.text)
	if !isNew {
		d.fail(name.at, "state %q is listed twice: give each state its own name", name.text)
		return s
	}
	d.details = append(d.details, stateDraft{at: name.at})
	d.fits(name.at, len(d.details), MaxStates, "states", "make the environment smaller")
	return s
}

// numberStates adds the states 0 to count − 1.
func (d *draft) numberStates(count int, at input.Place) {
	if d.fits(at, count, MaxStates, "states", "make the environment smaller") {
		for s := range count {
			d.addState(word{fmt.Sprint(s), at})
		}
	}
}

// listActions fixes the actions and their order.
func (d *draft) listActions(names []word) {
	for _, name := range names {
		d.checkName("an action", name)
		if _, isNew := d.actions.Add(name.text); !isNew {
			d.fail(name.at, "action %q is listed twice: give each action its own name", name.text)
		}
		d.fits(name.at, len(d.actions.List), MaxActions, "actions", "use fewer")
	}
	d.fixedActions = len(names) > 0
}

// meetAction adds an action on its first appearance.
func (d *draft) meetAction(name word) {
	if d.fixedActions || name.text == everything {
		return
	}
	if a, ok := d.actions.Find(name.text); !ok {
		d.checkName("an action", name)
		d.actions.Add(name.text)
		d.fits(name.at, len(d.actions.List), MaxActions, "actions", "use fewer")
	} else if known := d.actions.List[a]; known != name.text {
		d.note(name.at, "action %q is read as %q; to keep them apart, list both in actions", name.text, known)
	}
}

// finish completes the MDP. Fields that were set directly are kept.
func (d *draft) finish() (*MDP, error) {
	d.States, d.Actions = d.states.List, d.actions.List
	if !math.IsNaN(d.Gamma) {
		d.faults.Add(d.checkGamma())
	}
	if len(d.States) == 0 && !d.faults.Any() {
		d.fail(d.origin, "there are no states: list states and transitions")
	}
	if len(d.States) > 0 {
		for _, step := range []func(){d.endAtAbsorbing, d.finishPairs, d.finishStart, d.finishPolicies, d.finishFeatures} {
			if !d.stopped() {
				step()
			}
		}
	}
	if d.faults.Any() {
		return nil, d.faults.Err()
	}
	return d.MDP, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
