package study

import (
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// Finding says in plain words what the rows of g show. It reads the measured verdicts, and turns
// to the theory only for their reasons.
func (g *Group) Finding() string {
	ran := g.Rows.Where(Ran)
	var text string
	switch {
	case len(ran) == 0:
		return "No cell could run."
	case g.OnlySwitches():
		text = cellsFinding(ran)
	default:
		text = notation.Sentences(settingsFinding(ran, g.Factors), effects(ran, g.Factors), farOff(ran, g.Factors))
	}
	if skipped := len(g.Rows) - len(ran); skipped > 0 {
		text += " " + notation.Plural(skipped, "cell") + " could not run."
	}
	return text
}

// RowFinding says what one row did, and why.
func RowFinding(row *result.Row) string { return (&Group{Rows: Rows{row}}).Finding() }

// cellsFinding reads rows that differ in their switches alone.
func cellsFinding(ran Rows) string {
	bad := ran.Where(Unbounded)
	if len(bad) == 0 {
		return boundedFinding(ran)
	}
	// The full triad comes first: it is what a reader looks for.
	slices.SortStableFunc(bad, func(a, b *result.Row) int { return CellIndex(b) - CellIndex(a) })
	if len(bad) == 1 && len(ran) > 1 {
		opening := "Only "
		if len(ran) < 8 {
			opening = fmt.Sprintf("Of the %d cells that ran, only ", len(ran))
		}
		return opening + clause(bad) + "."
	}
	var sentences []string
	for _, alike := range partition(bad, func(row *result.Row) [3]any { return [3]any{row.Verdict, row.Cause, isException(row)} }) {
		sentences = append(sentences, capital(clause(alike))+".")
	}
	switch rest := len(ran) - len(bad); {
	case rest == 1:
		sentences = append(sentences, "The other cell stays bounded.")
	case rest > 1:
		sentences = append(sentences, fmt.Sprintf("The other %d cells stay bounded.", rest))
	}
	return strings.Join(sentences, " ")
}

func boundedFinding(ran Rows) string {
	text := fmt.Sprintf("All %d cells that ran stay bounded", len(ran))
	switch len(ran) {
	case 1:
		text = capital(cellPhrase(ran[0])) + " stays bounded"
	case 2:
		text = "Both cells that ran stay bounded"
	case 8:
		text = "All eight cells stay bounded"
	}
	if doubted := ran.Where(PredictedUnbounded); len(doubted) > 0 {
		return text + " in these runs, though theory predicts growth for " + cellPhrases(doubted) + "."
	}
	triad := ran.Where(func(row *result.Row) bool { return CellIndex(row) == FullTriad })
	switch {
	case len(ran) == 1:
		row := ran[0]
		return text + "; its value error goes from " + Error(row, row.ValueError.Start) + " to " + Error(row, row.ValueError.Median) + "."
	case len(triad) == 0:
		return text + "; the full triad is not among them."
	case triad.All(Predicted):
		return text + ", the full triad included: its ingredients allow divergence but do not force it."
	}
	return text + " in these runs, the full triad included."
}

// clause says what rows of one verdict and one cause did, and why.
func clause(alike Rows) string {
	text := cellPhrases(alike) + " " + verb(alike[0].Verdict, len(alike)) + seedCounts(alike)
	if isException(alike[0]) {
		return text + ": a nonlinear approximator needs no off-policy data, the known exception to “any two are safe”"
	}
	return text + ": " + reason(alike)
}

// seedCounts accounts for the seeds of rows, unless all of them did what the verdict says.
func seedCounts(alike Rows) string {
	first, failed := alike[0], make([]string, len(alike))
	for i, row := range alike {
		failed[i] = notation.Count(Failed(row))
	}
	seeds := notation.Plural(first.Runs, "seed")
	mixed := alike.Any(func(row *result.Row) bool { return row.DivergedRuns > 0 && row.CollapsedRuns > 0 })
	switch {
	case mixed && len(alike) == 1:
		return fmt.Sprintf(" (of %s, blow-up in %d, collapse in %d, neither in %d)", seeds, first.DivergedRuns, first.CollapsedRuns, first.Runs-Failed(first))
	case mixed:
		return " (blow-up or collapse in " + notation.List(failed) + " of " + seeds + ")"
	case alike.All(func(row *result.Row) bool { return Failed(row) == 0 || Failed(row) == row.Runs }):
		return ""
	}
	return ", in " + notation.List(failed) + " of " + seeds
}

func verb(verdict result.Verdict, subjects int) string {
	ending := ""
	if subjects == 1 {
		ending = "s"
	}
	switch verdict {
	case result.Growing:
		return "keep" + ending + " growing"
	case result.Collapses:
		return "collapse" + ending
	}
	return "diverge" + ending
}

// cellPhrase names one of the eight cells within a sentence.
func cellPhrase(row *result.Row) string {
	if CellIndex(row) == FullTriad {
		return "the full triad"
	}
	approximator := "the " + Approximator(row) + " approximator"
	switch Approximator(row) {
	case "table":
		approximator = "a table"
	case "linear":
		approximator = "linear features"
	case "mlp":
		approximator = "a network"
	}
	data := Factor{Name: OffPolicy}.phrase(row.OffPolicy) + " "
	return data + strings.TrimPrefix(row.Rule, data) + " with " + approximator
}

func cellPhrases(rows Rows) string {
	if len(rows) == 8 {
		return "all eight cells"
	}
	names := make([]string, len(rows))
	for i, row := range rows {
		names[i] = cellPhrase(row)
	}
	return notation.List(names)
}

// capital opens a sentence that starts with an ASCII word.
func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }
