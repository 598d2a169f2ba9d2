// Package notation writes numbers, settings and lists the same way in tables, sentences, notes
// and figures.
package notation

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// Missing stands for a number that does not exist or is not finite.
const Missing = "–"

// Finite reports whether x is neither NaN nor infinite.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Number writes x for reading: three significant figures, or two with an exponent.
func Number(x float64) string {
	if size := math.Abs(x); size < 1e-3 || size >= 1e5 {
		return Digits(x, 2)
	}
	return Digits(x, 3)
}

// Digits writes x to so many significant figures, without trailing zeros. It never rounds the
// whole part of a number written without an exponent.
func Digits(x float64, digits int) string {
	switch size := math.Abs(x); {
	case !Finite(x):
		return Missing
	case x == 0:
		return "0"
	case size < 1e-4 || size >= 1e5:
		mantissa, exponent, _ := strings.Cut(strconv.FormatFloat(x, 'e', digits-1, 64), "e")
		power, _ := strconv.Atoi(exponent)
		return trimZeros(mantissa) + "e" + strconv.Itoa(power)
	default:
		decimals := max(0, digits-1-int(math.Floor(math.Log10(size))))
		return trimZeros(strconv.FormatFloat(x, 'f', decimals, 64))
	}
}

func trimZeros(s string) string {
	if !strings.Contains(s, ".") {
		return s
	}
	return strings.TrimSuffix(strings.TrimRight(s, "0"), ".")
}

// Setting writes a setting's value: in full if it looks typed by a person, else to so many figures.
func Setting(x float64, digits int) string {
	if x == math.Trunc(x) && math.Abs(x) < 1e9 {
		return Count(int(x))
	}
	if typed := Digits(x, 7); typed == Digits(x, 12) {
		return typed
	}
	return Digits(x, digits)
}

// Count writes n with commas between thousands.
func Count(n int) string {
	s := strconv.Itoa(n)
	for i := len(s) - 3; i > 0 && s[i-1] != '-'; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	return s
}

// Plural writes a count with its noun: "1 seed", "30 seeds".
func Plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Count(n) + " " + noun
}

// Percent writes a share in per cent, without the sign, with the decimals that keep it from 0 and 100.
func Percent(share float64) string {
	decimals := 0
	if margin := 100 * min(share, 1-share); margin > 0 && margin < 0.6 {
		decimals = -int(math.Floor(math.Log10(margin / 0.6)))
	}
	return strconv.FormatFloat(100*share, 'f', decimals, 64)
}

// List joins items as in "a, b and c". It counts those past the eighth instead of naming them.
func List(items []string) string {
	const most = 8
	if len(items) > most {
		return strings.Join(items[:most-1], ", ") + " and " + Count(len(items)-most+1) + " more"
	}
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " and " + items[len(items)-1]
}

// Sentences joins those of its arguments that are not empty.
func Sentences(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), " ")
}

// Capital begins a phrase of ours with a capital, unless it begins with a symbol.
func Capital(s string) string {
	if s == "" || s[0] < 'a' || s[0] > 'z' {
		return s
	}
	return strings.ToUpper(s[:1]) + s[1:]
}
