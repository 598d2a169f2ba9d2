// Package reports turns results into tables, figures and a web page.
//
// A [Document] is text and tables that can be written in any [Format]. A [Report] writes a set
// of results through one, and gives the files of the whole report.
package reports

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
)

// A Format is a way to write a Document or results.
type Format string

// The formats. JSON is for results only.
const (
	Terminal Format = "table"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	JSON     Format = "json"
	LaTeX    Format = "latex"
)

// Formats lists every Format, the default first.
func Formats() []Format { return []Format{Terminal, Markdown, CSV, JSON, LaTeX} }

// A Style says how to write. The zero Style is Terminal without colour.
type Style struct {
	Format Format
	Color  bool // for Terminal only
	// Short asks for the form that fits a screen, where there is one.
	Short bool
	// Program is the name by which the text refers to the command line; "triad" if empty.
	Program string
}

// ForReading reports whether a person will read the output, so that long tables may be cut short.
func (s Style) ForReading() bool { return s.Format != CSV && s.Format != JSON }

// Command returns a command line with the given arguments, to suggest to the reader.
func (s Style) Command(arguments string) string { return cmp.Or(s.Program, "triad") + " " + arguments }

// A Block is a Heading, a Paragraph, a List, Code or a Table. Its text is never read as markup.
type Block interface {
	terminal(color bool) (string, error)
	markdown() (string, error)
	latex() string
}

type (
	// A Heading opens a section.
	Heading string
	// A Paragraph is running text.
	Paragraph string
	// A List is items, each on its own line.
	List []string
	// Code is text that keeps its lines and spacing.
	Code string
)

// A Table is rows of cells under a header. One that is too wide for the terminal or for paper
// continues below, with its first column repeated.
type Table struct {
	Header  []string
	Rows    [][]Cell
	Caption string

	name   string // what kind of table it is, which ends the name of its files
	file   string // their name, once it is in a report
	matrix bool   // each column after the keys holds the same kind of entry
	asked  bool   // the experiment file asks for it by that name
	keys   int    // how many leading columns name a row, if more than one
	fold   int    // the column at which it continues below if it is too wide, if any is preferred
	legend string // how to read the columns, for where the table stands alone
}

// A Document is a sequence of blocks.
type Document []Block

// Write writes d. The terminal form wraps at 100 columns. CSV holds the tables alone, with a blank
// line between them. LaTeX is ready for \input and needs only booktabs; with
// graphicx too, a wide table shrinks to the line.
func (d Document) Write(w io.Writer, s Style) error {
	var parts []string
	for i, block := range d {
		text, err := render(block, s)
		if err != nil {
			return err
		}
		// LaTeX holds only so many floats back before it gives up.
		if s.Format == LaTeX && i%latexBlocksPerFlush == latexBlocksPerFlush-1 {
			text += "\\clearpage\n"
		}
		if text != "" {
			parts = append(parts, text)
		}
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

func render(block Block, s Style) (string, error) {
	switch s.Format {
	case Terminal, "":
		return block.terminal(s.Color)
	case Markdown:
		return block.markdown()
	case LaTeX:
		return block.latex(), nil
	case CSV:
		if table, ok := block.(Table); ok {
			return table.csv()
		}
		return "", nil
	}
	return "", fmt.Errorf("cannot write text and tables as %q: use table, markdown, csv or latex", s.Format)
}

// A column is a Table's header with the cells under it.
type column struct {
	header string
	cells  []Cell
}

// columns turns t on its side, filling out short rows with empty cells.
func (t Table) columns() []column {
	count := len(t.Header)
	for _, row := range t.Rows {
		count = max(count, len(row))
	}
	columns := make([]column, count)
	for j := range columns {
		if j < len(t.Header) {
			columns[j].header = t.Header[j]
		}
		columns[j].cells = make([]Cell, len(t.Rows))
	}
	for i, row := range t.Rows {
		for j, cell := range row {
			columns[j].cells[i] = cell
		}
	}
	return columns
}

func (c column) numeric() bool {
	return slices.ContainsFunc(c.cells, func(cell Cell) bool { return cell.numeric })
}
