package study

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// A Pivot is rows arranged for a View. Every setting that varies has one place in it: along the
// axis, in the lines, in the panels, or among those that are tuned.
type Pivot struct {
	View result.View
	Tuning
	Rows          Rows
	Stated        []string // as their Experiment has them
	X             Factor   // has no name where the axis is the steps of training
	Lines, Panels []Factor // of a table, its rows and its columns
	Group         *Group   // the one environment that it is about, if it is about one
	BySeed        bool     // the results hold each seed's value of the measure
	Asked         bool     // the experiment file asks for it
}

// Pivots returns the figures and tables that e asks for, then those that compare its methods.
func (e *Experiment) Pivots() []*Pivot {
	var pivots []*Pivot
	add := func(v result.View, asked bool) {
		if p := newPivot(v, e.Rows, append([]string{Env}, Names(e.Factors)...), e.Stated); p != nil {
			p.Asked, pivots = asked, append(pivots, p)
		}
	}
	for _, v := range e.Views {
		add(v, true)
	}
	if !slices.Contains(Names(e.Factors), Method) {
		return pivots
	}
	tuned := slices.DeleteFunc(slices.Clone(e.Factors), func(f Factor) bool { return !f.tunable() })
	score, curve := result.MeanError, "value_error"
	if !e.Rows.HasRuns() {
		score = "value_error"
	}
	average := ""
	if e.Rows.Where(Ran).All(hasReturns) { // which is what runs of episodes are compared by
		score, curve, average = "episode_return", "episode_return", result.Mean
	}
	if len(e.Groups) > 1 && len(tuned) > 0 {
		add(result.View{Table: true, Name: "best", Measures: []string{score}}, false)
	}
	if e.Rows.HasRuns() {
		add(result.View{Name: "learning", Measures: []string{curve}, Average: average}, false)
	}
	if slices.Contains(Names(axesOf(tuned)), "alpha") && (len(e.Groups) > 1 || len(tuned) > 1) {
		add(result.View{Name: "sensitivity", Measures: []string{score}, X: "alpha"}, false)
	}
	return pivots
}

func hasReturns(row *result.Row) bool {
	return len(row.Record.ByRun("episode_return")) > 0 && row.Record.Curve.InEpisodes
}

// mostLevels is the most values of a second setting that a group's sensitivity follows.
const mostLevels = 5

// Sensitivity arranges g along the step size or, if that is fixed, its longest numeric setting.
// Nothing is tuned. It is nil if g has no such setting.
func (g *Group) Sensitivity() *Pivot {
	sweep := g.Sweep()
	if len(sweep.Axes) == 0 {
		return nil
	}
	axes := slices.Clone(sweep.Axes)
	if axes[len(axes)-1].Name == "alpha" {
		slices.Reverse(axes)
	}
	v := result.View{Name: "sensitivity", Measures: []string{"value_error"}, X: axes[0].Name, Lines: []string{}, Panels: Names(sweep.Keys)}
	if v.X == "alpha" && g.Rows.HasRuns() {
		v.Measures = []string{result.MeanError}
	}
	switch method := slices.Index(v.Panels, Method); {
	case len(axes) == 2:
		v.Lines, v.Only = []string{axes[1].Name}, map[string][]any{}
		for _, i := range Spread(len(axes[1].Levels), mostLevels) {
			v.Only[axes[1].Name] = append(v.Only[axes[1].Name], axes[1].Levels[i])
		}
	case len(sweep.Slices) <= mostLevels:
		v.Lines, v.Panels = v.Panels, nil
	case method >= 0:
		v.Lines, v.Panels = []string{Method}, slices.Delete(v.Panels, method, method+1)
	}
	p := newPivot(v, g.Rows, Names(g.Factors), g.Stated)
	if p != nil {
		p.Group = g
	}
	return p
}

// newPivot places the varied settings. It returns nil if the View keeps no row that ran.
func newPivot(v result.View, rows Rows, varied, stated []string) *Pivot {
	rows = rows.Where(func(row *result.Row) bool {
		for name, kept := range v.Only {
			if value := Value(row, name); value != nil && !slices.Contains(kept, value) {
				return false
			}
		}
		return true
	})
	if !rows.Any(Ran) || len(v.Measures) == 0 {
		return nil
	}
	p := &Pivot{View: v, Rows: rows, Stated: stated}
	p.BySeed = rows.Any(func(row *result.Row) bool { return len(row.Record.ByRun(v.Measures[0])) > 0 })
	if v.X != "" {
		p.X = NewFactor(rows, v.X)
	}
	for _, name := range v.Lines {
		p.Lines = append(p.Lines, NewFactor(rows, name))
	}
	for _, name := range v.Panels {
		p.Panels = append(p.Panels, NewFactor(rows, name))
	}
	placed := slices.Concat([]string{v.X}, v.Lines, v.Panels)
	rest := slices.DeleteFunc(factors(rows, varied), func(f Factor) bool { return slices.Contains(placed, f.Name) })
	hasMethod := slices.Contains(Names(rest), Method)
	var tuned []Factor
	for _, f := range rest {
		switch {
		case f.Name == Env:
			p.Panels = slices.Insert(p.Panels, 0, f)
		case v.Lines == nil && (f.Name == Method || !hasMethod):
			p.Lines = append(p.Lines, f)
		case f.tunable():
			tuned = append(tuned, f)
		case v.Table:
			p.Lines = append(p.Lines, f)
		default:
			p.Panels = append(p.Panels, f)
		}
	}

	// A curve of the error is best if its area is least.
	by := v.Measures[0]
	if !result.KeptByRun(by) || by == "value_error" && p.OverTime() {
		by = result.MeanError
	}
	p.Tuning = newTuning(rows, tuned, cmp.Or(v.BestBy, by))
	return p
}

// OverTime reports whether p is a figure over the steps of training.
func (p *Pivot) OverTime() bool { return !p.View.Table && p.View.X == "" }

// Mean reports whether seeds are averaged by their mean, and not their median.
func (p *Pivot) Mean() bool {
	if p.View.Average != "" {
		return p.View.Average == result.Mean
	}
	return p.View.Table && p.BySeed
}

// Entry chooses among the rows of one place in p, and scores the choice.
func (p *Pivot) Entry(rows Rows) Entry { return p.Enter(rows, p.View.Measures[0], p.Mean()) }

// Parts partitions the rows by some factors, with numbers rising.
func (rows Rows) Parts(by []Factor) []Rows {
	parts := rows.By(Names(by)...)
	slices.SortStableFunc(parts, func(a, b Rows) int {
		for _, f := range by {
			if order := f.Level(a[0]) - f.Level(b[0]); order != 0 {
				return order
			}
		}
		return 0
	})
	return parts
}

// PartNames names each of the parts. Where they are different rules and nothing else, as SARSA and
// Q-learning are, the rules name them.
func PartNames(parts []Rows, by []Factor) []string {
	var titles map[any]string
	if slices.Contains(Names(by), Method) {
		titles = methodTitles(slices.Concat(parts...))
	}
	names, rules := make([]string, len(parts)), make([]string, len(parts))
	byRule := len(parts) > 1 && !slices.ContainsFunc(by, func(f Factor) bool { return f.Numeric || f.Name == Method || f.Name == Env || f.Name == Approximation })
	for i, rows := range parts {
		rules[i] = RuleName(rows[0])
		byRule = byRule && !rows.Varies(Rule) && !slices.Contains(rules[:i], rules[i])
		var words []string
		for _, f := range by {
			switch value := Value(rows[0], f.Name); {
			case f.Name == Method:
				words = append(words, titles[value])
			case f.Name == Approximation:
				words = append(words, Approximator(rows[0]))
			case f.Name == Bootstrapping && slices.Contains(Names(by), Method):
			case value != nil:
				words = append(words, f.phrase(value))
			}
		}
		names[i] = strings.Join(words, ", ")
		if names[i] == "" && len(parts) > 1 {
			names[i] = "without " + by[0].Symbol()
		}
	}
	if byRule {
		return rules
	}
	return names
}

// methodTitles names each method as papers do: "GTD2" for gtd2, and "TD(λ)" for TD(0) and TD(0.9)
// together. A method that has no one title, or shares it, goes by its name.
func methodTitles(rows Rows) map[any]string {
	titles, uses := map[any]string{}, map[string]int{}
	for _, rows := range rows.By(Method) {
		method, title := Value(rows[0], Method), RuleName(rows[0])
		family := func(row *result.Row) string {
			name, _, _ := strings.Cut(RuleName(row), "(")
			return name
		}
		switch {
		case !rows.Varies(Rule) && title != "":
		case rows.Varies("lambda") && len(partition(rows, family)) == 1:
			title = family(rows[0]) + "(λ)"
		case method == nil:
			title = "Monte Carlo"
		default:
			title = fmt.Sprint(method)
		}
		titles[method] = title
		uses[title]++
	}
	for method, title := range titles {
		if uses[title] > 1 && method != nil {
			titles[method] = fmt.Sprintf("%s (%v)", title, method)
		}
	}
	return titles
}

// Caption says what was run, after a subject.
func (p *Pivot) Caption(subject string) string {
	if env, one := p.Rows.Common(Env).(string); one {
		subject += " on " + env
	}
	return Caption(subject, p.Rows, p.Rows.Conditions(p.Stated))
}

// Particulars says in what the environments of p were run differently, if in anything.
func (p *Pivot) Particulars() string {
	e := Experiment{Rows: p.Rows, Stated: p.Stated}
	for _, rows := range p.Rows.By(Env) {
		e.Groups = append(e.Groups, &Group{Env: rows[0].Env, Rows: rows})
	}
	return e.Particulars()
}

// HowChosen says how the tuned settings were chosen, or nothing if there are none.
func (p *Pivot) HowChosen() string {
	if len(p.Tuned) == 0 {
		return ""
	}
	var symbols []string
	for _, f := range p.Tuned {
		symbols = append(symbols, f.Symbol())
	}
	text := "Each is at its own best " + notation.List(symbols) + ", by " + MeasureTitle(p.By, false)
	row := slices.MaxFunc(p.Rows, func(a, b *result.Row) int { return a.Runs - b.Runs })
	choosing, scoring := p.split(row)
	switch {
	case scoring == 0:
		return text + "; the same runs choose and are shown, which flatters them."
	case p.OverTime() || !p.BySeed:
		return text + " on the first " + notation.Plural(choosing, "seed") + "; all seeds are shown."
	}
	return text + " on the first " + notation.Plural(choosing, "seed") + ", and is scored on the other " + notation.Count(row.Runs-scoring) + "."
}

// MeasureTitle names a measure: along training, or as one number for a run.
func MeasureTitle(measure string, overTime bool) string {
	m, declared := result.MeasureNamed(measure)
	switch {
	case measure == result.MeanError:
		return "mean value error"
	case measure == result.Weights:
		return "weight"
	case measure == result.StartActions:
		return "share of the action"
	case !declared:
		return measure
	case overTime || measure == "peak_error" || measure == "episode_return":
		return m.Title
	}
	return "final " + m.Title
}
