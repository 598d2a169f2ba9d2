package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// headline sets out a verdict, which is empty during training.
func headline(v result.Verdict, word, sentence string, facts markup) markup {
	return h(`<div class="headline"><h2 class="verdict %s">%s</h2><dl class="facts">%s</dl></div><p class="sentence">%s</p>`, v, word, facts, sentence)
}

func (s *setup) verdictView() markup {
	row := s.row()
	if !study.Ran(row) {
		return headline(row.Verdict, "Cannot run", sentence(study.Word(row.Notes[0])), "")
	}
	fact := func(name, value string) markup { return h(`<div><dt>%s</dt><dd>%s</dd></div>`, name, value) }
	facts := fact("runs blown up", fmt.Sprintf("%d/%d", row.DivergedRuns, row.Runs)) +
		when(study.HasCollapse(row), fact("collapsed", fmt.Sprintf("%d/%d", row.CollapsedRuns, row.Runs))) +
		fact("value error", study.Error(row, row.ValueError.Start)+" → "+study.Error(row, row.ValueError.Median)) +
		fact("theory", string(row.Theory.Verdict))
	word := string(row.Verdict)
	return headline(row.Verdict, strings.ToUpper(word[:1])+word[1:], study.RowFinding(row), facts)
}

// sentence ends a note, whose first word may be a name that must keep its case.
func sentence(note string) string { return strings.TrimSuffix(note, ".") + "." }

func (s *setup) notesView() markup {
	notes := slices.DeleteFunc(s.plan.Notes(), func(n result.Note) bool { return n.Kind == result.UnusedSetting })
	if study.Ran(s.row()) {
		notes = slices.Concat(s.row().Notes, notes)
	}
	return each(study.Words(notes), func(text string) markup { return h(`<p><b>Note:</b> %s</p>`, sentence(text)) })
}

// cellsView sets out the eight cells: a line for each approximator and rule, on-policy and off.
func (s *setup) cellsView() markup {
	cell := func(i int) markup {
		row := &s.rows[i]
		word := cmp.Or(string(row.Verdict), "…")
		return h(`<td><button class="verdict %s" data-set="%s" aria-pressed="%s" aria-label="%s: %s">%[5]s</button></td>`,
			row.Verdict, choosing(row), i == s.chosen, study.CellName(row), word)
	}
	lines := each([]int{0, 2, 4, 6}, func(i int) markup {
		rules := slices.Compact([]string{study.RuleName(&s.rows[i]), study.RuleName(&s.rows[i+1])})
		return h(`<tr><th scope="row"><b>%s</b> %s</th>%s%s</tr>`, study.Approximator(&s.rows[i]), strings.ReplaceAll(strings.Join(rules, " / "), "-", "\u2011"), cell(i), cell(i+1))
	})
	return h(`<table><thead><tr><td></td><th scope="col">on-policy</th><th scope="col">off-policy</th></tr></thead><tbody>%s</tbody></table>`, lines)
}

func (s *setup) equationView() markup {
	row := s.row()
	return h(`<h3>Update rule <b>%s</b></h3><pre>%s</pre>`, study.RuleName(row), study.Equation(row, row.Record.Equation))
}

// A ruleText is what the rule's editor holds.
type ruleText struct {
	Method, Update, Own string
	Typed               bool
	InGo                bool // so the text is that of TD
}

func (s *setup) ruleText() ruleText {
	if s.has(ruleKey) {
		return ruleText{Method: typedRule, Update: s.link[ruleKey], Own: s.link[ownKey], Typed: true}
	}
	name, _ := study.Value(s.fullest(), study.Method).(string)
	like, written := triad.MethodLike(learn.Lookup(name))
	if !written {
		like, _ = triad.MethodLike(learn.Lookup("td"))
	}
	for own := range like.Settings {
		if value, used := s.fullest().Settings[name+"."+own].(float64); used {
			like.Settings[own] = value
		}
	}
	return ruleText{Method: name, Update: like.Update, Own: ownText(like.Settings), InGo: !written}
}

func (r ruleText) view() markup {
	switch {
	case r.Typed:
		return h(`<p>Your rule runs in the cells that bootstrap.</p><button id="undo-rule" data-set="" data-clear="%s">Go back to a built-in rule</button>`, ruleKeys)
	case r.InGo:
		return h(`<p>%s is written in Go, so these are the equations of td. Change them to run a rule of your own.</p>`, r.Method)
	}
	return h(`<p>These are the equations of %s. Change them to run a rule of your own.</p>`, r.Method)
}

// pinView offers to pin the chosen run, and says in what a pinned one differs from it.
func (s *setup) pinView(p pin) markup {
	here := s.run()
	here[study.Approximation] = fmt.Sprint(s.row().Approximation) // so that the link is never empty
	offer := func(words string) markup {
		return h(`<button id="pin-run" data-set="%s">%s</button>`, link{pinKey: here.String()}, words)
	}
	const unpin = `<button id="unpin" data-set="pin=">Unpin</button>`
	switch {
	case p.fault != "":
		return offer("Pin this instead") + h(`<p>The pinned run cannot be shown: %s</p>`, p.fault) + unpin
	case p.row == nil:
		return offer("Pin to compare")
	}
	back := p.link.run()
	back[pinKey] = s.link[pinKey]
	return offer("Pin this instead") + h(`<p>Pinned: <a href="#%s">%s</a> <span class="verdict %s">%[3]s</span>, value error %s</p>`,
		back, differences(p.row, s.row()), p.row.Verdict, study.Error(p.row, p.row.ValueError.Median)) + unpin
}

// differences names a row by what sets it apart from another.
func differences(row, other *result.Row) string {
	var parts []string
	if row.Record.Environment != other.Record.Environment {
		parts = append(parts, row.Env)
	}
	if name := study.CellName(row); name != study.CellName(other) {
		parts = append(parts, name)
	}
	pair := study.Rows{row, other}
	for _, d := range triad.Settings() {
		value, there := row.Settings[d.Name], other.Settings[d.Name]
		if value != nil && there != nil && value != there && !slices.Contains(switches, d.Name) && d.Name != study.Method {
			parts = append(parts, study.Label(row, []study.Factor{study.NewFactor(pair, d.Name)}))
		}
	}
	switch {
	case row.ID == other.ID:
		return "this run"
	case parts == nil:
		return study.CellName(row)
	}
	return notation.List(parts)
}
