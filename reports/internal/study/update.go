package study

import (
	"math/cmplx"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// Equation adds to a method's equations what the settings of row change in them.
func Equation(row *result.Row, equation string) string {
	lines := []string{equation}
	add := func(applies bool, line string) {
		if applies {
			lines = append(lines, line)
		}
	}
	text := func(name string) string { return notation.Setting(Number(row, name), 6) }
	periodic, averaged, double := Number(row, "target_period") > 0, Number(row, "polyak") > 0, Value(row, "double") == true
	add(Number(row, "n") > 1, "r stands for "+text("n")+" discounted rewards, and γ and s′ for the discount and the state after them")
	inverse := Value(row, "double") == "inverse"
	add(inverse, "the target weights u pick the action in s′, and w values it")
	add((periodic || averaged) && !inverse, "the value of s′ comes from the target weights u")
	add(periodic, "u ← w, every "+text("target_period")+" steps")
	add(averaged, "u ← u + "+text("polyak")+" (w − u)")
	add(double && !periodic && !averaged, "the value of s′ comes from second weights u; a coin toss swaps w and u at each step")
	add(double && row.OffPolicy, "w picks the action in s′, and u values it")
	add(Number(row, "replay") > 0, "a step is the mean over "+text("batch")+" transitions drawn from the last "+text("replay"))
	add(Number(row, "priority") > 0, "they are drawn in proportion to |δ| to the power "+text("priority"))
	add(Number(row, "priority_correction") > 0, "and weighted by (their number × the chance of a draw) to the power −"+text("priority_correction"))
	add(Number(row, "warmup") > 0, "the first "+text("warmup")+" steps only fill that memory")
	add(Number(row, "clip") > 0, "a step is shortened to at most "+text("clip")+" α")
	add(Value(row, "optimizer") == "adam", "Adam rescales each step")
	add(Number(row, "ridge") > 0, "each step also takes off "+text("ridge")+" α w")
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// MeanStep returns the s in the mean update w ← w + s (g − M w) whose spectrum row holds: α for one
// step, K α for the K steps between two copies to a target network, and 1 for a fit.
func MeanStep(row *result.Row) float64 {
	if !HasStep(row) {
		return 1
	}
	return Number(row, "alpha") * max(Number(row, "target_period"), 1)
}

// Grows reports whether the mean update of row magnifies the error along an eigenvector with the
// eigenvalue m: whether |1 − s m| > 1. Expanded, that keeps its precision for a small s.
func Grows(row *result.Row, m complex128) bool {
	size := cmplx.Abs(m)
	return MeanStep(row)*size*size > 2*real(m)*(1+1e-12)
}

// SemiGradient reports whether the first update of row is w ← w + α ρ δ ∇v(s) and nothing more.
func SemiGradient(row *result.Row) bool {
	plain := slices.Contains([]any{nil, "td", "q-learning", "sarsa"}, Value(row, Method)) // nil is Monte Carlo
	return plain && Number(row, "n") <= 1 && Number(row, "replay")+Number(row, "ridge")+Number(row, "clip") == 0 &&
		Value(row, "optimizer") != "adam" && Value(row, "double") != true
}

// OneStepTD reports whether every update of row is that, with δ from the present estimates.
func OneStepTD(row *result.Row) bool {
	return SemiGradient(row) && row.Bootstrapping && Number(row, "lambda") == 0 && !HasTarget(row)
}
