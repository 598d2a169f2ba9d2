package pages

import (
	"slices"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
)

type listedMethod struct {
	Name     string          `json:"name"`
	Summary  string          `json:"summary"`
	Equation string          `json:"equation"`
	Update   string          `json:"update"` // as it is typed; empty for a rule in Go
	Source   string          `json:"source"`
	Tasks    []string        `json:"tasks"`
	Uses     []string        `json:"uses"`
	Own      []listedSetting `json:"own"`
}

func describeMethod(m *learn.Method) listedMethod {
	listed := listedMethod{m.Name, m.Summary, m.Equation, m.Update, m.Source, nil, append([]string{}, m.Uses...), []listedSetting{}}
	if m.Serves(learn.Prediction) {
		listed.Tasks = append(listed.Tasks, "prediction")
	}
	if m.Serves(learn.Control) {
		listed.Tasks = append(listed.Tasks, "control")
	}
	for _, s := range m.Own {
		listed.Own = append(listed.Own, listedSetting{Name: m.Name + "." + s.Name, Default: s.Default, Doc: s.Doc})
	}
	return listed
}

// comments describes a method in comments of TOML.
func (m listedMethod) comments() string {
	lines := []string{strings.TrimSuffix(m.Name+": "+m.Summary, ": ")}
	if m.Source != "" {
		lines = append(lines, "source: "+m.Source)
	}
	lines = append(lines, "task: "+strings.Join(m.Tasks, ", "), "shared settings: "+strings.Join(m.Uses, ", "))
	for _, own := range m.Own {
		lines = append(lines, own.Name+": "+own.Doc)
	}
	lines = append(lines, "")
	for line := range strings.Lines(m.Equation) {
		lines = append(lines, "    "+strings.TrimSpace(line))
	}
	lines = append(lines, "", "Paste this block into an experiment file, and change it as you like.")
	text := ""
	for _, line := range lines {
		text += strings.TrimSpace("# "+escape.Line(line)) + "\n"
	}
	return text
}

// Methods lists some methods.
func Methods(methods []*learn.Method, style reports.Style) Page {
	var list []listedMethod
	table := reports.Table{Header: []string{"method", "task", "what it is"}}
	for _, method := range methods {
		m := describeMethod(method)
		list = append(list, m)
		table.Rows = append(table.Rows, texts(m.Name, strings.Join(m.Tasks, ", "), m.Summary))
	}
	return Page{Data: list, Document: reports.Document{table, reports.Paragraph(
		`Choose one with --set method=NAME. "` + style.Command("methods NAME") + `" prints its equations, ready to paste and change.`)}}
}

// Method shows one method. If it is written as equations, then what a terminal gets is a block for
// an experiment file, with all else in comments.
func Method(method *learn.Method, style reports.Style) Page {
	m := describeMethod(method)
	if like, ok := triad.MethodLike(method); ok && style.ForReading() {
		return Page{Document: reports.Document{reports.Code(m.comments() + like.TOML())}, Data: m}
	}
	facts := reports.Table{Header: []string{"method", m.Name}}
	for _, fact := range [][]string{
		{"what it is", m.Summary}, {"task", strings.Join(m.Tasks, ", ")},
		{"shared settings", strings.Join(m.Uses, ", ")}, {"source", m.Source},
	} {
		if !slices.Contains(fact, "") {
			facts.Rows = append(facts.Rows, texts(fact...))
		}
	}
	document := reports.Document{facts}
	if m.Equation != "" {
		document = append(document, reports.Code(m.Equation))
	}
	if len(m.Own) > 0 {
		document = append(document, settingsTable("own setting", m.Own))
	}
	return Page{Document: document, Data: m}
}
