package reports

import (
	"slices"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/page"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// mostDecks is the most groups that the page's switches cover.
const mostDecks = 16

// explorer makes a card for each of the eight cells of each group.
func (b *pageBuilder) explorer(groups []*study.Group) []page.Deck {
	var decks []page.Deck
	for i, name := range study.GroupNames(groups) {
		deck := page.Deck{Name: escape.Line(name)}
		for _, rows := range groups[i].Rows.ByCell() {
			deck.Cards = append(deck.Cards, b.card(groups[i], rows))
		}
		decks = append(decks, deck)
	}
	return decks
}

// card shows one cell: of several settings, the first with the gravest verdict.
func (b *pageBuilder) card(g *study.Group, rows study.Rows) page.Card {
	row := rows.Gravest()[0]
	verdict := bareVerdict(row.Verdict)
	card := page.Card{
		Cell: study.CellIndex(row), Name: escape.Line(study.CellName(row)),
		Verdict: page.Cell{Text: verdict.text, Tone: string(verdict.tone)},
		Finding: escape.Line(study.RowFinding(row)), Notes: escape.Each(study.Words(row.Notes)),
	}
	fact := func(name, text string) {
		if text != "" {
			card.Facts = append(card.Facts, page.Fact{Name: name, Text: escape.Line(text)})
		}
	}
	if len(rows) > 1 {
		settings := slices.DeleteFunc(slices.Clone(g.Factors), study.Factor.IsSwitch)
		fact("shown", study.Label(row, settings)+", one of "+notation.Plural(len(rows), "setting"))
	}
	fact("cause", string(row.Cause))
	for _, column := range slices.Concat(measureColumns(rows)[1:], []rowColumn{peakColumn}, optionalColumns(rows)) {
		fact(column.header, column.cell(row).text)
	}
	if row.Theory.Verdict != result.Unknown {
		fact("theory assumes", row.Theory.Reason)
	} else if study.Ran(row) {
		fact("why no theory", row.Theory.Reason)
	}
	fact("run", g.Env+": "+strings.Join(study.Rows{row}.Conditions(g.Stated), ", "))
	if row.Record != nil {
		card.Equation = printable(study.Equation(row, row.Record.Equation))
	}
	for _, f := range figure.OfRow(row) {
		card.Figures = append(card.Figures, b.figure(f, ""))
	}
	return card
}
