package pages

import (
	"fmt"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/reports"
)

// Environments lists the built-in environments and their parameters.
func Environments(style reports.Style) Page {
	type listed struct {
		Name    string          `json:"name"`
		Summary string          `json:"summary"`
		Source  string          `json:"source"`
		Params  []listedSetting `json:"params"`
	}
	var list []listed
	table := reports.Table{Header: []string{"environment", "what it shows"}}
	var params []listedSetting
	for _, b := range envs.Catalog() {
		entry := listed{b.Name, b.Summary, b.Source, []listedSetting{}}
		for _, p := range b.Params {
			doc := p.Doc
			if p.Choices != nil {
				doc += fmt.Sprintf(" (%s)", strings.Join(p.Choices, ", "))
			}
			entry.Params = append(entry.Params, listedSetting{Name: p.Name, Default: p.Default, Doc: doc})
			params = append(params, listedSetting{Name: b.Name + ": " + p.Name, Default: p.Default, Doc: doc})
		}
		list = append(list, entry)
		table.Rows = append(table.Rows, texts(b.Name, b.Summary))
	}
	return Page{Data: list, Document: reports.Document{
		table,
		settingsTable("parameter", params),
		reports.Paragraph(`Set a parameter as in "--env baird --set params.states=6". "` +
			style.Command("envs NAME") + `" prints an environment in full, with its source.`),
	}}
}
