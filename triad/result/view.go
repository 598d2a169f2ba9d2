package result

// A View is a figure or a table that an experiment asks for. It holds no numbers: a report draws it
// from the rows.
//
// A setting that varies and has no place in the View is the learner's or the problem's. The
// learner's are chosen for each line, and the problem's get a panel, or a row of the table, for each value.
type View struct {
	Table bool   `json:"table,omitempty"` // or else a figure
	Name  string `json:"name"`            // ends the name of its files
	Title string `json:"title,omitempty"`

	// Measures holds names of Measures, or of the quantities below.
	Measures []string `json:"measures"`
	Action   string   `json:"action,omitempty"`  // the one of StartActions to draw; all if empty
	Average  string   `json:"average,omitempty"` // Mean or Median
	BestBy   string   `json:"best_by,omitempty"` // the measure by which settings are chosen

	X      string           `json:"x,omitempty"`      // a numeric setting; empty for the steps of training
	Lines  []string         `json:"lines,omitempty"`  // settings; a table's rows
	Panels []string         `json:"panels,omitempty"` // settings; a table's columns
	Only   map[string][]any `json:"only,omitempty"`   // the values of settings to keep

	XAxis   Axis    `json:"x_axis,omitzero"`
	YAxis   Axis    `json:"y_axis,omitzero"`
	Width   float64 `json:"width,omitempty"` // of the whole figure, in points of 1/72 inch
	Height  float64 `json:"height,omitempty"`
	Columns int     `json:"columns,omitempty"` // of panels

	Source string `json:"source,omitempty"` // the View as a block of an experiment file
}

// An Axis says how to draw one side of a View's panels. What is unset follows from the numbers.
type Axis struct {
	Label string    `json:"label,omitempty"`
	Scale string    `json:"scale,omitempty"` // Log or Linear
	Range []float64 `json:"range,omitempty"` // its two ends
}

// The words of a View.
const (
	Log, Linear  = "log", "linear"
	Mean, Median = "mean", "median"
)

// What a View may show besides the Measures.
const (
	MeanError    = "mean_error"    // each run's value error, averaged over training
	Weights      = "weights"       // the first run's, a line each
	StartActions = "start_actions" // the share of each action in the start state
)

// KeptByRun reports whether a Record holds a measure for each run, and not only its Summary.
func KeptByRun(measure string) bool {
	m, _ := MeasureNamed(measure)
	return m.Column || measure == MeanError || measure == "value_error"
}

// ByRun returns a measure of each run, or nil if r does not hold it.
func (r *Record) ByRun(measure string) []Number {
	if r == nil {
		return nil
	}
	if measure != MeanError && measure != "value_error" {
		return r.Ends[measure]
	}
	var values []Number
	for _, run := range r.Runs {
		if measure == MeanError {
			values = append(values, run.MeanError)
		} else {
			values = append(values, run.FinalError)
		}
	}
	return values
}

// UnitOf returns the unit of anything that a View may show.
func UnitOf(measure string) Unit {
	m, _ := MeasureNamed(measure)
	switch measure {
	case MeanError:
		return Size
	case Weights:
		return Signed
	case StartActions:
		return Share
	}
	return m.Unit
}
