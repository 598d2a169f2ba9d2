package study

import (
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// reason explains the cause that the rows share. It gives a detail only if every row bears it out.
func reason(alike Rows) string {
	switch alike[0].Cause {
	case result.Structure:
		return structuralReason(alike)
	case result.StepSize:
		return "the step is too large" + stepLimit(alike) + ", and a smaller one would cure it"
	case result.Variance:
		if alike.All(Predicted) {
			return "at a small step the mean update settles, but rare huge updates do the harm"
		}
		return "rare huge updates do the harm"
	case result.Transient:
		switch {
		case alike.All(hasNote(result.TurnsBack)):
			return "theory says that the rise turns back"
		case alike.All(hasNote(result.LevelsOff)):
			return "theory says that the rise levels off"
		}
		return "theory says that the rise ends"
	}
	return "no cause is established"
}

func hasNote(kind result.NoteKind) func(*result.Row) bool {
	return func(row *result.Row) bool {
		_, has := row.Note(kind)
		return has
	}
}

func structuralReason(alike Rows) string {
	const delays = ", so a smaller step only delays it"
	switch {
	case !alike.All(func(row *result.Row) bool { return row.Theory.Verdict == result.Unstable }):
		return "no smaller step cures it"
	case alike.All(func(row *result.Row) bool { return !HasStep(row) && Exceeds(row.Theory.GrowthRate, 0) }):
		return "each fit magnifies the error, and there is no step size to lower"
	case !alike.All(HasStep):
		return "the mean update runs away"
	case alike.All(func(row *result.Row) bool { return hasNegativeMode(row) && row.Theory.Eigenvalues[0].Im == 0 }):
		return "the mean update has a negative eigenvalue" + delays
	case alike.All(hasNegativeMode):
		return "an eigenvalue of the mean update has a negative real part" + delays
	case alike.All(hasNote(result.SteadyDrift)):
		return "the mean update drifts and has no fixed point" + delays
	}
	return "the mean update itself runs away" + delays
}

// oneMatrix reports whether the spectrum of row holds for the whole run and at every step size.
// In control it changes with the greedy policy, and under a target network with α.
func oneMatrix(row *result.Row) bool {
	return len(row.Theory.Eigenvalues) > 0 && !IsControl(row) && !HasTarget(row)
}

func hasNegativeMode(row *result.Row) bool {
	return oneMatrix(row) && Exceeds(0, row.Theory.MinEigenvalue)
}

// stepLimit gives the limit on α that a single row has passed.
func stepLimit(alike Rows) string {
	row := alike[0]
	passed := func(limit result.Number) bool { return 0 < limit && float64(limit) < Number(row, "alpha") }
	switch t := row.Theory; {
	case len(alike) > 1 || !oneMatrix(row):
		return ""
	case !Expected(row) && passed(t.MaxAlphaMeanSquare):
		return " (independent samples are stable in mean square up to α = " + notation.Number(float64(t.MaxAlphaMeanSquare)) + ")"
	case passed(t.MaxAlpha):
		return " (stable in the mean up to α = " + notation.Number(float64(t.MaxAlpha)) + ")"
	}
	return ""
}

// isException reports whether the mean flow of row runs away on-policy through a nonlinear
// approximator, as in Tsitsiklis and Van Roy (1997).
func isException(row *result.Row) bool {
	nonlinear := row.Approximation && Approximator(row) != "linear"
	return nonlinear && row.Bootstrapping && !row.OffPolicy && row.Cause == result.Structure && row.Theory.Verdict == result.Unstable
}

// PlainFinding is Finding for a beginner. Off-policy one-step TD has a negative mode only if some
// state counts for more in the targets than its share of the updates, so that reason needs no other check.
func (g *Group) PlainFinding() string {
	bad := g.Rows.Where(Unbounded)
	if len(bad) != 1 || !g.Rows.All(Ran) || !g.OnlySwitches() || len(g.Rows) < 8 {
		return g.Finding()
	}
	row := bad[0]
	if CellIndex(row) != FullTriad || row.Cause != result.Structure || !hasNegativeMode(row) || !OneStepTD(row) {
		return g.Finding()
	}
	return "Only the full triad " + verb(row.Verdict, 1) + seedCounts(bad) + ". Each value chases the next state's value, " +
		"and through the shared weights pushes it on. The off-policy data correct that value too seldom, so a smaller step only delays the growth."
}
