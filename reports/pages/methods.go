package pages

import (
	"slices"
	"strings"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/learn"
)

type listedMethod struct {
	Name     string          `json:"name"`
	Summary  string          `json:"summary"`
	Equation string          `json:"equation"`
	Source   string          `json:"source"`
	Tasks    []string        `json:"tasks"`
	Uses     []string        `json:"uses"`
	Own      []listedSetting `json:"own"`
}

func describeMethod(m *learn.Method) listedMethod {
	listed := listedMethod{m.Name, m.Summary, m.Equation, m.Source, nil, append([]string{}, m.Uses...), []listedSetting{}}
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

// Methods lists the registered methods.
func Methods(style reports.Style) Page {
	var list []listedMethod
	table := reports.Table{Header: []string{"method", "task", "what it is"}}
	for _, name := range learn.Names() {
		m := describeMethod(learn.Lookup(name))
		list = append(list, m)
		table.Rows = append(table.Rows, texts(m.Name, strings.Join(m.Tasks, ", "), m.Summary))
	}
	return Page{Data: list, Document: reports.Document{table, reports.Paragraph(
		`Choose one with --set method=NAME. "` + style.Command("methods NAME") + `" shows its equations and settings.`)}}
}

// Method shows the equations and settings of one method.
func Method(method *learn.Method) Page {
	m := describeMethod(method)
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
