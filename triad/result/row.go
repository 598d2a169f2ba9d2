// Package result holds what a run produces, and its stored form. It is plain data: reports are
// drawn from it alone.
package result

import "encoding/json"

// A Verdict says what the runs of a cell did. It is measured, and never looks at the theory.
type Verdict string

// The verdicts.
const (
	Bounded   Verdict = "bounded"
	Growing   Verdict = "growing"   // no run crossed the limit, but the error keeps rising
	Collapses Verdict = "collapses" // no run crossed the limit, but in some the values ran away and the network died
	Diverges  Verdict = "diverges"  // at least one run crossed the limit
	Skipped   Verdict = "skipped"   // the method cannot run this cell; the notes say why
)

// A Cause says why a cell is not bounded.
type Cause string

// The causes.
const (
	Structure    Cause = "structure" // the mean flow runs away, so no smaller step cures it
	StepSize     Cause = "step-size" // the mean flow settles, and a smaller step cures it
	Variance     Cause = "variance"  // the mean flow settles, and rare huge updates do the harm
	Transient    Cause = "transient" // the rise ends: a note says whether it turns back or levels off
	UnknownCause Cause = "unknown"
)

// A Row is the result of one cell: one environment under one choice of every setting.
type Row struct {
	ID            string `json:"id"` // unique in a Set, and safe as a file name or an HTML id
	Experiment    string `json:"experiment"`
	Env           string `json:"env"`
	Approximation bool   `json:"approximation"`
	Bootstrapping bool   `json:"bootstrapping"`
	OffPolicy     bool   `json:"off_policy"`
	Rule          string `json:"rule"` // the rule that ran, such as "TD(0)" or "SARSA"

	// Settings holds every setting that the cell uses, by its dotted name. A value is a bool,
	// a string or a float64.
	Settings map[string]any `json:"settings"`

	Verdict Verdict `json:"verdict"`
	Cause   Cause   `json:"cause"` // empty when bounded or skipped
	Notes   []Note  `json:"notes"`
	// Disagreement is the kind of the note that says why the verdict differs from the theory's, if it does.
	Disagreement string `json:"disagreement,omitempty"`

	Runs          int    `json:"runs"`
	DivergedRuns  int    `json:"diverged_runs"`
	CollapsedRuns int    `json:"collapsed_runs"` // the values ran away, and then ceased to depend on the state
	DivergedAt    Number `json:"diverged_at"`    // median step at which the diverged runs stopped
	Scale         Number `json:"scale"`          // the problem's own scale; the limit is 10⁶ times it

	// The tags of a Summary declare a Measure.
	WeightNorm     Summary `json:"weight_norm" title:"‖w‖" unit:"size"`
	ValueError     Summary `json:"value_error" title:"value error" unit:"size"`             // root mean square, weighted by visits
	ProjectedError Summary `json:"projected_error" title:"projected error" unit:"size"`     // root mean square projected Bellman error
	MaxValueError  Summary `json:"max_value_error" title:"largest value error" unit:"size"` // over all states, visited or not
	PeakError      Summary `json:"peak_error" title:"peak error" unit:"size"`               // the largest value error of each run
	// Coverage is the share of the state-action pairs that a dataset holds.
	Coverage   *Summary `json:"coverage,omitempty" title:"coverage" unit:"share" column:"true"`
	GrowthRate Number   `json:"growth_rate"` // of log median value error, per step

	*Control // nil in prediction

	Weights []Number `json:"weights"` // the first seed's final weights
	Theory  Theory   `json:"theory"`

	Record *Record `json:"record,omitempty"` // in stored results only
}

// UnmarshalJSON reads a stored row. A measure that the row lacks is None, not 0.
func (r *Row) UnmarshalJSON(text []byte) error {
	type plain Row // without this method
	*r = Row{}
	r.ClearMeasures()
	return json.Unmarshal(text, (*plain)(r))
}

// Control holds the measures that apply to action values alone.
type Control struct {
	Regret         Summary `json:"regret" title:"regret" unit:"size" column:"true"`                   // V* less the greedy policy's exact value, from the start
	Overestimation Summary `json:"overestimation" title:"overestimation" unit:"signed" column:"true"` // q less Q*, averaged over the pairs by visits
	// EpisodeReturn is each run's mean undiscounted return over the later half of its episodes, if there are any.
	EpisodeReturn *Summary `json:"episode_return,omitempty" title:"episode return" unit:"signed" column:"true"`
	// UntakenValue is the largest q of an action that a dataset never took, in the runs that have one.
	UntakenValue *Summary `json:"untaken_value,omitempty" title:"untaken q" unit:"signed" column:"true"`
	// SoftDivergedRuns counts the runs in which a value left the range that rewards and start allow.
	SoftDivergedRuns int `json:"soft_diverged_runs"`
}

// A Summary describes one measure over runs, each at its last step.
type Summary struct {
	Start  Number `json:"start"` // the median before training
	Mean   Number `json:"mean"`
	Median Number `json:"median"`
	Q05    Number `json:"q05"`
	Q95    Number `json:"q95"`
}

// NoSummary is the Summary of a measure that was not taken.
var NoSummary = Summary{None, None, None, None, None}
