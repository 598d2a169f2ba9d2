package study

import (
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// settingsFinding reads rows that differ in some setting.
func settingsFinding(ran Rows, factors []Factor) string {
	noun := "setting"
	if slices.Contains(Names(factors), Env) {
		noun = "cell"
	}
	every := "All " + notation.Plural(len(ran), noun)
	switch len(ran) {
	case 1:
		return cellsFinding(ran)
	case 2:
		every = "Both " + noun + "s"
	}
	bad := ran.Where(Unbounded)
	if len(bad) == 0 {
		if ran.Any(PredictedUnbounded) {
			every = "In these runs " + strings.ToLower(every)
		}
		return every + " stay bounded" + accuracy(ran, factors) + "."
	}
	text := every + " " + verb(bad[0].Verdict, len(ran))
	if len(bad.With(bad[0].Verdict)) < len(ran) {
		text = "Of " + notation.Plural(len(ran), noun) + ", " + failures(bad, ran, factors)
	}
	if causes := bad.Causes(); len(causes) == 1 {
		text += ": " + reason(bad)
	} else {
		counts := make([]string, len(causes))
		for i, alike := range causes {
			counts[i] = fmt.Sprintf("%s in %s", alike[0].Cause, notation.Count(len(alike)))
		}
		text += "; the cause is " + notation.List(counts)
	}
	if n := len(bad.Where(isException)); n > 0 {
		text += fmt.Sprintf(". In %s the data is on-policy and the approximator nonlinear: the known exception to “any two are safe”", notation.Count(n))
	}
	return text + "."
}

// failures counts the rows of each verdict but bounded, and says which where that is brief.
func failures(bad, ran Rows, factors []Factor) string {
	var counts, described []string
	for _, verdict := range Failures {
		if rows := bad.With(verdict); len(rows) > 0 {
			count := notation.Count(len(rows)) + " " + verb(verdict, len(rows))
			counts = append(counts, count)
			if which := describe(rows, ran, factors); which != "" {
				described = append(described, count+" ("+which+")")
			}
		}
	}
	if len(described) == len(counts) {
		return notation.List(described)
	}
	if which := describe(ran.With(result.Bounded), ran, factors); which != "" {
		return notation.List(counts) + " (all but " + which + ")"
	}
	return notation.List(counts)
}

// effects says what each of several two-valued settings buys, if every combination of them ran.
// The combinations share their seeds, so the pooled counts get no interval.
func effects(ran Rows, factors []Factor) string {
	twoValued := !slices.ContainsFunc(factors, func(f Factor) bool { return len(f.Levels) != 2 || !f.tunable() })
	if len(factors) < 2 || !twoValued || len(ran) != 1<<len(factors) || !ran.Any(func(row *result.Row) bool { return Failed(row) > 0 }) {
		return ""
	}
	var parts []string
	for _, f := range factors {
		var sides []string
		for _, rows := range ran.Along(f).By(f.Name) {
			failed, runs := 0, 0
			for _, row := range rows {
				failed, runs = failed+Failed(row), runs+row.Runs
			}
			sides = append(sides, fmt.Sprintf("%d/%d with %s", failed, runs, f.phrase(Value(rows[0], f.Name))))
		}
		parts = append(parts, strings.Join(sides, " and "))
	}
	fail := "blow up"
	if ran.Any(HasCollapse) {
		fail += " or collapse"
	}
	return "Over the other settings, the runs that " + fail + " are " + strings.Join(parts, "; ") + "."
}

// farOff names the settings in which no run blew up, yet most diverged softly.
func farOff(ran Rows, factors []Factor) string {
	soft := ran.Where(func(row *result.Row) bool {
		return row.Control != nil && Failed(row) == 0 && 2*row.SoftDivergedRuns > row.Runs
	})
	if len(soft) == 0 {
		return ""
	}
	which := "In " + notation.Plural(len(soft), "setting")
	if described := describe(soft, ran, factors); described != "" {
		which = "With " + described + ","
	}
	return which + " no run blows up, but in most a value leaves the range that the rewards and the start allow."
}

// accuracy gives the spread of final errors, since bounded is not the same as accurate.
func accuracy(ran Rows, factors []Factor) string {
	best, worst := ran.Extremes()
	if best == nil {
		return ""
	}
	lo, hi := Error(best, best.ValueError.Median), Error(worst, worst.ValueError.Median)
	if lo == hi {
		return ", with a final value error of " + lo
	}
	return fmt.Sprintf("; the final value error runs from %s (%s) to %s (%s)", lo, Label(best, factors), hi, Label(worst, factors))
}

// Extremes returns the rows of least and greatest finite final value error, or nil for both.
func (rows Rows) Extremes() (best, worst *result.Row) {
	rows = rows.Where(func(row *result.Row) bool { return Ran(row) && row.ValueError.Median.Finite() })
	for _, row := range rows {
		if best == nil || row.ValueError.Median < best.ValueError.Median {
			best = row
		}
		if worst == nil || row.ValueError.Median > worst.ValueError.Median {
			worst = row
		}
	}
	return best, worst
}
