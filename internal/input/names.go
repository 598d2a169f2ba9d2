package input

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/unicode/norm"
)

// fold removes the differences that Match ignores.
func fold(name string) string {
	name = strings.ToLower(strings.TrimSpace(norm.NFKC.String(name)))
	return strings.ReplaceAll(strings.ReplaceAll(name, "-", "_"), "behaviour", "behavior")
}

// Match returns the known name that name stands for. An exact match wins. Otherwise case, Unicode form,
// outer spaces, - against _ and behaviour against behavior are ignored, if that leaves one candidate.
func Match(name string, known []string) (string, bool) {
	for _, k := range known {
		if k == name {
			return k, true
		}
	}
	var names Names
	for _, k := range known {
		names.Add(k)
	}
	if i, ok := names.Find(name); ok {
		return names.List[i], true
	}
	return "", false
}

// Nearest returns the known name that is fewest edits from name: the first of equals, and "" if
// nothing is known. A name that begins or ends the other counts as between one and two edits away.
func Nearest(name string, known []string) string {
	nearest, _ := search(name, known)
	return nearest
}

// search also reports whether name could be a slip for the nearest: at most half of it is wrong.
func search(name string, known []string) (nearest string, alike bool) {
	const longest = 64 // bounds the quadratic cost of a comparison
	clip := func(s string) string { return fold(s[:min(len(s), longest)]) }
	typed, least := clip(name), 0
	for i, k := range known {
		folded := clip(k)
		distance := 2 * levenshtein.ComputeDistance(typed, folded)
		if overlaps(typed, folded) || overlaps(folded, typed) {
			distance = min(distance, 3)
		}
		if i == 0 || distance < least {
			nearest, least = k, distance
		}
	}
	return nearest, least <= max(utf8.RuneCountInString(typed), 2)
}

func overlaps(whole, part string) bool {
	return len(part) > 3 && (strings.HasPrefix(whole, part) || strings.HasSuffix(whole, part))
}

// Unknown returns the Error for a name that is not among the known ones of its kind. It offers
// the nearest if that is alike, and otherwise all of them, unless they are too many.
func (p Place) Unknown(kind, name string, known []string) error {
	message := fmt.Sprintf("unknown %s %s", kind, Of(name))
	if len(known) == 0 {
		return p.Errorf("%s: there are none", message)
	}
	const mostListed, longestList = 96, 1200
	nearest, alike := search(name, known)
	if !alike && len(known) <= mostListed {
		if list := strings.Join(known, ", "); len(list) <= longestList {
			return p.Errorf("%s: the choices are %s", message, list)
		}
	}
	return p.Errorf("%s: the nearest is %s", message, Of(nearest))
}

// Names numbers a list of names and matches them as Match does, in constant time.
// The zero value is an empty list.
type Names struct {
	List   []string
	exact  map[string]int
	folded map[string]int // -1 where ambiguous
}

// Add returns the number of name, and whether it is new.
func (n *Names) Add(name string) (int, bool) {
	if i, ok := n.exact[name]; ok {
		return i, false
	}
	if n.exact == nil {
		n.exact, n.folded = map[string]int{}, map[string]int{}
	}
	i, key := len(n.List), fold(name)
	n.List, n.exact[name] = append(n.List, name), i
	if _, taken := n.folded[key]; taken {
		n.folded[key] = -1
	} else {
		n.folded[key] = i
	}
	return i, true
}

// Find returns the number of the name that name stands for.
func (n *Names) Find(name string) (int, bool) {
	if i, ok := n.exact[name]; ok {
		return i, true
	}
	i, ok := n.folded[fold(name)]
	return i, ok && i >= 0
}
