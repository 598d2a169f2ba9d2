package study

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// A condition is one thing that rows have in common.
type condition struct{ subject, text string }

// wordedApart holds the settings that a caption gives in words of their own, or leaves out.
var wordedApart = []string{
	Env, Approximation, Bootstrapping, OffPolicy, Method, "task", "approximator", "engine", "updates", "steps", "episodes", "seeds", "params.states",
}

// Conditions lists what the rows have in common that a reader needs to know, as in
// "γ = 0.99, α = 0.01, 30 seeds × 100,000 steps": the settings that are always given, those that
// are not at their defaults, and any other that the experiment states.
func (rows Rows) Conditions(stated []string) []string { return texts(rows.conditions(stated)) }

func texts(conditions []condition) []string {
	texts := make([]string, len(conditions))
	for i, c := range conditions {
		texts[i] = c.text
	}
	return texts
}

func (rows Rows) conditions(stated []string) (conditions []condition) {
	if ran := rows.Where(Ran); len(ran) > 0 {
		rows = ran
	}
	if rows.All(IsControl) {
		conditions = append(conditions, condition{"task", "control"})
	}
	if rows.Common("epsilon") != nil { // or else ε would seem to be the behavior's
		stated = append(slices.Clip(stated), "behavior")
	}
	var names []string
	for _, s := range declared() {
		if s.Stated || slices.Contains(stated, s.Name) || !reflect.DeepEqual(rows.Common(s.Name), s.Default) {
			names = append(names, s.Name)
		}
	}
	for _, name := range stated {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	for _, name := range names {
		if value := rows.Common(name); value != nil && !slices.Contains(wordedApart, name) {
			conditions = append(conditions, condition{name, Factor{Name: name}.phrase(value) + rows.scope(name)})
		}
	}
	if effort := rows.effort(); effort != "" {
		conditions = append(conditions, condition{"effort: " + effort, effort})
	}
	return conditions
}

// scope says which rows use a setting, as in " (on-policy)", unless all do.
func (rows Rows) scope(name string) string {
	users := rows.Where(func(row *result.Row) bool { return Value(row, name) != nil })
	if len(users) == len(rows) {
		return ""
	}
	deciding := factors(rows, []string{Approximation, Bootstrapping, OffPolicy, "behavior", Method})
	which := describe(users, rows, deciding)
	if others := describe(rows.Where(func(row *result.Row) bool { return Value(row, name) == nil }), rows, deciding); others != "" && 2*len(users) > len(rows)+1 {
		which = "except " + others
	}
	return " (" + cmp.Or(which, "where used") + ")"
}

// effort says how much training there was, as far as the rows agree on it.
func (rows Rows) effort() string {
	steps, known := rows.Common("steps").(float64)
	if rows.Common("updates") == "expected" {
		if !known {
			return "expected updates"
		}
		return notation.Plural(int(steps), "expected update")
	}
	var parts []string
	sampled := partition(rows.Where(func(row *result.Row) bool { return !Expected(row) && row.Runs > 0 }),
		func(row *result.Row) int { return row.Runs })
	if len(sampled) == 1 {
		parts = append(parts, notation.Plural(sampled[0][0].Runs, "seed"))
	}
	if known {
		parts = append(parts, notation.Plural(int(steps), "step"))
	} else if episodes, known := rows.Common("episodes").(float64); known {
		parts = append(parts, notation.Plural(int(episodes), "episode"))
	}
	return strings.Join(parts, " × ")
}

// Fixed words the switches that are the same in all rows, as in "linear, TD(0), off-policy".
func (rows Rows) Fixed() []string {
	var parts []string
	if len(partition(rows, Approximator)) == 1 {
		parts = append(parts, Approximator(rows[0]))
	}
	if rows[0].Rule != "" && !rows.Varies(Rule) {
		parts = append(parts, RuleName(rows[0]))
	} else if value := rows.Common(Bootstrapping); value != nil {
		parts = append(parts, Factor{Name: Bootstrapping}.phrase(value))
	}
	if value := rows.Common(OffPolicy); value != nil {
		parts = append(parts, Factor{Name: OffPolicy}.phrase(value))
	}
	return parts
}

// Caption says what was run, as in "baird: 7 states, γ = 0.99, α = 0.01, 30 seeds × 100,000 steps".
func (g *Group) Caption() string {
	parts := g.Rows.Conditions(g.Stated)
	if states := g.states(); states > 0 {
		parts = slices.Insert(parts, 0, notation.Plural(states, "state"))
	}
	return Caption(g.Env, g.Rows, parts)
}

// Caption joins a subject, the fixed switches of its rows and their conditions.
func Caption(subject string, rows Rows, conditions []string) string {
	if fixed := rows.Fixed(); len(fixed) > 0 {
		subject += " (" + strings.Join(fixed, ", ") + ")"
	}
	if len(conditions) == 0 {
		return subject
	}
	return subject + ": " + strings.Join(conditions, ", ")
}

func (g *Group) states() int {
	if g.Environment != nil {
		return g.Environment.States
	}
	states, _ := g.Rows.Common("params.states").(float64)
	return int(states)
}

// Particulars says in what the environments of e were run differently, if in anything.
func (e *Experiment) Particulars() string {
	common := e.Rows.conditions(e.Stated)
	isCommon := func(c condition) bool {
		return slices.ContainsFunc(common, func(other condition) bool { return other.subject == c.subject })
	}
	var parts []string
	for _, g := range e.Groups {
		own := texts(slices.DeleteFunc(g.Rows.conditions(e.Stated), isCommon))
		if len(own) > 0 {
			parts = append(parts, g.Env+": "+strings.Join(own, ", "))
		}
	}
	if len(parts) == 0 {
		return ""
	}
	return "Run on " + strings.Join(parts, "; ") + "."
}

// Name names a part of a group by its values of the factors, as in "linear, TD(0), off-policy, α = 0.1".
func (rows Rows) Name(factors []Factor) string {
	settings := slices.DeleteFunc(slices.Clone(factors), Factor.IsSwitch)
	if len(settings) == len(factors) {
		return Label(rows[0], factors)
	}
	return strings.TrimSuffix(strings.Join(append(rows.Fixed(), Label(rows[0], settings)), ", "), ", ")
}

// CellName names a row by its three ingredients, as in "linear, TD(0), off-policy".
func CellName(row *result.Row) string { return strings.Join(Rows{row}.Fixed(), ", ") }
