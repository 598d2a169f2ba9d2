package pages

import (
	"fmt"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad"
)

// Size counts the cells and updates of a plan that is to run in so many shards.
func Size(plan *triad.Plan, shards int, style reports.Style) Page {
	type experiment struct {
		Name  string `json:"name"`
		Cells int    `json:"cells"`
	}
	var size struct {
		Cells       int          `json:"cells"`
		Updates     float64      `json:"updates"`
		Experiments []experiment `json:"experiments"`
	}
	size.Cells, size.Updates = plan.Size()
	table := reports.Table{Header: []string{"experiment", "cells", "description"}}
	for _, e := range plan.Outline().Experiments {
		size.Experiments = append(size.Experiments, experiment{e.Name, e.Cells})
		table.Rows = append(table.Rows, []reports.Cell{reports.Text(e.Name), reports.Int(e.Cells), reports.Text(e.Description)})
	}
	if !style.ForReading() {
		total := reports.Table{Header: []string{"cells", "updates"}, Rows: [][]reports.Cell{{reports.Int(size.Cells), reports.Num(size.Updates)}}}
		return Page{Document: reports.Document{total}, Data: size}
	}
	text := fmt.Sprintf("%s and at most %s updates", notation.Plural(size.Cells, "cell"), notation.Number(size.Updates))
	if shards > 1 {
		text += ", over all " + notation.Plural(shards, "shard")
	}
	document := reports.Document{table, reports.Paragraph(text + ". Nothing was trained.")}
	if len(table.Rows) == 1 {
		document = document[1:]
	}
	return Page{Document: document, Data: size}
}
