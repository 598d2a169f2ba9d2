package study

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/triadlab.git/triad/result"
)

// The names by which Value finds what is special to a row.
const (
	Env           = "env"
	Approximation = "approximation"
	Bootstrapping = "bootstrapping"
	OffPolicy     = "off_policy"
	Method        = "method"
	Rule          = "rule"
)

// Rows is a selection of results.
type Rows []*result.Row

// Value returns a switch, a setting or a name of row: a bool, a string, a float64, or nil if the
// row does not use it.
func Value(row *result.Row, name string) any {
	switch name {
	case "experiment":
		return row.Experiment
	case Env:
		return row.Env
	case Approximation:
		return row.Approximation
	case Bootstrapping:
		return row.Bootstrapping
	case OffPolicy:
		return row.OffPolicy
	case Rule:
		return row.Rule
	}
	switch value := row.Settings[name]; value.(type) {
	case nil, bool, string, float64:
		return value
	default:
		return fmt.Sprint(value)
	}
}

// Number returns a numeric setting of row, or 0 if it does not use it.
func Number(row *result.Row, name string) float64 {
	x, _ := row.Settings[name].(float64)
	return x
}

// By partitions rows by their values of the names, in order of first appearance.
func (rows Rows) By(names ...string) []Rows {
	var key []byte
	return partition(rows, func(row *result.Row) string {
		key = key[:0]
		for _, name := range names {
			switch value := Value(row, name).(type) {
			case bool:
				key = strconv.AppendBool(key, value)
			case string:
				key = strconv.AppendQuote(key, value)
			case float64:
				key = strconv.AppendFloat(key, value, 'x', -1, 64)
			}
			key = append(key, ',')
		}
		return string(key)
	})
}

// ByCell partitions rows by their three switches.
func (rows Rows) ByCell() []Rows { return partition(rows, CellIndex) }

// CellIndex numbers the eight cells in binary: approximation 4, bootstrapping 2, off-policy 1.
func CellIndex(row *result.Row) int {
	index := 0
	for _, on := range []bool{row.Approximation, row.Bootstrapping, row.OffPolicy} {
		index *= 2
		if on {
			index++
		}
	}
	return index
}

// FullTriad is the CellIndex of the cell with all three ingredients.
const FullTriad = 7

func partition[K comparable](rows Rows, key func(*result.Row) K) []Rows {
	var parts []Rows
	index := map[K]int{}
	for _, row := range rows {
		k := key(row)
		i, seen := index[k]
		if !seen {
			i, index[k] = len(parts), len(parts)
			parts = append(parts, nil)
		}
		parts[i] = append(parts[i], row)
	}
	return parts
}

// Where returns the rows that pass the test.
func (rows Rows) Where(test func(*result.Row) bool) Rows {
	var kept Rows
	for _, row := range rows {
		if test(row) {
			kept = append(kept, row)
		}
	}
	return kept
}

// All reports whether every row passes the test.
func (rows Rows) All(test func(*result.Row) bool) bool { return len(rows.Where(test)) == len(rows) }

// Any reports whether some row passes the test.
func (rows Rows) Any(test func(*result.Row) bool) bool { return slices.ContainsFunc(rows, test) }

// Failures lists the verdicts that are not bounded, the gravest first.
var Failures = []result.Verdict{result.Diverges, result.Collapses, result.Growing}

// With returns the rows that have the verdict.
func (rows Rows) With(verdict result.Verdict) Rows {
	return rows.Where(func(row *result.Row) bool { return row.Verdict == verdict })
}

// Gravest returns the rows that have the gravest verdict among them.
func (rows Rows) Gravest() Rows {
	for _, verdict := range append(Failures, result.Bounded) {
		if found := rows.With(verdict); len(found) > 0 {
			return found
		}
	}
	return rows
}

// Causes partitions the rows that are not bounded by their cause, the most common first.
func (rows Rows) Causes() []Rows {
	causes := partition(rows.Where(Unbounded), func(row *result.Row) result.Cause { return row.Cause })
	slices.SortStableFunc(causes, func(a, b Rows) int { return len(b) - len(a) })
	return causes
}

// Common returns the value shared by every row that uses name, or nil if there is none.
func (rows Rows) Common(name string) any {
	var common any
	for _, row := range rows {
		switch value := Value(row, name); {
		case common == nil:
			common = value
		case value != nil && value != common:
			return nil
		}
	}
	return common
}

// Varies reports whether the rows that use name differ in it.
func (rows Rows) Varies(name string) bool {
	return rows.Common(name) == nil && slices.ContainsFunc(rows, func(row *result.Row) bool { return Value(row, name) != nil })
}

// HasRuns reports whether every row that ran holds the outcome of each seed.
func (rows Rows) HasRuns() bool {
	return !slices.ContainsFunc(rows, func(row *result.Row) bool {
		return Ran(row) && (row.Record == nil || len(row.Record.Runs) == 0)
	})
}

// Ran reports whether row was trained.
func Ran(row *result.Row) bool { return row.Verdict != result.Skipped }

// Unbounded reports whether row diverges, collapses or is growing.
func Unbounded(row *result.Row) bool { return slices.Contains(Failures, row.Verdict) }

// Failed counts the runs of row that blew up or collapsed.
func Failed(row *result.Row) int { return row.DivergedRuns + row.CollapsedRuns }

// IsControl reports whether row learned action values.
func IsControl(row *result.Row) bool { return Value(row, "task") == "control" }

// HasStep reports whether the method of row has a step size.
func HasStep(row *result.Row) bool { return Value(row, "alpha") != nil }

// PredictedUnbounded reports whether theory expects row not to stay bounded.
func PredictedUnbounded(row *result.Row) bool {
	return row.Theory.Verdict == result.Unstable || row.Theory.Verdict == result.StepTooLarge
}

// Predicted reports whether theory has a verdict on row.
func Predicted(row *result.Row) bool {
	return row.Theory.Verdict == result.Stable || PredictedUnbounded(row)
}

// Disagrees reports whether the runs and the theory differ on row.
func Disagrees(row *result.Row) bool {
	return row.Disagreement != "" || Ran(row) && Predicted(row) && Unbounded(row) != PredictedUnbounded(row)
}

// Expected reports whether row followed the mean update, and so is no random sample.
func Expected(row *result.Row) bool { return Value(row, "updates") == "expected" }

// HasTarget reports whether row bootstraps from a target network.
func HasTarget(row *result.Row) bool {
	return Number(row, "target_period") > 0 || Number(row, "polyak") > 0
}
