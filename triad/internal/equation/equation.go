// Package equation reads an update rule from its equations, such as those of TD(λ):
//
//	z = rho * (z + x)
//	w += alpha*delta*z
//	z = gamma*lambda*z
//
// = takes effect at once. A name that is read before it is assigned is memory: it holds its value
// from the step before, and starts at 0. += and −= mark what is learned, and take effect together
// at the end of the step. Whether a name is a number or a vector follows from its equation.
//
// Parse checks the text. Compile turns it into a Step, from which come the rule itself, its
// vector form and its mean update.
package equation

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// The limits on a rule. They bound the time and memory that reading it takes.
const (
	MaxLength  = 8000 // bytes
	MaxNesting = 32   // open parentheses
	MaxVectors = 16   // that are kept from step to step, or made by min, max, abs, sqrt and sign
	maxNodes   = 4000
)

// An Error is a slip in a rule's text.
type Error struct {
	Line    int // from 1; 0 if the fault is in the settings
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return e.Message
	}
	return fmt.Sprintf("line %d: %s", e.Line, e.Message)
}

func errorAt(line int, format string, args ...any) *Error {
	return &Error{line, fmt.Sprintf(format, args...)}
}

// An Input is a number that is given to each step.
type Input int

// The inputs. Those up to B come with the transition, and those from V to Delta depend on the weights.
const (
	R Input = iota
	Gamma
	Rho
	Pi
	B
	V
	VNext
	VExpected // the mean of the next state's action values under the learned policy
	Delta
	Alpha
	Inputs // their number
)

var inputNames = []string{"r", "gamma", "rho", "pi", "b", "v", "v_next", "v_expected", "delta", "alpha"}

// The given vectors, as indices of Step.Vectors.
const (
	X = iota
	XNext
	W
)

var vectorNames = []string{"x", "x_next", "w"}

// SharedSettings are the laboratory's settings, beside alpha, that a rule may read.
var SharedSettings = []string{"lambda", "eta", "ridge"}

// A Rule is a checked text. It never changes, so goroutines may share it.
type Rule struct {
	// Settings lists the shared and own settings that the text reads, as it spells the own ones.
	Settings []string

	statements []statement
	isVector   map[string]bool
	learned    []string // w first
	memory     []string
	made       sync.Map // what For and Typeset have returned, by their arguments
	ridged     *Rule
	ridgeOnce  sync.Once
}

// Parse reads a rule that may use the named settings of its own. Its errors are of type *Error.
func Parse(text string, own []string) (*Rule, error) {
	if len(text) > MaxLength {
		return nil, errorAt(1+strings.Count(text[:MaxLength], "\n"), "the rule is %d bytes long, and the limit is %d: shorten it, or write it in Go", len(text), MaxLength)
	}
	r := &Rule{}
	statements, err := readStatements(text)
	if err == nil {
		r.statements = statements
		err = r.check(own)
	}
	if err == nil {
		err = r.checkStep()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// WithRidge returns the rule with the further line w -= alpha*ridge*w, unless it reads ridge itself.
func (r *Rule) WithRidge() *Rule {
	r.ridgeOnce.Do(func() {
		r.ridged = r
		if !slices.Contains(r.Settings, "ridge") {
			line, _ := readStatements("w -= alpha*ridge*w")
			r.ridged = &Rule{
				Settings: append(slices.Clone(r.Settings), "ridge"), statements: slices.Concat(line, r.statements),
				isVector: r.isVector, learned: r.learned, memory: r.memory,
			}
		}
	})
	return r.ridged
}

// checkStep finds the faults that show only once the rule is compiled.
func (r *Rule) checkStep() *Error {
	step, err := r.compile(nil)
	if err != nil {
		return err
	}
	if len(step.Vectors[W].Terms) == 0 {
		first := slices.IndexFunc(r.statements, func(s statement) bool { return s.name == "w" })
		return errorAt(r.statements[first].line, "the rule learns nothing, because what it adds to w is always 0: all but w starts at 0, so bring in x, as in z = z + x")
	}
	return nil
}
