package result

// A Prediction is the theory's verdict.
type Prediction string

// The predictions.
const (
	Stable       Prediction = "stable"
	StepTooLarge Prediction = "step-size" // stable, but not at this α
	Unstable     Prediction = "unstable"  // at every α
	Unknown      Prediction = "unknown"
)

// Theory is what the exact mean update y ← y + α (g − M y) predicts for a cell.
type Theory struct {
	Verdict Prediction `json:"verdict"`
	// Reason says why the verdict is unknown, or what a known one is conditional on.
	Reason string `json:"reason,omitempty"`
	// Derived is set when M came from feeding the rule every transition, not from its equations.
	Derived bool `json:"derived,omitempty"`

	MinEigenvalue      Number       `json:"min_eigenvalue"` // least real part among the non-zero ones
	Eigenvalues        []Eigenvalue `json:"eigenvalues"`    // of M, by rising real part
	MaxAlpha           Number       `json:"max_alpha"`      // largest α whose mean is stable
	MaxAlphaMeanSquare Number       `json:"max_alpha_mean_square"`
	GrowthRate         Number       `json:"growth_rate"` // of log error, per step
	FixedPoint         []Number     `json:"fixed_point"`
	FixedPointError    Number       `json:"fixed_point_error"` // value error there

	// Control and networks have no one M, so their mean flow is followed from the runs' initial weights.
	FlowRuns    int    `json:"flow_runs"`             // from how many runs' initial weights
	RunawayRuns int    `json:"runaway_runs"`          // from how many of those it runs away
	RunawayTime Number `json:"runaway_time,omitzero"` // when it does: the median of α × steps
}

// An Eigenvalue is a complex number.
type Eigenvalue struct {
	Re Number `json:"re"`
	Im Number `json:"im"`
}

// NoTheory returns the Theory of a cell for which nothing can be predicted.
func NoTheory(reason string) Theory {
	return Theory{
		Verdict: Unknown, Reason: reason,
		MinEigenvalue: None, MaxAlpha: None, MaxAlphaMeanSquare: None, GrowthRate: None, FixedPointError: None,
	}
}
