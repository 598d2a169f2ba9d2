package reports

import (
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"example.com/triadlab.git/internal/escape"
)

const longestWord = 44 // a longer word may be broken

// wrap makes s printable and breaks it into lines of at most limit columns, after any of the
// characters in breaks. A word may overrun a limit below longestWord.
func wrap(s string, limit int, breaks string) []string {
	s = escape.Line(s)
	if twwidth.Width(s) <= limit {
		return []string{s}
	}
	var lines []string
	line := ""
	for s != "" {
		word := s[:wordEnd(s, max(limit, longestWord), breaks)]
		s = s[len(word):]
		if line != "" && twwidth.Width(strings.TrimRight(line+word, " ")) > limit {
			lines, line = append(lines, strings.TrimRight(line, " ")), ""
		}
		line = strings.TrimLeft(line+word, " ")
	}
	return append(lines, strings.TrimRight(line, " "))
}

// wrapCaption breaks a caption between its parts, if that takes no more lines than between words.
// One that ends in a full stop is sentences, whose commas are no better a place.
func wrapCaption(s string) []string {
	lines := wrap(s, pageWidth, " ")
	if cut := strings.LastIndex(lines[0], ", "); len(lines) > 1 && cut > 0 && !strings.HasSuffix(lines[0], ",") && !strings.HasSuffix(s, ".") {
		rest := wrap(strings.TrimPrefix(escape.Line(s), lines[0][:cut+2]), pageWidth, " ")
		if strings.HasPrefix(escape.Line(s), lines[0]) && len(rest) < len(lines) {
			return append([]string{lines[0][:cut+1]}, rest...)
		}
	}
	return lines
}

// wordEnd returns the length in bytes of the first word of s and its break, cut at limit columns.
// The two sides of " = " make one word.
func wordEnd(s string, limit int, breaks string) int {
	width := 0
	for i, r := range s {
		width += twwidth.Width(string(r))
		if width > limit && r != ' ' {
			return i
		}
		inEquation := strings.HasPrefix(s[i:], " = ") || r == ' ' && strings.HasSuffix(s[:i], " =")
		if strings.ContainsRune(breaks, r) && !inEquation {
			return i + 1
		}
	}
	return len(s)
}
