// Package envs is the way to an environment: a finite Markov decision process, with features and
// two policies.
//
// An [MDP] comes from [Open], which takes the name of a built-in or the path of a file, or from a
// [Spec] written in Go. Both check their input in the same way and report all faults together.
// [Register] adds an environment to the [Catalog]. docs/environments.md describes the files.
//
// The work is done in the packages below this one, whose types it names again so that a program
// needs one import:
//
//	mdp               the MDP, its exact solvers and its sampler
//	sparse            the linear algebra under them
//	internal/build    checks a description, from Go or from a file, and makes the MDP
//	internal/format   reads the files
//	internal/catalog  the built-in environments, one to a file
package envs

import (
	_ "embed"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/mdp"
)

// The MDP and its parts, its solution, and what draws samples from it. See package [mdp].
type (
	MDP      = mdp.MDP
	Pair     = mdp.Pair
	Outcome  = mdp.Outcome
	Policy   = mdp.Policy
	GridCell = mdp.GridCell
	Solution = mdp.Solution
	Sampler  = mdp.Sampler
	Walker   = mdp.Walker
	Event    = mdp.Event
	Rand     = mdp.Rand
)

// An environment as Go describes it. Spec has the keys of an environment file as its fields,
// and its Build method returns the MDP.
type (
	Spec       = build.Spec
	State      = build.State
	Transition = build.Transition
	Shares     = build.Shares
)

// An environment with a name and parameters, for [Register].
type (
	Builtin = catalog.Builtin
	Param   = catalog.Param
	Args    = catalog.Args
)

// Tolerance is the relative precision of an exact solution.
const Tolerance = mdp.Tolerance

// NewRand returns the random numbers for one purpose of one seed.
func NewRand(seed int64, purpose uint64) Rand { return mdp.NewRand(seed, purpose) }

// Register adds an environment to the catalog. It panics if the name is empty or taken, if there
// is no Build, or if a parameter's default is not one of its values.
func Register(b Builtin) { catalog.Register(b) }

// Catalog returns the built-in environments in order of name.
func Catalog() []Builtin { return catalog.All() }

//go:embed starter.toml
var starter string

// Starter returns a commented environment file to begin from. It runs as it is.
func Starter() []byte { return []byte(starter) }
