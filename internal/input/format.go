package input

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"
)

// String returns v as TOML for a message, cut short if it is long.
func (v *Value) String() string {
	const longest = 80
	text := v.TOML()
	if short := fmt.Sprintf("%.*s", longest, text); short != text {
		return short + "…"
	}
	return text
}

// TOML returns v on one line, in a form that ParseTOML reads back to the same Plain value.
func (v *Value) TOML() string {
	var parts []string
	switch data := v.Data.(type) {
	case string:
		return quote(data)
	case float64:
		return formatFloat(data)
	case []*Value:
		for _, item := range data {
			parts = append(parts, item.TOML())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	case *Table:
		for i, key := range data.Keys {
			parts = append(parts, Key(key)+" = "+data.Values[i].TOML())
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	return fmt.Sprint(v.Data)
}

func formatFloat(x float64) string {
	switch {
	case !Finite(x):
		return strings.ToLower(strings.TrimPrefix(fmt.Sprint(x), "+"))
	case x == math.Trunc(x) && math.Abs(x) < 1e15:
		return strconv.FormatInt(int64(x), 10)
	}
	return strconv.FormatFloat(x, 'g', -1, 64)
}

// Key returns name as a TOML key, in quotes only if it needs them.
func Key(name string) string {
	special := func(r rune) bool {
		return r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-'
	}
	if name != "" && !strings.ContainsFunc(name, special) {
		return name
	}
	return quote(name)
}

// quote differs from strconv.Quote in using only the escapes that TOML has.
func quote(s string) string {
	var b strings.Builder
	b.Grow(len(s) + 2)
	b.WriteByte('"')
	for _, r := range s {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.IsGraphic(r):
			b.WriteRune(r)
		case r <= math.MaxUint16:
			fmt.Fprintf(&b, `\u%04X`, r)
		default:
			fmt.Fprintf(&b, `\U%08X`, r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
