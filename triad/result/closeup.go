package result

// A Closeup follows one run that shows its cell's verdict: the first that diverged, or else the first
// that collapsed, or else the first of all. Where the run fails, the steps may end soon after.
type Closeup struct {
	Seed  int64 `json:"seed"`
	Steps []int `json:"steps"` // in the unit of the Curve's
	// Weights holds its first 16 weights, a series each, unless the Curve holds the same.
	Weights [][]Number `json:"weights,omitempty"`

	*Network // nil for a table or linear features
}

// Network tells what went on inside a network, at each step of a Closeup.
type Network struct {
	// Point names the state, or state and action, whose target pulls it furthest from the truth
	// in a run that fails, and otherwise the one that adds most to the value error.
	Point    string   `json:"point"`
	Truth    Number   `json:"truth"` // its exact value
	Estimate []Number `json:"estimate"`
	Target   []Number `json:"bootstrapped_target,omitempty"` // the mean of r + γ v(s′) there, as the rule values s′

	Largest []Number `json:"largest_value"` // max |v| over all points
	Bound   Number   `json:"value_bound"`   // the largest that the rewards allow

	// These are None at the steps where they were not worth their cost.
	LiveUnits       []Number `json:"live_units,omitempty"`       // as a share of the hidden units
	LeastEigenvalue []Number `json:"least_eigenvalue,omitempty"` // real part, of the local mean update

	KernelPoints []string `json:"kernel_points"` // the most visited points
	Kernels      []Kernel `json:"kernels"`       // at the start, and later
}

// A Kernel is the tangent kernel K = J Jᵀ at one step: an update of point j moves point i in
// proportion to Entries[i][j] = ∇v(i)·∇v(j).
type Kernel struct {
	Step    int        `json:"step"`
	Entries [][]Number `json:"entries"`
}
