package study

import (
	"cmp"
	"fmt"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// GroupNames tells groups apart: by environment, and by experiment too when an environment recurs.
func GroupNames(groups []*Group) []string {
	used := map[string]bool{}
	names := make([]string, len(groups))
	for i, g := range groups {
		names[i] = g.Env
		if used[g.Env] {
			names[i] += " (" + g.Experiment + ")"
		}
		used[g.Env] = true
	}
	return names
}

// Overview says what the switches did across several groups.
func Overview(groups []*Group) string {
	type outcome struct {
		verdict result.Verdict // the gravest
		fewer   bool           // a cell that is not the full triad failed
		partial bool           // not all eight cells ran
	}
	names := map[outcome][]string{}
	for i, name := range GroupNames(groups) {
		ran := groups[i].Rows.Where(Ran)
		switch {
		case len(ran) == 0:
		case ran.Any(func(row *result.Row) bool { return Unbounded(row) && CellIndex(row) != FullTriad }):
			names[outcome{fewer: true}] = append(names[outcome{fewer: true}], name)
		default:
			o := outcome{verdict: ran.Gravest()[0].Verdict, partial: ran.Any(Unbounded) && len(ran.ByCell()) < 8}
			names[o] = append(names[o], name)
		}
	}
	var sentences []string
	say := func(o outcome, opening string) {
		if names[o] != nil {
			sentences = append(sentences, opening+" on "+notation.List(names[o])+".")
		}
	}
	for _, verdict := range Failures {
		say(outcome{verdict: verdict}, "Only the full triad "+verb(verdict, 1))
		say(outcome{verdict: verdict, partial: true}, "Of the cells that ran, only the full triad "+verb(verdict, 1))
	}
	say(outcome{verdict: result.Bounded}, "Every cell that ran stays bounded")
	say(outcome{fewer: true}, "A cell with fewer than three ingredients fails to stay bounded")
	return cmp.Or(strings.Join(sentences, " "), "No cell could run.")
}

// MethodsFinding says which variants held on every environment, and where bounded was not accurate.
func (e *Experiment) MethodsFinding() string {
	var safe, worse, doubted []string
	variants := e.Variants()
	for _, rows := range variants {
		label := ListLabel(rows[0], e.Factors)
		bounded := rows.With(result.Bounded)
		if len(bounded) == len(e.Groups) {
			safe = append(safe, label)
		}
		for _, row := range bounded {
			if e := row.ValueError; Exceeds(e.Median/1.05, e.Start) && !Negligible(row, e.Median) {
				worse = append(worse, label+" on "+row.Env)
			}
			if PredictedUnbounded(row) {
				doubted = append(doubted, label+" on "+row.Env)
			}
		}
	}
	text := fmt.Sprintf("Bounded on all %d environments: %s.", len(e.Groups), notation.List(safe))
	switch len(safe) {
	case 0:
		text = fmt.Sprintf("No method ran and stayed bounded on all %d environments.", len(e.Groups))
	case len(variants):
		text = fmt.Sprintf("Every method is bounded on all %d environments.", len(e.Groups))
	}
	if len(doubted) > 0 {
		text += " Theory predicts growth, which these runs do not show, for " + notation.List(doubted) + "."
	}
	if len(worse) > 0 {
		text += " Bounded is not the same as accurate: the error ends above where it began for " + notation.List(worse) + "."
	}
	return text
}

// Agreement counts the rows on which the runs and the theory agree. It is "" if there is no theory.
func (rows Rows) Agreement() string {
	compared := rows.Where(func(row *result.Row) bool { return Ran(row) && (Predicted(row) || Disagrees(row)) })
	differ := len(compared.Where(Disagrees))
	cells := notation.Plural(len(compared), "cell")
	if len(compared) < len(rows.Where(Ran)) {
		cells += " with a prediction"
	}
	subject := "Runs and theory"
	if experiments := len(rows.By("experiment")); experiments > 1 {
		subject = "Over " + notation.Plural(experiments, "experiment") + ", runs and theory"
	}
	switch {
	case len(compared) == 0:
		return ""
	case differ > 0:
		return fmt.Sprintf("%s disagree in %s of %s.", subject, notation.Count(differ), cells)
	case len(compared) == 1:
		return subject + " agree in the " + cells + "."
	}
	return subject + " agree in all " + cells + "."
}
