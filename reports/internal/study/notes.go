package study

import (
	"maps"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// A remark is one kind of note, with the rows that make it. Notes that differ only in their numbers are one.
type remark struct {
	text         string // as the first row words it
	rows         Rows
	numbersVary  bool
	disagreement bool
}

// A subject is what a note says, apart from its numbers.
type subject struct {
	kind         result.NoteKind
	names        string
	disagreement bool
}

func subjectOf(row *result.Row, n result.Note) subject {
	s := subject{kind: n.Kind, disagreement: row.IsDisagreement(n)}
	if n.Kind == result.Quoted {
		s.names = n.Text
	}
	for _, key := range slices.Sorted(maps.Keys(n.Values)) {
		if name, ok := n.Values[key].(string); ok {
			s.names += name + "\x00"
		}
	}
	return s
}

// Notes words the notes and disagreements of e, each once. Notes that several environments share
// are returned apart; the others are by group.
func (e *Experiment) Notes() (byGroup [][]string, shared []string) {
	firstEnv, isShared := map[subject]string{}, map[subject]bool{}
	for _, row := range e.Rows {
		for _, n := range row.Notes {
			s := subjectOf(row, n)
			if env, seen := firstEnv[s]; !seen {
				firstEnv[s] = row.Env
			} else if env != row.Env && !s.disagreement && !hasNumbers(n) {
				isShared[s] = true
			}
		}
	}
	for _, g := range e.Groups {
		byGroup = append(byGroup, word(collect(g.Rows, func(s subject) bool { return !isShared[s] }), g.Rows, g.Factors))
	}
	return byGroup, e.wordAcrossEnvironments(func(s subject) bool { return isShared[s] })
}

func hasNumbers(n result.Note) bool {
	for _, value := range n.Values {
		if _, isName := value.(string); !isName {
			return true
		}
	}
	return false
}

// AllNotes words the notes of e for a table that holds all its environments.
func (e *Experiment) AllNotes() []string {
	return e.wordAcrossEnvironments(func(subject) bool { return true })
}

func (e *Experiment) wordAcrossEnvironments(wanted func(subject) bool) []string {
	return word(collect(e.Rows, wanted), e.Rows, append([]Factor{NewFactor(e.Rows, Env)}, e.Factors...))
}

// collect gathers the wanted notes of rows, disagreements first.
func collect(rows Rows, wanted func(subject) bool) []*remark {
	var disagreements, others []*remark
	bySubject := map[subject]*remark{}
	for _, row := range rows {
		for _, n := range row.Notes {
			s := subjectOf(row, n)
			if !wanted(s) {
				continue
			}
			r := bySubject[s]
			if r == nil {
				r = &remark{text: Word(n), disagreement: s.disagreement}
				bySubject[s] = r
				if s.disagreement {
					disagreements = append(disagreements, r)
				} else {
					others = append(others, r)
				}
			}
			r.numbersVary = r.numbersVary || hasNumbers(n) && Word(n) != r.text
			r.rows = append(r.rows, row)
		}
	}
	return append(disagreements, others...)
}

// word writes each note after the cells that it is about.
func word(notes []*remark, all Rows, factors []Factor) []string {
	const most = 12
	var lines []string
	for _, n := range notes[:min(len(notes), most)] {
		kind := "Note"
		if n.disagreement {
			kind = "Disagreement"
		}
		if about := n.about(all, factors); about != "" {
			kind += " (" + about + ")"
		}
		lines = append(lines, kind+": "+strings.TrimSuffix(n.text, ".")+".")
	}
	if more := len(notes) - most; more > 0 {
		lines = append(lines, "The JSON and CSV results hold "+notation.Plural(more, "further note")+".")
	}
	return lines
}

func (n *remark) about(all Rows, factors []Factor) string {
	example := Label(n.rows[0], factors)
	which := describe(n.rows, all, factors)
	switch {
	case len(n.rows) == len(all) && !n.numbersVary:
		return ""
	case which != "" && !n.numbersVary && len(n.rows) <= 16:
		return which
	case which != "" && !n.numbersVary:
		return notation.Plural(len(n.rows), "cell") + ": " + which
	case example == "":
		return notation.Plural(len(n.rows), "cell")
	case len(n.rows) == 1:
		return example
	}
	return notation.Plural(len(n.rows), "cell") + ", such as " + example
}
