package data

import (
	"cmp"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// decimalMarks records whether a sheet writes decimals with a point (0) or a comma (1). A number
// such as 1,234 is read as a decimal, and is in doubt until other numbers bear that out.
type decimalMarks struct {
	sure     [2]bool
	doubtful [2]*input.Value
}

const point, comma = 0, 1

func (d *decimalMarks) check(delimiter rune) error {
	doubt := d.doubtful[point]
	if !d.sure[comma] {
		doubt = nil
		if delimiter != ';' || d.sure[point] {
			doubt = d.doubtful[comma]
		}
	}
	if doubt == nil {
		return nil
	}
	return doubt.Errorf("%s could be a decimal or have a mark for thousands: write numbers without such marks, and all decimals with a point", doubt)
}

// spelling undoes what a spreadsheet's number formats add.
var spelling = strings.NewReplacer("−", "-", "\u00a0", "", "\u202f", "", "%", "e-2", " %", "e-2")

// Number reads a cell: a finite number with a decimal point or comma, a fraction or a percentage.
// name labels its error.
func (r *Row) Number(column int, name string) (float64, error) {
	cell := r.Cell(column)
	text, mark := cell, point
	x, err := strconv.ParseFloat(text, 64)
	if err != nil || !input.Finite(x) {
		text = spelling.Replace(text)
		if strings.LastIndexByte(text, ',') > strings.LastIndexByte(text, '.') {
			mark = comma
		}
		whole, fraction, _ := strings.Cut(text, ".,"[mark:mark+1])
		if groups := strings.Split(whole, ",."[mark:mark+1]); fraction != "" && len(groups[len(groups)-1]) == 3 {
			text = strings.Join(groups, "") + "." + fraction // as in 1,234.5
		}
		text = strings.Replace(text, ",", ".", 1)
		if x, err = input.Of(text).Number(); err != nil {
			return 0, r.At.Errorf("%s = %s: expected a finite number, such as 0.25 or 1/4", name, input.Of(cell))
		}
	}
	if whole, fraction, isDecimal := strings.Cut(strings.TrimLeft(text, "+-"), "."); isDecimal {
		if len(fraction) != 3 || len(whole) == 0 || len(whole) > 3 || whole[0] == '0' || strings.ContainsAny(fraction, "eE") {
			r.marks.sure[mark] = true
		} else if r.marks.doubtful[mark] == nil {
			r.marks.doubtful[mark] = &input.Value{Place: r.At, Data: cell}
		}
	}
	return x, nil
}

// Flag reads a cell that is true or false. An empty one is false.
func (r *Row) Flag(column int, name string) (bool, error) {
	cell := Name(r.Cell(column))
	if is, err := strconv.ParseBool(cmp.Or(cell, "false")); err == nil {
		return is, nil
	}
	is, err := (&input.Value{Place: r.At, Data: cell}).Bool()
	return is, input.Named(name, err)
}

// Name returns a cell as a name. A whole number that was saved as 3.0 is 3, and the apostrophe that
// keeps a spreadsheet from taking a name for a formula is dropped.
func Name(cell string) string {
	if len(cell) > 1 && cell[0] == '\'' && strings.Contains("=+-@", cell[1:2]) {
		return cell[1:]
	}
	if strings.Contains(cell, ".") { // 3,0 is likelier a row and a column
		if x, err := strconv.ParseFloat(cell, 64); err == nil && x == float64(int32(x)) {
			return strconv.Itoa(int(x))
		}
	}
	return cell
}
