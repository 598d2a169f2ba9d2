package engine

import (
	"fmt"
	"html"
	"strings"

	"example.com/triadlab.git/internal/notation"
)

// markup is HTML in which all text has been escaped. The engine does without html/template, which
// calls methods by name: the linker would then keep every method of every library, and the static
// form would be 2 MB larger.
type markup string

// h is Sprintf for HTML. It escapes every argument that is not markup, so names and typed text stay
// text, between tags and in quoted attributes. Only a constant can be its format without a conversion.
func h(format markup, args ...any) markup {
	for i, arg := range args {
		switch arg.(type) {
		case markup, int, float64:
		default:
			args[i] = html.EscapeString(fmt.Sprint(arg))
		}
	}
	return markup(fmt.Sprintf(string(format), args...))
}

func each[T any](list []T, draw func(T) markup) markup {
	var b strings.Builder
	for _, item := range list {
		b.WriteString(string(draw(item)))
	}
	return markup(b.String())
}

func when(shown bool, m markup) markup {
	if shown {
		return m
	}
	return ""
}

// optional is h with one text, or nothing if that is empty.
func optional(format markup, text string) markup { return when(text != "", h(format, text)) }

// digits writes x to so many figures, with a true minus sign.
func digits(x float64, figures int) string {
	return strings.ReplaceAll(notation.Digits(x, figures), "-", "−")
}

func subscript(n int) string {
	return strings.Map(func(r rune) rune { return r - '0' + '₀' }, fmt.Sprint(n))
}

// weightName counts from 1, as figures do.
func weightName(j int) string { return "w" + subscript(j+1) }
