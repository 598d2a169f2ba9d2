package data

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// labelHeaders are the headers of a column that names the rows. pandas and R leave it empty.
var labelHeaders = []string{"", "state", "states", "s", "name", "id", "idstate", "state_id", "index", "unnamed: 0", "row", "#"}

// ReadMatrix reads a sheet of numbers with the given count of rows. A title and a header are passed
// over, and a first column of names or row numbers becomes the Labels.
func ReadMatrix(path string, text []byte, count int) (*Array, error) {
	text = unixLines(text)
	sheet := &Sheet{At: input.Place{File: path}, body: text, delimiter: lastDelimiter(text)}
	a := &Array{at: sheet.At}
	var header []string
	width, labelled := 0, false
	err := sheet.Each(func(row *Row) error {
		if width == 0 {
			if strings.HasPrefix(row.Cell(0), "sep=") { // Excel's hint
				return nil
			}
			if isHeader(row) {
				header = slices.Clone(row.Cells)
				return nil
			}
			width = len(row.Cells)
			_, notNumber := row.Number(0, "")
			labelled = width > 1 && (notNumber != nil || len(header) == width && slices.Contains(labelHeaders, strings.ToLower(header[0])))
			if len(header) > 1 && len(header) < width || len(header) == 1 && width == 2 && sheet.delimiter == ',' && !labelled && !strings.Contains(header[0], " ") {
				return row.At.Errorf("the row has %d cells, but the header has %d: name each column, and write decimals with a point", width, len(header))
			}
		}
		if len(row.Cells) != width {
			return row.At.Errorf("the row has %d cells, but the first has %d: fill in every cell", len(row.Cells), width)
		}
		if len(a.Numbers)+width > MaxNumbers {
			return row.At.Errorf("more than %d numbers, which is the limit", MaxNumbers)
		}
		a.lines = append(a.lines, row.At.Line)
		for column, cell := range row.Cells {
			if column == 0 && labelled {
				a.Labels = append(a.Labels, Name(cell))
				continue
			}
			x, err := row.Number(column, "a cell")
			if err != nil {
				return err
			}
			a.Numbers = append(a.Numbers, x)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if width == 0 {
		return nil, a.at.Errorf("has no rows of numbers")
	}
	a.Shape = []int{len(a.lines), len(a.Numbers) / len(a.lines)}
	if header == nil && !labelled && a.Shape[0] == count+1 && isCount(a.Numbers[:width]) { // pandas numbers its columns
		a.Shape[0], a.Numbers, a.lines = count, a.Numbers[width:], a.lines[1:]
	}
	return a, nil
}

// lastDelimiter judges by the last line of numbers, since a title may hold anything.
func lastDelimiter(text []byte) rune {
	end := bytes.LastIndexAny(text, "0123456789") + 1
	line, _, _ := bytes.Cut(text[bytes.LastIndexByte(text[:end], '\n')+1:], []byte("\n"))
	for _, delimiter := range delimiters {
		if bytes.ContainsRune(bytes.TrimSpace(line), delimiter) {
			return delimiter
		}
	}
	return ','
}

// isHeader reports whether a row holds titles: it has no number, or nothing above a column of labels.
func isHeader(row *Row) bool {
	numbers := 0
	for column := range row.Cells {
		probe := Row{Cells: row.Cells} // leaves the sheet's decimal marks alone
		if _, err := probe.Number(column, ""); err == nil {
			numbers++
		}
	}
	return numbers == 0 || numbers < len(row.Cells)-1 && strings.ContainsFunc(row.Cell(1), notInNumber) ||
		slices.Contains(labelHeaders, strings.ToLower(row.Cell(0))) && row.Cell(1) == "0" && row.Cell(len(row.Cells)-1) == strconv.Itoa(len(row.Cells)-2)
}

func notInNumber(r rune) bool { return !strings.ContainsRune("0123456789+-.,eE", r) }

func isCount(x []float64) bool {
	for i := range x {
		if x[i] != float64(i) {
			return false
		}
	}
	return true
}
