package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
)

// A field is one number to edit.
type field struct {
	Key, Label, Value string
	Prefix            string // says which weight it belongs to, where not all are shown
	Clears            string
	Changed, Zero     bool
}

func (f field) view() markup {
	return h(`<label class="field%s%s" id="control-%s">%s<input type="text" name="%[3]s" value="%[5]s" aria-label="%s" data-clear="%s" autocomplete="off"></label>`,
		when(f.Changed, " changed"), when(f.Zero, " zero"), f.Key, f.Prefix, f.Value, f.Label, f.Clears)
}

// The table shows every feature of so few, and else those that are not zero.
const mostFields, mostActions = 12, 12

func (s *setup) field(label string, value float64, what string, indices ...int) field {
	key := editName(what, indices...)
	return field{Key: key, Label: label, Value: cmp.Or(s.link[key], notation.Digits(value, 4)), Changed: s.has(key), Zero: value == 0}
}

// probability returns the field of p[i], in a distribution over first to last − 1. If it is the
// only one not yet typed, the others give way to it.
func (s *setup) probability(label, what string, p []float64, i, first, last int) field {
	f := s.field(label, p[i], what, i)
	var others []string
	for k := first; k < last; k++ {
		if k != i && s.has(editName(what, k)) {
			others = append(others, editName(what, k))
		}
	}
	if len(others) == last-first-1 {
		f.Clears = strings.Join(others, " ")
	}
	return f
}

func (s *setup) featureFields(name, what string, features *sparse.Matrix, i int) (fields []field) {
	_, count := features.Dims()
	row := make([]float64, count)
	features.Row(i).AddTo(row, 1)
	for j, x := range row {
		if len(fields) < mostFields && (count <= mostFields || x != 0 || s.has(editName(what, i, j))) {
			f := s.field(fmt.Sprintf("feature %d of %s", j+1, name), x, what, i, j)
			if count > mostFields {
				f.Prefix = "x" + subscript(j+1)
			}
			fields = append(fields, f)
		}
	}
	return fields
}

// A table offers the environment's numbers for changing in place.
type table struct {
	*setup
	selected int
	target   envs.Policy // nil if it is not for the user to choose
	byAction bool        // each action has features of its own
}

func (s *setup) tableView() markup {
	m, control := s.mdp, study.IsControl(s.row())
	t := table{setup: s, selected: s.number(stateKey, len(m.States)-1), byAction: control && m.ActionFeatures != nil}
	if !control {
		t.target, _ = m.TargetPolicy() // cells that need none have been planned without it
	}
	var body markup
	var states []option
	for i, name := range m.States {
		if len(m.States) <= mostCards || i == t.selected {
			body += t.state(i)
		}
		states = append(states, option{fmt.Sprint(i), name})
	}
	tools := when(len(states) > mostCards, h(`<label>State <select name="state">%s</select></label>`, menu(states, fmt.Sprint(t.selected)))) +
		when(s.file != s.link[textKey], `<button id="undo-edits" data-set="" data-clear="edit.*">Undo these changes</button>`)
	head := `<th>state</th>` + when(!t.byAction, `<th>features x</th>`) + when(m.Weighting != nil, `<th>weighting</th>`) + `<th>action</th>` +
		when(t.byAction, `<th>features x</th>`) + `<th>behavior b</th>` + when(t.target != nil, `<th>target π</th>`) + `<th>reward</th><th>leads to</th>`
	return h(`<div class="toolbar">%s</div><div class="scroll"><table class="editor"><thead><tr>%s</tr></thead>%s</table></div>%s`, tools, head, body, s.weightFields(control))
}

// state returns the rows of a state, one for each action.
func (t table) state(i int) markup {
	m, name := t.mdp, "state "+t.mdp.States[i]
	first, last := m.First[i], m.First[i+1]
	count := min(last-first, mostActions)
	opening := h(`<th scope="rowgroup" rowspan="%d">%s</th>`, count, m.States[i])
	if !t.byAction {
		opening += h(`<td rowspan="%d">%s</td>`, count, each(t.featureFields(name, "features", m.Features, i), field.view))
	}
	if m.Weighting != nil {
		opening += h(`<td class="wide" rowspan="%d">%s</td>`, count, t.probability("weighting of "+name, "weighting", m.Weighting, i, 0, len(m.States)).view())
	}
	cell := func(f field) markup { return h(`<td class="wide">%s</td>`, f.view()) }
	var rows markup
	for k := first; k < first+count; k++ {
		action := m.Actions[m.Pairs[k].Action]
		pair, cells := action+" in "+name, h(`%s<td>%s</td>`, when(k == first, opening), action)
		if t.byAction {
			cells += h(`<td>%s</td>`, each(t.featureFields(pair, "action_features", m.ActionFeatures, k), field.view))
		}
		cells += cell(t.probability("behavior's probability of "+pair, "behavior", m.Behavior, k, first, last))
		if t.target != nil {
			cells += cell(t.probability("target's probability of "+pair, "target", t.target, k, first, last))
		}
		rows += h(`<tr>%s%s<td>%s</td></tr>`, cells, cell(t.field("mean reward of "+pair, meanReward(m.Pairs[k]), "reward", k)), leadsTo(m, m.Pairs[k]))
	}
	return h(`<tbody%s>%s</tbody>`, when(t.has(stateKey) && i == t.selected, ` class="selected"`), rows)
}

func (s *setup) weightFields(control bool) markup {
	weights, what := s.mdp.Weights(), "weights"
	if control && s.mdp.InitialActionWeights != nil {
		weights, what = s.mdp.InitialActionWeights, "action_weights"
	}
	if len(weights) > 2*mostFields {
		return ""
	}
	var fields markup
	for j, w := range weights {
		f := s.field(fmt.Sprint("initial weight ", j+1), w, what, j)
		f.Prefix = weightName(j)
		fields += f.view()
	}
	return h(`<p class="weights">Initial weights %s</p>`, fields)
}

func leadsTo(m *envs.MDP, pair envs.Pair) string {
	var names []string
	for _, o := range pair.Outcomes {
		name := "end"
		if !o.Done {
			name = m.States[o.Next]
		}
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if len(names) > 3 {
		return notation.Plural(len(names), "state")
	}
	return strings.Join(names, ", ")
}
