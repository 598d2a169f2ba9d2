package claims

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// evidence is what a check reads, and the comparisons that it has made.
type evidence struct {
	rows   []result.Row
	mdp    *envs.MDP // with best, for an exact claim
	best   *envs.Solution
	checks []Check
}

// row returns the one row whose setting has that value. If there is none, the claim fails.
func (e *evidence) row(name string, value any) result.Row {
	var found []result.Row
	for _, r := range e.rows {
		if r.Settings[name] == value || name == "env" && r.Env == value {
			found = append(found, r)
		}
	}
	return e.single(found, fmt.Sprintf("rows with %s = %v", name, value))
}

// only returns the row of an experiment with one cell.
func (e *evidence) only() result.Row { return e.single(e.rows, "rows") }

func (e *evidence) single(rows []result.Row, what string) result.Row {
	if len(rows) != 1 {
		e.record(what, "1", strconv.Itoa(len(rows)), false)
		return result.Row{}
	}
	if rows[0].Verdict == result.Skipped {
		e.record(rows[0].Rule, "runs", "skipped: "+rows[0].Notes[0].Text, false)
	}
	return rows[0]
}

func (e *evidence) record(what, expected, measured string, holds bool) {
	e.checks = append(e.checks, Check{what, expected, measured, holds})
}

func (e *evidence) is(what, got, want string) { e.record(what, want, got, got == want) }

// equals compares a deterministic number with one written to so many decimals, all of which must match.
func (e *evidence) equals(what string, got result.Number, want string) {
	_, decimals, _ := strings.Cut(want, ".")
	e.is(what, strconv.FormatFloat(float64(got), 'f', len(decimals), 64), want)
}

// near compares a sampled number.
func (e *evidence) near(what string, got result.Number, want, margin float64) {
	e.record(what, fmt.Sprintf("%g ± %g", want, margin), show(got), math.Abs(float64(got)-want) <= margin)
}

func (e *evidence) below(what string, got, limit result.Number) {
	e.record(what, "below "+show(limit), show(got), got < limit)
}

func (e *evidence) above(what string, got, limit result.Number) {
	e.record(what, "above "+show(limit), show(got), got > limit)
}

// A fate is a measured verdict beside the predicted one.
type fate string

const (
	stable     = fate(result.Bounded) + ", " + fate(result.Stable)
	unstable   = fate(result.Diverges) + ", " + fate(result.Unstable)
	overshoots = fate(result.Diverges) + ", " + fate(result.StepTooLarge)
)

func fateOf(r result.Row) fate { return fate(r.Verdict) + ", " + fate(r.Theory.Verdict) }

func (e *evidence) meets(what string, r result.Row, want fate) {
	e.is(what, string(fateOf(r)), string(want))
}

// all checks that there are so many rows, and that all have one fate.
func (e *evidence) all(what string, rows []result.Row, count int, want fate) {
	matching := 0
	for _, r := range rows {
		if fateOf(r) == want {
			matching++
		}
	}
	e.is(what, fmt.Sprintf("%d of %d %s", matching, len(rows), want), fmt.Sprintf("%d of %[1]d %s", count, want))
}

func show(x result.Number) string { return notation.Digits(float64(x), 5) }

// at returns an entry, or NaN, which fails every comparison, if there is none.
func at(values []result.Number, i int) result.Number {
	if i < 0 || i >= len(values) {
		return result.None
	}
	return values[i]
}

func curve(r result.Row) result.Curve {
	if r.Record == nil {
		return result.Curve{}
	}
	return r.Record.Curve
}

// errorAt returns the median value error at one of the curve's steps.
func errorAt(r result.Row, step int) result.Number {
	return at(curve(r).ValueError.Median, slices.Index(curve(r).Steps, step))
}

// weightAt returns one of the first run's weights at one of the curve's steps.
func weightAt(r result.Row, weight, step int) result.Number {
	if weight >= len(curve(r).Weights) {
		return result.None
	}
	return at(curve(r).Weights[weight], slices.Index(curve(r).Steps, step))
}

// worst returns the largest of a measure over the rows.
func worst(rows []result.Row, measure func(result.Row) result.Number) result.Number {
	if len(rows) == 0 {
		return result.None
	}
	largest := measure(rows[0])
	for _, r := range rows {
		largest = max(largest, measure(r))
	}
	return largest
}
