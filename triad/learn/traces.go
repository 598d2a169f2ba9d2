package learn

import "math"

// The methods of this file are TD(λ) with another factor on the trace than λρ, or another weight on x.
func init() {
	Register(Method{
		Name: "tree-backup", Summary: "traces that fade by the target policy's probability", Tasks: Prediction | Control,
		Source: "Sutton and Barto 2018, section 12.10", Uses: controlTricks, Title: titled("Tree Backup"),
		Update: stateTrace("rho", "lambda*pi"), variant: actionTrace("lambda*pi"),
	})

	Register(Method{
		Name: "retrace", Summary: "traces whose ratio is capped at 1", Tasks: Prediction | Control,
		Source: "Munos et al. 2016", Uses: controlTricks, Title: titled("Retrace"),
		Update: stateTrace("rho", "lambda*min(1, rho)"), variant: actionTrace("lambda*min(1, pi/b)"),
	})

	Register(Method{
		Name: "vtrace", Summary: "IMPALA's V-trace: the ratio is capped on the error as well as on the trace",
		Source: "Espeholt et al. 2018", Uses: predictionTricks, Title: titled("V-trace"),
		Own: []Setting{
			{Name: "rho_bar", Doc: "cap on the ratio that weights δ", Default: 1.0, Max: math.Inf(1)},
			{Name: "c_bar", Doc: "cap on the ratio in the trace", Default: 1.0, Max: math.Inf(1)},
		},
		Update: stateTrace("min(rho_bar, rho)", "lambda*min(c_bar, rho)"),
	})

	Register(Method{
		Name: "abtd", Summary: "traces whose λ depends on the action; lambda plays the part of ζ",
		Source: "Mahmood, Yu and Sutton 2017", Uses: predictionTricks, Title: titled("ABTD"),
		Own: []Setting{
			{Name: "xi_zero", Doc: "ξ at ζ = 1/2", Default: 1.0, Max: math.Inf(1)},
			{Name: "xi_max", Doc: "ξ at ζ = 1", Default: 2.0, Max: math.Inf(1)},
		},
		Update:  "xi = 2*lambda*xi_zero + max(0, 2*lambda - 1)*(xi_max - 2*xi_zero)\n" + stateTrace("rho", "pi*min(xi, 1/max(pi, b))"),
		variant: withoutTrace(td0),
	})

	// With an interest of 1 in every state. The mean is stable under any behavior, but the
	// follow-on trace F is a product of ratios and may have infinite variance.
	const emphatic = `F = 1 + carry
z = rho*(z + (lambda + (1 - lambda)*F)*x)
w += alpha*delta*z
z = gamma*lambda*z
`
	Register(Method{
		Name: "etd", Summary: "emphatic TD: reweights states as the target policy would go on to visit them",
		Source: "Sutton, Mahmood and White 2016", Uses: predictionTricks,
		Own:    []Setting{{Name: "beta", Doc: "decay of the follow-on trace; the discount if unset", Max: 1}},
		Title:  func(c Config) string { return withLambda("ETD", c) },
		Update: emphatic + "carry = gamma*rho*F",
		variant: func(c Config) (string, bool) {
			return emphatic + "carry = beta*sign(gamma)*rho*F", c.Own["beta"] != nil
		},
	})
}

// stateTrace weights the TD error, and keeps a share of the trace after the action.
func stateTrace(weight, keep string) string {
	return "z = z + x\nw += alpha*" + weight + "*delta*z\nz = gamma*" + keep + "*z"
}

// actionTrace is the form for control, which keeps that share before the action's own gradient is added.
func actionTrace(keep string) func(Config) (string, bool) {
	update := expectedError + "z = " + keep + "*z + x\nw += alpha*delta*z\nz = gamma*z"
	return func(c Config) (string, bool) { return update, c.Control }
}
