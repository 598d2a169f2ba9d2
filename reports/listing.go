package reports

import (
	"maps"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// listing gives every row of g a line.
func listing(g *study.Group) Table {
	lines := make([]study.Rows, len(g.Rows))
	for i := range g.Rows {
		lines[i] = g.Rows[i : i+1]
	}
	keys := keyColumns(lines, g.Factors)
	measures := measureColumns(g.Rows)
	if !g.OnlySwitches() && len(g.Rows.Causes()) > 1 {
		measures[0].cell = causeCell
	}
	if n := len(measures); len(keys) > 3 || g.Rows.Any(study.HasCollapse) {
		// The table may have to continue below, and the theory belongs before ‖w‖ and the error.
		measures = slices.Concat(measures[:n-3], measures[n-1:], measures[n-3:n-1])
	}
	columns := slices.Concat(keys, measures)
	if g.Rows.Any(study.HasPeak) {
		columns = append(columns, peakColumn)
	}
	columns = append(columns, optionalColumns(g.Rows)...)
	t := newTable("cells", g.Caption(), columns)
	t.keys, t.fold, t.legend = len(keys), len(keys)+len(measures), legend(g.Rows, g.Rows)
	if g.Rows.Any(study.HasCollapse) {
		t.fold-- // the value error goes with its peak
	}
	for _, row := range g.Rows {
		t.Rows = append(t.Rows, cellsOf(row, columns))
	}
	return t
}

// legend says how to read tables of rows, of which some are listed a line each.
func legend(rows, listed study.Rows) string {
	ran := listed.Where(study.Ran)
	parts := []string{"Errors and ‖w‖ are medians over seeds at the end of training, a run that blew up counting where it stopped."}
	if slices.ContainsFunc(rows, study.HasNegligible) {
		parts = append(parts, "≈0 is below 10⁻¹² of the problem's scale.")
	}
	parts = append(parts, collapseLegend(rows))
	if ran.Any(study.HasPeak) {
		parts = append(parts, "The peak error is the median of each run's largest value error.")
	}
	counts := map[int]bool{}
	for _, row := range ran {
		if !study.Expected(row) && row.Runs > 0 {
			counts[row.Runs] = true
		}
	}
	if len(counts) > 0 {
		var ends []string
		for _, n := range slices.Sorted(maps.Keys(counts)) {
			ends = append(ends, Share(0, n).text, Share(n, n).text)
		}
		parts = append(parts, "Shares of seeds have 95% Clopper–Pearson intervals; those not shown are "+notation.List(ends)+".")
	}
	if ran.Any(showsEigenvalue) {
		parts = append(parts, "Beside “unstable” is the least real part of an eigenvalue.")
	}
	if ran.Any(partlyRunsAway) {
		parts = append(parts, "A fraction beside “unstable” counts the seeds from whose initial weights, or on whose dataset, the mean update runs away, where not all.")
	}
	if hasControl(ran) {
		parts = append(parts, "Regret is what the greedy policy loses against V*, overestimation is q − Q* averaged by visits, "+
			"and soft divergence is a value outside the range that the rewards and the start allow.")
	}
	if ran.Any(func(row *result.Row) bool { return row.Control != nil && row.EpisodeReturn != nil }) {
		parts = append(parts, "The episode return is undiscounted, of the policy that acts, over the later half of a run's episodes.")
	}
	if ran.Any(func(row *result.Row) bool { return row.Coverage != nil }) {
		parts = append(parts, "Coverage is the share of state-action pairs in the dataset.")
	}
	if ran.Any(func(row *result.Row) bool { return row.Control != nil && row.UntakenValue != nil }) {
		parts = append(parts, "Untaken q is the largest value of an action that the dataset lacks.")
	}
	return notation.Sentences(parts...)
}

func collapseLegend(rows study.Rows) string {
	if !rows.Any(study.HasCollapse) {
		return ""
	}
	return "A run collapses if its values run away and then cease to depend on the state, as when a network's units all die."
}
