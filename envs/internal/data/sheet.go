package data

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// A Sheet is the text of a CSV file, below any title.
type Sheet struct {
	Header []string    // nil if it has none
	At     input.Place // the header's line

	body      []byte
	delimiter rune
}

// String serves messages about the key that holds s.
func (s *Sheet) String() string { return input.Of(s.At.File).String() }

// delimiters are those of a spreadsheet in any language, and the space of numpy.savetxt.
const delimiters = ";\t,| "

// maxTitle is how many lines may come above the header.
const maxTitle = 100

// FindSheet returns the sheet whose header is the line, split at the delimiter, with the best score.
func FindSheet(path string, text []byte, score func(header []string) int) *Sheet {
	const longest = 1 << 16
	best, most := &Sheet{At: input.Place{File: path}}, 0
	rest := unixLines(text)
	for line := 1; line <= maxTitle && len(rest) > 0; line++ {
		var first []byte
		first, rest, _ = bytes.Cut(rest, []byte("\n"))
		for _, delimiter := range delimiters {
			header := split(bytes.TrimPrefix(first[:min(len(first), longest)], []byte("#")), delimiter)
			if points := score(header); points > most {
				best, most = &Sheet{header, input.Place{File: path, Line: line}, rest, delimiter}, points
			}
		}
	}
	return best
}

// unixLines mends the line ends of Excel's "CSV (Macintosh)".
func unixLines(text []byte) []byte {
	if bytes.Contains(text, []byte("\n")) {
		return text
	}
	return bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
}

func newReader(text []byte, delimiter rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.ReuseRecord = delimiter, -1, true
	r.TrimLeadingSpace = delimiter != '\t' // which would swallow empty cells
	return r
}

// split returns the cells of one line, or none if it is not CSV.
func split(line []byte, delimiter rune) []string {
	cells, _ := newReader(line, delimiter).Read()
	return trim(cells)
}

// trim removes the spaces around each cell, and empty cells at the end.
func trim(cells []string) []string {
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// A Row is one line of a Sheet. It is valid until the next.
type Row struct {
	At    input.Place
	Cells []string
	marks decimalMarks
}

// Cell returns the text in a column, which is empty if the row or the sheet has no such column.
func (r *Row) Cell(column int) string {
	if column < 0 || column >= len(r.Cells) {
		return ""
	}
	return r.Cells[column]
}

// Each visits the rows, but for empty ones, comments and repeats of the header. It stops at the first error.
func (s *Sheet) Each(visit func(*Row) error) error {
	reader, row := newReader(s.body, s.delimiter), &Row{At: s.At}
	for {
		cells, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return row.marks.check(s.delimiter)
		}
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			row.At.Line = s.At.Line + bad.StartLine
			return row.At.Errorf(`not valid CSV: %v: put the whole cell in quotes, and write a quote within it as ""`, bad.Err)
		}
		line, _ := reader.FieldPos(0)
		row.Cells, row.At.Line = trim(cells), s.At.Line+line
		switch first := row.Cell(0); {
		case len(row.Cells) == 0 || slices.Equal(row.Cells, s.Header):
		case strings.HasPrefix(first, "#") && (first == "#" || len(row.Cells) < 3 || s.Header == nil): // else it begins a name
		case s.Header != nil && len(row.Cells) > len(s.Header):
			return row.At.Errorf("the row has %d cells, but the header has %d: name each column, and write decimals with a point or in quotes", len(row.Cells), len(s.Header))
		default:
			if err := visit(row); err != nil {
				return err
			}
		}
	}
}
