package learn

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"
)

// A Task is a kind of learning problem.
type Task uint8

// The tasks. A Method may serve both.
const (
	Prediction Task = 1 << iota
	Control
)

// A Method is a named way to learn. It needs a Name, and either an Update or a New.
type Method struct {
	Name    string
	Summary string
	// Update holds the rule's equations, as in an experiment file. Register derives New, Mean,
	// Equation and the rest from them.
	Update   string
	Equation string // as it is printed: plain text, an equation a line
	Source   string
	Tasks    Task // Prediction if zero

	// Uses names the shared settings that the rule reads, among lambda, n, eta, ridge, optimizer,
	// clip, replay, warmup, priority, target_period, polyak and double. Others are ignored, and do not multiply its cells.
	Uses []string
	// Own declares further settings, which users write as name.setting.
	Own []Setting
	// Batch marks a solver for tables and linear features that has no step size.
	Batch bool
	// FitsNetworks marks a Batch method that serves a nonlinear approximator too.
	FitsNetworks bool
	// Traced marks a rule that keeps a trace even when λ = 0, and so needs a trajectory.
	Traced bool
	// MaxWeights, if not 0, is the most weights that the rule can serve.
	MaxWeights int

	// New makes one run's rule.
	New func(*Setup) Rule
	// Title names the rule that runs under a Config. The default is Name.
	Title func(Config) string
	// Check says why the method cannot run under a Config, if it cannot.
	Check func(Config) error
	// Mean gives the mean update of a linear learner, from the method's equations.
	// Without it, a rule that proves memoryless and affine has its mean derived.
	Mean func(*Problem, Config) (Mean, error)
	// Remembers reports that an update depends on more than the transition and the learned vectors,
	// for a reason other than lambda and n. It matters only with Mean.
	Remembers func(Config) bool
	// Plain reports that the rule is its Update with no trick, so that many runs can be vectorised.
	Plain func(Config) bool

	variant func(Config) (update string, applies bool) // other equations, or "" for a form in Go
	rules   *sync.Map                                  // from a text to its *equation.Rule
}

// A Setting is one that a Method owns: a number from Min to Max, or a switch if Default is a bool.
type Setting struct {
	Name, Doc string
	Default   any // a float64, a bool, or nil to leave it unset
	Min, Max  float64
	Whole     bool
}

// A Config holds the settings of one cell that a rule may depend on.
type Config struct {
	Control   bool
	OffPolicy bool
	Expected  bool // updates are expected, not sampled

	Alpha, Lambda, Eta, Ridge, Polyak float64
	N, Replay, Batch, TargetPeriod    int
	Double                            bool
	Optimizer                         string // "sgd" or "adam"

	Inverse                      bool    // with Double: the target network picks the action, and the learner values it
	Warmup                       int     // steps before replay starts to learn
	Priority, PriorityCorrection float64 // the powers of |δ| in replay, and of its importance weights
	Clip                         float64 // the largest norm of a step's gradient; 0 for no limit

	Own map[string]any // the method's own settings, by their short names; nil where unset
}

// Number returns one of the method's own settings, or 0 if it is unset.
// Like Switch, it panics if the method declares no such setting.
func (c Config) Number(name string) float64 {
	number, _ := c.own(name).(float64)
	return number
}

// Switch returns one of the method's own switches.
func (c Config) Switch(name string) bool {
	on, _ := c.own(name).(bool)
	return on
}

func (c Config) own(name string) any {
	value, declared := c.Own[name]
	if !declared {
		panic(fmt.Sprintf("the method reads the setting %q, which is not among its Own", name))
	}
	return value
}

// Serves reports whether the method can do the task.
func (m *Method) Serves(task Task) bool { return max(m.Tasks, Prediction)&task != 0 }

// RuleName names the rule that runs under c.
func (m *Method) RuleName(c Config) string {
	if m.Title == nil {
		return m.Name
	}
	return m.Title(c)
}

// Memoryless reports whether the method declares that, under c, an update depends only on the
// transition and the learned vectors.
func (m *Method) Memoryless(c Config) bool {
	return c.Lambda == 0 && c.N <= 1 && !m.Batch && (m.Remembers == nil || !m.Remembers(c))
}

var (
	registry   = map[string]*Method{}
	registryMu sync.RWMutex
)

// Register makes a method available to every experiment and command.
// It panics if the method lacks a Name or a rule, if its Update has a mistake, or if the name is taken.
func Register(m Method) {
	registryMu.Lock()
	defer registryMu.Unlock()
	if m.Update != "" && m.rules == nil {
		m.complete()
	}
	if m.Name == "" || m.New == nil || registry[m.Name] != nil {
		panic(fmt.Sprintf("learn.Register: method %q needs a Name of its own and an Update or a New", m.Name))
	}
	registry[m.Name] = &m
}

// Lookup returns the method of that name, or nil.
func Lookup(name string) *Method {
	registryMu.RLock()
	defer registryMu.RUnlock()
	return registry[name]
}

// Names lists the methods in alphabetical order.
func Names() []string {
	registryMu.RLock()
	defer registryMu.RUnlock()
	return slices.Sorted(maps.Keys(registry))
}

// withLambda writes a rule's name as in TD(0.9).
func withLambda(name string, c Config) string {
	return name + "(" + strconv.FormatFloat(c.Lambda, 'g', 4, 64) + ")"
}

// titled names a rule that goes by its bare name when it has no trace.
func titled(name string) func(Config) string {
	return func(c Config) string {
		if c.Lambda == 0 {
			return name
		}
		return withLambda(name, c)
	}
}
