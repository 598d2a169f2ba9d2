package escape

import (
	"regexp"
	"strings"
)

// Shell returns text as one word of a POSIX shell, in quotes if it needs them.
func Shell(text string) string {
	if plain, _ := regexp.MatchString(`^[\w./:+-][\w./:+,=-]*$`, text); plain {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
