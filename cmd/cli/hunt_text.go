package cli

import (
	"fmt"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/reports/pages"
)

// cellName names a cell by its three ingredients.
func cellName(settings map[string]any, rule string) []string {
	holder, data := "table", "on-policy"
	if settings["approximation"] == true {
		holder = fmt.Sprint(settings["approximator"])
	}
	if settings["off_policy"] == true {
		data = "off-policy"
	}
	return []string{holder, rule, data}
}

// texts makes a table row of plain text.
func texts(fields ...string) []reports.Cell {
	row := make([]reports.Cell, len(fields))
	for i, field := range fields {
		row[i] = reports.Text(field)
	}
	return row
}

func (o *output) forReading() bool { return o.style().ForReading() }

func (o *output) print(document reports.Document, data any) error {
	return o.show(pages.Page{Document: document, Data: data})
}
