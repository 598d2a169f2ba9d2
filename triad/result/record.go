package result

// A Record is the part of a Row that figures and papers need, and printed tables leave out.
type Record struct {
	Index       int    `json:"index"`       // the row's place among all the cells of its Set's plan
	Environment string `json:"environment"` // the Key of its Environment
	Equation    string `json:"equation"`    // the update rule in plain text, an equation a line
	Runs        []Run  `json:"runs"`
	// Ends holds, by run, each measure that has a column of its own.
	Ends  map[string][]Number `json:"ends,omitempty"`
	Curve Curve               `json:"curve"`
	// Closeup is nil unless the cell has a network, or some run diverged and the first did not.
	Closeup *Closeup `json:"closeup,omitempty"`

	// Estimates are those of the first seed at its end, if the environment can be drawn.
	Estimates *Estimates `json:"estimates,omitempty"`
	// Matrix and Vector are M, by rows, and g, in prediction by steps on exactly two learned numbers.
	Matrix [][]Number `json:"matrix,omitempty"`
	Vector []Number   `json:"vector,omitempty"`
}

// Estimates holds a value for each state. In control it is that of the greedy action.
type Estimates struct {
	Values  []Number `json:"values"`
	Actions []string `json:"actions,omitempty"`
}

// A Run is the outcome of one seed.
type Run struct {
	Seed       int64  `json:"seed"`
	DivergedAt int    `json:"diverged_at"` // the step at which it stopped; 0 if it did not
	Collapsed  bool   `json:"collapsed,omitempty"`
	FinalError Number `json:"final_error"`
	MeanError  Number `json:"mean_error"` // the value error averaged over training
	// Steps and Episodes are those that it finished, under the setting episodes.
	Steps    int `json:"steps,omitempty"`
	Episodes int `json:"episodes,omitempty"`
}

// A Curve follows a cell through training. A stopped run counts where it stopped.
// Large sweeps keep few steps, and leave out the series marked omitempty.
type Curve struct {
	Runs       int   `json:"runs"`                  // how many of the first seeds it covers
	Steps      []int `json:"steps"`                 // rising from 0, closer together early on
	InEpisodes bool  `json:"in_episodes,omitempty"` // Steps counts episodes
	ValueError Band  `json:"value_error"`

	Overestimation *Band      `json:"overestimation,omitempty"`  // in control
	ProjectedError []Number   `json:"projected_error,omitempty"` // of the first seed
	Weights        [][]Number `json:"weights,omitempty"`         // the first seed's first 16 weights, a series each
	// Predicted is the value error of the mean update, from the first seed's weights, where theory has it.
	Predicted []Number `json:"predicted_error,omitempty"`
	// Others holds the curve of any other measure, by its name.
	Others map[string]Band `json:"others,omitempty"`
	// StartActions is for control under the setting episodes.
	StartActions []ActionShare `json:"start_actions,omitempty"`
}

// An ActionShare tells how often an action was taken in the likeliest start state: over all runs,
// and the episodes since the step before.
type ActionShare struct {
	Action string   `json:"action"`
	Share  []Number `json:"share"`
}

// StopOf returns when a run diverged, in the unit of Steps, or 0 if it did not.
func (c *Curve) StopOf(r Run) int {
	if c.InEpisodes && r.DivergedAt > 0 {
		return r.Episodes + 1
	}
	return r.DivergedAt
}

// Of returns the curve of a measure. Its Median is empty if there is none.
func (c *Curve) Of(measure string) Band {
	switch {
	case measure == "value_error":
		return c.ValueError
	case measure == "projected_error":
		return Band{Median: c.ProjectedError}
	case measure == "overestimation" && c.Overestimation != nil:
		return *c.Overestimation
	}
	return c.Others[measure]
}

// Set stores the curve of a measure.
func (c *Curve) Set(measure string, b Band) {
	switch measure {
	case "value_error":
		c.ValueError = b
	case "projected_error":
		c.ProjectedError = b.Median
	case "overestimation":
		c.Overestimation = &b
	default:
		if c.Others == nil {
			c.Others = map[string]Band{}
		}
		c.Others[measure] = b
	}
}

// A Band holds quantiles over runs, at each step of a Curve. That of a single run may have only its Median.
type Band struct {
	Q05    []Number `json:"q05"`
	Median []Number `json:"median"`
	Q95    []Number `json:"q95"`
	// Some measures also have their mean, over so many of the first runs.
	Mean []Number `json:"mean,omitempty"`
	Runs int      `json:"runs,omitempty"`
}
