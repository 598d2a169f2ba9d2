// Package mdp holds the finite Markov decision process, its exact solvers and its sampler.
//
// [MDP.Evaluate], [MDP.Visits] and [MDP.Optimal] give a policy's values, its state distribution and
// the best policy, exact to rounding. [MDP.Trajectories] draws samples, and [MDP.TOML] prints the
// MDP as a file. Package envs makes MDPs.
package mdp

import (
	"fmt"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/note"
)

// An MDP is a validated finite Markov decision process, with the features and policies that
// learning experiments need. Treat it as read-only: goroutines share it.
type MDP struct {
	Name    string
	Summary string // what the environment shows, in one line
	Source  string // where it was published
	Gamma   float64

	States  []string
	Actions []string // every action's name, in order of first appearance
	Pairs   []Pair   // the state-action pairs, state by state
	First   []int    // state s owns Pairs[First[s]:First[s+1]], at least one

	Terminal  []bool    // by state: entering it ends the episode; may be nil if none does
	Start     []float64 // by state
	Weighting []float64 // by state; if not nil, off-policy states are drawn from it independently
	Behavior  Policy
	Target    Policy // nil stands for the optimal policy

	Features       *sparse.Matrix // a row for each state
	ActionFeatures *sparse.Matrix // a row for each pair; nil gives each action a copy of the state's
	InitialWeights []float64      // as written; nil stands for ones

	InitialActionWeights []float64 // for control; nil leaves them to InitialWeights (see PairWeights)

	Grid [][]GridCell // by row and column; nil unless the states lie on a grid

	Params   map[string]any // those of a built-in, with defaults filled in, and the keys that were replaced
	Defaults map[string]any // default settings, by their dotted names
	Notes    []note.Note    // what was assumed while reading, for the user

	// PartTarget serves a nil Target: it has the rows of the states that were given one, and else zeros.
	PartTarget Policy

	// Where things were written, for messages about faults that show only later.
	File, GammaPlace input.Place
	TargetPlaces     []input.Place // by state
	DefaultPlaces    map[string]input.Place
}

// All stands for all states or actions, in a file or a Spec.
const All = "*"

// A GridCell is one square of a gridworld.
type GridCell struct {
	State  int    // -1 if it is none, as for a wall
	Symbol string // ".", "S", "#", "G", "X", "C", or the number that an exit pays
}

// A Pair is an action that a state offers.
type Pair struct {
	State, Action int
	Outcomes      []Outcome // probabilities are positive and sum to 1
}

// An Outcome is one way that an action can turn out.
type Outcome struct {
	Probability float64
	Next        int // unused when Done
	Reward      float64
	RewardSD    float64 // standard deviation of Gaussian noise on the reward
	Done        bool    // the episode ends, and the next one begins from Start
	OwnGamma    bool    // Gamma replaces the MDP's discount
	Gamma       float64
}

// Rounding is how far from 1 a sum of probabilities may be from floating-point error alone.
// Such sums are left as they are, so that a printed environment reads back unchanged.
const Rounding = 1e-11

// Fault says which number of o is out of range, or returns "" if none is.
func (o Outcome) Fault() string {
	switch {
	case !(o.Probability >= 0 && o.Probability <= 1+Rounding):
		return fmt.Sprintf("probability = %v: must be from 0 to 1", o.Probability)
	case !input.Finite(o.Reward):
		return fmt.Sprintf("reward = %v: expected a finite number", o.Reward)
	case !input.Finite(o.RewardSD) || o.RewardSD < 0:
		return fmt.Sprintf("reward_sd = %v: expected a finite number, 0 or more", o.RewardSD)
	case !(o.Gamma >= 0 && o.Gamma <= 1):
		return fmt.Sprintf("gamma = %v: must be from 0 to 1", o.Gamma)
	}
	return ""
}

// A Policy holds the probability of each of an MDP's pairs, given its state.
type Policy []float64

// Discount returns the factor on the value that follows o: zero when the episode ends.
func (m *MDP) Discount(o Outcome) float64 {
	switch {
	case o.Done:
		return 0
	case o.OwnGamma:
		return o.Gamma
	}
	return m.Gamma
}

// WithGamma returns m under another discount. Outcomes with a discount of their own keep it.
func (m *MDP) WithGamma(gamma float64) *MDP {
	other := *m
	if gamma != m.Gamma {
		other.Gamma, other.GammaPlace = gamma, input.Place{}
	}
	return &other
}

// Absorbing reports whether all the outcomes lead back to state s, and whether any of them pays.
func Absorbing(s int, outcomes []Outcome) (absorbs, pays bool) {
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
