package pages

import (
	"fmt"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/claims"
)

// Claims shows the checks of each claim, and if asked the experiment file behind it.
func Claims(outcomes []claims.Outcome, withExperiments bool, style reports.Style) Page {
	page := Page{Data: map[string]any{"claims": outcomes}}
	if !style.ForReading() {
		page.Document = reports.Document{claimsTable(outcomes)}
		return page
	}
	held := 0
	for _, c := range outcomes {
		page.Document = append(page.Document, claimBlocks(c, withExperiments)...)
		if c.Holds {
			held++
		}
	}
	page.Document = append(page.Document, reports.Paragraph(fmt.Sprintf(
		`Held: %d of %s. A pair such as "diverges, unstable" is the verdict of the runs, then the theory's.`,
		held, notation.Plural(len(outcomes), "claim"))))
	return page
}

func claimsTable(outcomes []claims.Outcome) reports.Table {
	table := reports.Table{Header: []string{"name", "statement", "source", "expected", "measured", "holds"}}
	for _, c := range outcomes {
		table.Rows = append(table.Rows, texts(c.Name, c.Statement, c.Source, c.Expected, c.Measured, fmt.Sprint(c.Holds)))
	}
	return table
}

func claimBlocks(c claims.Outcome, withExperiment bool) reports.Document {
	mark := func(holds bool) reports.Cell {
		if holds {
			return reports.Mark("holds", true)
		}
		return reports.Mark("FAILS", false)
	}
	table := reports.Table{
		Caption: fmt.Sprintf("%s: %s Source: %s.", c.Name, c.Statement, c.Source),
		Header:  []string{"check", "expected", "measured", "result"},
	}
	for _, check := range c.Checks {
		table.Rows = append(table.Rows, append(texts(check.What, check.Expected, check.Measured), mark(check.Holds)))
	}
	if withExperiment && c.Experiment != "" {
		return reports.Document{table, reports.Code(c.Experiment)}
	}
	return reports.Document{table}
}
