// Package pages words what the commands print, for any program to show.
//
// Each function takes what was computed and the style in which it will be written, because a page
// for reading cuts long tables short where CSV and JSON hold everything.
package pages

import (
	"encoding/json"
	"io"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// A Page is one answer in two forms.
type Page struct {
	Document reports.Document
	Data     any      // what JSON holds
	Notes    []string // remarks on the input, which are no part of the answer
	// Figures draws the page's pictures. It is nil for a page that never has any.
	Figures func() []*Figure
}

// A Figure has a Kind, a Title and a Caption, and the methods WriteSVG, WritePNG and WritePDF.
type Figure = figure.Figure

// Write writes the Data if the format is JSON, and otherwise the Document.
func (p Page) Write(w io.Writer, style reports.Style) error {
	if style.Format != reports.JSON {
		return p.Document.Write(w, style)
	}
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(p.Data)
}

// shownColumns is how many weights or action values a table for reading shows.
const shownColumns = 16

// texts makes a table row of plain text.
func texts(fields ...string) []reports.Cell {
	row := make([]reports.Cell, len(fields))
	for i, field := range fields {
		row[i] = reports.Text(field)
	}
	return row
}

// rowOf returns a row without results, so that a cell is worded as it is in the tables of results.
func rowOf(settings map[string]any, rule string) *result.Row {
	return &result.Row{
		Approximation: settings[study.Approximation] == true, Bootstrapping: settings[study.Bootstrapping] == true,
		OffPolicy: settings[study.OffPolicy] == true, Rule: rule, Settings: settings,
	}
}

// cellName names a cell by its three ingredients, as in "linear, TD(0), off-policy".
func cellName(settings map[string]any, rule string) string {
	return study.CellName(rowOf(settings, rule))
}

// cellTitle names a cell with its environment, its discount and its step size.
func cellTitle(env string, cell *result.Row) string {
	title := env + ": " + study.CellName(cell) + ", γ = " + notation.Setting(study.Number(cell, "gamma"), 6)
	if study.HasStep(cell) {
		title += ", α = " + notation.Setting(study.Number(cell, "alpha"), 6)
	}
	return title
}

// valueName labels an entry of a table of values: V(s), or Q(s, a) if there is an action.
func valueName(state, action string) string {
	if action == "" {
		return "V(" + state + ")"
	}
	return "Q(" + state + ", " + action + ")"
}
