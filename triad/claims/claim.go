// Package claims reruns the field's published results. A claim is an experiment, run as a user's
// would be, and a check of its rows.
//
// Most publications give a figure or a statement, not digits. The digits expected here follow from
// the formula beside them, or come from NumPy: the folder oracle has the script.
package claims

import (
	"context"
	"slices"
	"strings"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// A Claim is a statement that an experiment can refute.
type Claim struct {
	Name, Statement, Source string
	// Unchecked marks a claim whose problem or statement was written down without the publication at hand.
	Unchecked bool

	experiment triad.Experiment
	exact      bool // the check solves the experiment's environment, and nothing is trained
	check      func(*evidence)
}

// An Outcome is a Claim, put to the test.
type Outcome struct {
	Name          string `json:"name"`
	Statement     string `json:"statement"`
	Source        string `json:"source"`
	SourceChecked bool   `json:"source_checked"`
	// Expected and Measured put the Checks on one line.
	Expected string  `json:"expected"`
	Measured string  `json:"measured"`
	Holds    bool    `json:"holds"`
	Checks   []Check `json:"checks"`
	// Experiment is an experiment file that gives the same rows, if the environment is built in.
	Experiment string `json:"experiment,omitempty"`
}

// A Check is one comparison. A Claim holds if all of its Checks do.
type Check struct {
	What     string `json:"what"`
	Expected string `json:"expected"`
	Measured string `json:"measured"`
	Holds    bool   `json:"holds"`
}

// All returns every claim, by topic.
func All() []Claim {
	return slices.Concat(bellmanClaims(), divergenceClaims(), cureClaims(), accuracyClaims(), sloganClaims(), networkClaims())
}

// Run tests the claims. One that does not hold is a result, not an error.
func Run(ctx context.Context, claims []Claim, o triad.Options) ([]Outcome, error) {
	set, err := train(ctx, claims, o)
	if err != nil {
		return nil, err
	}
	outcomes := make([]Outcome, len(claims))
	for i, c := range claims {
		if outcomes[i], err = c.judge(set); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

// train runs all the experiments as one plan, which keeps every worker busy.
func train(ctx context.Context, claims []Claim, o triad.Options) (*result.Set, error) {
	var experiments []triad.Experiment
	for _, c := range claims {
		if !c.exact {
			c.experiment.Name, c.experiment.Description = c.Name, c.Statement
			experiments = append(experiments, c.experiment)
		}
	}
	if len(experiments) == 0 {
		return &result.Set{}, nil
	}
	plan, err := triad.NewPlan(experiments...)
	if err != nil {
		return nil, err
	}
	return plan.Run(ctx, o)
}

func (c Claim) judge(set *result.Set) (o Outcome, err error) {
	e := &evidence{rows: slices.DeleteFunc(slices.Clone(set.Results), func(r result.Row) bool { return r.Experiment != c.Name })}
	if c.exact {
		if e.mdp, err = c.experiment.Environment(); err != nil {
			return o, err
		}
		if e.best, err = e.mdp.Optimal(0); err != nil {
			return o, err
		}
	}
	c.check(e)
	o = Outcome{Name: c.Name, Statement: c.Statement, Source: c.Source, SourceChecked: !c.Unchecked, Checks: e.checks, Holds: len(e.checks) > 0}
	if c.Unchecked {
		o.Source += " (source not checked)"
	}
	var expected, measured []string
	for _, check := range e.checks {
		expected, measured = append(expected, check.What+": "+check.Expected), append(measured, check.What+": "+check.Measured)
		o.Holds = o.Holds && check.Holds
	}
	o.Expected, o.Measured = strings.Join(expected, "; "), strings.Join(measured, "; ")
	for _, ran := range set.Experiments {
		if ran.Name == c.Name && len(c.experiment.MDPs) == 0 {
			o.Experiment = ran.Source
		}
	}
	return o, nil
}
