package reports

import (
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mathext"

	"example.com/triadlab.git/internal/notation"
)

// A Cell is one entry of a Table. The zero Cell is empty.
type Cell struct {
	text     string
	tone     tone
	numeric  bool      // set flush right
	capitals bool      // written in capitals only to stand out
	unbroken bool      // never wrapped
	strong   bool      // in bold type
	order    []float64 // what a column sorts by, if not the first field
	fields   []field   // what CSV holds in place of the text; the first is what a column sorts by
}

// A field is one CSV column of a cell, headed by the table's header and the suffix.
type field struct {
	suffix string
	value  string
}

// A tone is the colour of a cell, by its class name on the page.
type tone string

const (
	toneGood    tone = "good"
	toneWarning tone = "warning"
	toneBad     tone = "bad"
)

// Text returns a cell of plain text.
func Text(s string) Cell { return Cell{text: s} }

// Mark returns a cell of text that is coloured as good or bad news where colour is on.
func Mark(s string, good bool) Cell {
	if good {
		return Cell{text: s, tone: toneGood}
	}
	return Cell{text: s, tone: toneBad}
}

// Num returns a cell that shows x as in 0.239, 12346 and 1.8e7, or a dash if it is not finite.
// CSV holds every digit.
func Num(x float64) Cell { return numeric(notation.Number(x), exact("", x)) }

// Fixed returns a cell that shows x with so many decimals, or as Num does from 10¹² on.
func Fixed(x float64, decimals int) Cell {
	if !notation.Finite(x) || x >= 1e12 || x <= -1e12 {
		return Num(x)
	}
	text := strconv.FormatFloat(x, 'f', decimals, 64)
	if strings.Trim(text, "-0.") == "" {
		text = strings.TrimPrefix(text, "-")
	}
	return numeric(text, exact("", x))
}

// Int returns a cell that shows n.
func Int(n int) Cell { return numeric(notation.Count(n), field{value: strconv.Itoa(n)}) }

// Share returns a cell that shows k out of n with its Interval, as in "3/30 (2–27%)".
// In CSV it takes four columns: k, n and the ends of the interval.
func Share(k, n int) Cell {
	if n <= 0 {
		return numeric(notation.Missing)
	}
	lo, hi := Interval(k, n)
	cell := fraction(k, n)
	cell.text += fmt.Sprintf(" (%s–%s%%)", notation.Percent(lo), notation.Percent(hi))
	cell.fields = append(cell.fields, exact(" low", lo), exact(" high", hi))
	return cell
}

// Interval returns the 95% Clopper–Pearson interval for k successes in n trials: the 2.5% quantile
// of Beta(k, n−k+1) and the 97.5% quantile of Beta(k+1, n−k).
func Interval(k, n int) (lo, hi float64) {
	lo, hi = 0, 1
	if 0 < k && k <= n {
		lo = mathext.InvRegIncBeta(float64(k), float64(n-k+1), 0.025)
	}
	if 0 <= k && k < n {
		hi = mathext.InvRegIncBeta(float64(k+1), float64(n-k), 0.975)
	}
	return lo, hi
}

func (c Cell) bold() bool { return c.strong || c.tone == toneBad }

// fraction shows k out of n where they are no random sample, and so have no interval.
func fraction(k, n int) Cell {
	return numeric(fmt.Sprintf("%d/%d", k, n), field{"", strconv.Itoa(k)}, field{" out of", strconv.Itoa(n)})
}

func numeric(text string, fields ...field) Cell {
	return Cell{text: text, numeric: true, unbroken: true, fields: fields}
}

// exact holds the shortest digits that read back as x, or nothing if x is not finite.
func exact(suffix string, x float64) field {
	if !notation.Finite(x) {
		return field{suffix: suffix}
	}
	return field{suffix, strconv.FormatFloat(x, 'g', -1, 64)}
}
