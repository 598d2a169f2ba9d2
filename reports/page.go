package reports

import (
	"io"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/page"
)

const (
	pageFigureBytes = 5 << 20  // past this, figures are named and not shown
	pageSourceBytes = 64 << 10 // likewise for environment files, all together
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
		Title: reportTitle, Opening: b.blocks(e.opening), Explorer: b.explorer(explored),
		Legend: legend(e.rows, e.listed), Reproduction: b.blocks(e.reproduction()),
	}
	for _, c := range e.chapters {
		chapter := page.Chapter{Name: escape.Line(c.Name), Description: escape.Line(c.Description)}
		for _, passage := range e.passages(c) {
			s := page.Section{Heading: escape.Line(passage.heading), Blocks: b.blocks(passage.blocks)}
			for _, f := range passage.figures {
				if onCards := slices.Contains(explored, f.group) && f.group.OnlySwitches(); !onCards || f.Kind != figure.Spectrum {
					s.Figures = append(s.Figures, b.figure(f.Figure, f.path))
				}
			}
			chapter.Sections = append(chapter.Sections, s)
		}
		p.Chapters = append(p.Chapters, chapter)
	}
	room := pageSourceBytes
	for _, env := range e.set.Environments {
		if env.File != "" && len(env.File) <= room {
			room -= len(env.File)
			p.Sources = append(p.Sources, page.Source{Name: escape.Line(env.Name), Text: printable(env.File)})
		}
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
	source := func(format Format) string {
		var text strings.Builder
		if err := t.writer(format)(&text); err != nil {
			b.err = err
		}
		return text.String()
	}
	table := &page.Table{
		Caption: escape.Line(t.Caption), Rows: make([][]page.Cell, len(t.Rows)),
		Markdown: source(Markdown), LaTeX: source(LaTeX),
	}
	for _, c := range t.columns() {
		table.Header = append(table.Header, page.Cell{Text: escape.Line(c.header), Numeric: c.numeric()})
		for i, cell := range c.cells {
			table.Rows[i] = append(table.Rows[i], page.Cell{
				Text: escape.Line(cell.text), Tone: string(cell.tone), Numeric: c.numeric(), Order: cell.order(),
			})
		}
	}
	return table
}

// order returns the number by which a cell sorts, or "" if it sorts by its text.
func (c Cell) order() string {
	if len(c.fields) == 0 || strings.IndexAny(c.fields[0].value, "-0123456789") != 0 {
		return ""
	}
	return c.fields[0].value
}

func (b *pageBuilder) figure(f *figure.Figure, path string) page.Figure {
	shown := page.Figure{Kind: f.Kind, Caption: escape.Line(f.Caption), Path: path, Columns: min(f.Columns, len(f.Panels))}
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
