package reports

import (
	"cmp"
	"io"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/page"
)

const (
	pageFigureBytes   = 8 << 20  // past this, figures are named and not shown
	pageDownloadBytes = 2 << 20  // likewise for the files that reproduce the results, all together
	pageQuoteBytes    = 32 << 10 // the largest of those whose text is shown too
)

// A pageBuilder turns a report into the content of its page.
type pageBuilder struct {
	figureBytes int
	err         error
}

func (e *edition) writePage(w io.Writer) error {
	var b pageBuilder
	explored := e.switched[:min(len(e.switched), mostDecks)]
	p := page.Page{
		Title: reportTitle, Unfinished: b.blocks(e.unfinished), Opening: b.blocks(e.opening), Explorer: b.explorer(explored),
		Legend: legend(e.rows, e.listed), Reproduction: b.blocks(e.reproduction()),
	}
	for _, c := range e.chapters {
		chapter := page.Chapter{Name: escape.Line(c.Name), Description: escape.Line(c.Description)}
		for _, passage := range e.passages(c) {
			s := page.Section{Heading: escape.Line(passage.heading), Blocks: b.blocks(passage.blocks)}
			for _, f := range passage.figures {
				if onCards := slices.Contains(explored, passage.group) && passage.group.OnlySwitches(); !onCards || f.Kind != figure.Spectrum {
					s.Figures = append(s.Figures, b.figure(f.Figure, f.path))
				}
			}
			chapter.Sections = append(chapter.Sections, s)
		}
		p.Chapters = append(p.Chapters, chapter)
	}
	room := pageDownloadBytes
	for _, file := range e.recipe.files {
		source := page.Source{Name: file.name, Address: page.Beside(reproduceFolder + file.name)}
		if len(file.text) <= room {
			room -= len(file.text)
			source.Address = page.Holding(file.text)
			if len(file.text) <= pageQuoteBytes {
				source.Text = printable(file.text)
			}
		}
		p.Sources = append(p.Sources, source)
	}
	if b.err != nil {
		return b.err
	}
	return p.Write(w)
}

func printable(code string) string { return strings.Join(escape.Lines(code), "\n") }

func (b *pageBuilder) blocks(d Document) []page.Block {
	blocks := make([]page.Block, len(d))
	for i, block := range d {
		switch block := block.(type) {
		case Paragraph:
			blocks[i].Paragraph = escape.Line(string(block))
		case List:
			blocks[i].List = escape.Each(block)
		case Code:
			blocks[i].Code = printable(string(block))
		case Table:
			blocks[i].Table = b.table(block)
		}
	}
	return blocks
}

func (b *pageBuilder) table(t Table) *page.Table {
	table := &page.Table{
		ID: "table-" + t.file, Kind: escape.Line(t.name),
		Caption: escape.Line(t.Caption), Rows: make([][]page.Cell, len(t.Rows)), Matrix: t.matrix,
	}
	for _, form := range tableForms {
		var text strings.Builder
		b.err = cmp.Or(b.err, t.writer(form.format)(&text))
		table.Copies = append(table.Copies, page.Copy{Format: form.title, Text: text.String(), Rows: rowLines(text.String(), form.format)})
	}
	for j, c := range t.columns() {
		header, numeric := escape.Line(c.header), c.numeric()
		table.Header = append(table.Header, page.Cell{Text: header, Numeric: numeric})
		for i, cell := range c.cells {
			shown := page.Cell{Text: escape.Line(cell.text), Tone: string(cell.tone), Numeric: numeric, Order: cell.sortKey(), Strong: cell.strong}
			if t.matrix {
				shown.Column, shown.Key = header, j < max(t.keys, 1)
			}
			table.Rows[i] = append(table.Rows[i], shown)
		}
	}
	return table
}

// rowLines numbers the lines of a written table that hold its rows, so that a copy can follow the
// order on the page. In every format a row is one line. LaTeX has them again for each part of a wide table.
func rowLines(text string, format Format) string {
	var numbers []string
	seen, inBody := 0, false
	for i, line := range strings.Split(strings.TrimSuffix(text, "\n"), "\n") {
		isRow := false
		switch format {
		case CSV:
			isRow = i > 0
		case Markdown:
			if strings.HasPrefix(line, "|") {
				seen++
				isRow = seen > 2 // after the header and its rule
			}
		case LaTeX:
			isRow = inBody && line != `\bottomrule`
			inBody = isRow || line == `\midrule`
		}
		if isRow {
			numbers = append(numbers, strconv.Itoa(i))
		}
	}
	return strings.Join(numbers, " ")
}

// sortKey returns the numbers by which a cell sorts, parted by spaces, or "" if it sorts by its text.
func (c Cell) sortKey() string {
	if c.order == nil && len(c.fields) > 0 {
		if x, err := strconv.ParseFloat(c.fields[0].value, 64); err == nil {
			c.order = []float64{x}
		}
	}
	var numbers []string
	for _, x := range c.order {
		numbers = append(numbers, exact("", x).value)
	}
	return strings.TrimSpace(strings.Join(numbers, " "))
}

// figure shows a figure that has files at a path, or else one of a card.
func (b *pageBuilder) figure(f *figure.Figure, file string) page.Figure {
	shown := page.Figure{Kind: escape.Line(f.Kind), Caption: escape.Line(f.Caption), Path: file, Columns: min(f.Columns, len(f.Panels), 4)}
	if file != "" {
		shown.ID = "figure-" + path.Base(file)
	}
	if f.Asked {
		shown.Title = escape.Line(f.Title)
	}
	if b.figureBytes > pageFigureBytes {
		shown.Caption = notation.Sentences("This figure is left out to keep the page small.", shown.Caption)
		return shown
	}
	for i, svg := range f.PanelSVGs() {
		b.figureBytes += len(svg)
		label := notation.Sentences(f.Kind+":", f.Panels[i].Title, f.Panels[i].Note)
		shown.Panels = append(shown.Panels, page.Image(svg, escape.Line(label)))
	}
	for _, key := range f.Legend {
		shown.Legend = append(shown.Legend, page.Image(key.SVG(), escape.Line(key.Label)))
	}
	return shown
}
