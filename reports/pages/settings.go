package pages

import (
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad"
)

// Settings lists the settings that an experiment takes.
func Settings() Page {
	var list []listedSetting
	for _, s := range triad.Settings() {
		list = append(list, listedSetting{s.Name, s.Default, s.Doc})
	}
	return Page{Data: list, Document: reports.Document{settingsTable("setting", list), reports.Paragraph(
		"Any setting but steps, seeds and seed may be a list, or a range such as " +
			"{ from = 1e-4, to = 0.1, count = 16, log = true }; these multiply out. " +
			"An environment may bring its own defaults.")}}
}

// A listedSetting is a setting, a method's own setting or an environment's parameter.
type listedSetting struct {
	Name    string `json:"name"`
	Default any    `json:"default"`
	Doc     string `json:"doc"`
}

func settingsTable(kind string, settings []listedSetting) reports.Table {
	table := reports.Table{Header: []string{kind, "default", "meaning"}}
	for _, s := range settings {
		value, plain := s.Default.(string)
		if !plain && s.Default != nil {
			value = input.Of(s.Default).TOML()
		}
		table.Rows = append(table.Rows, texts(s.Name, value, s.Doc))
	}
	return table
}
