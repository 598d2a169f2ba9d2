// Package input reads what users type and words the faults in it.
package input

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A Place is where a value was written: a line of a file, or a flag when Line is 0.
type Place struct {
	File string
	Line int
}

// An Error is a fault in the user's input, as opposed to a failure of the program.
type Error struct {
	Place
	Message string
}

func (e *Error) Error() string {
	if e.File == "" {
		return Printable(e.Message)
	}
	return Printable(e.Where() + ": " + e.Message)
}

// Where returns p as file:line, or only the file if it has no line.
func (p Place) Where() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// Errorf returns an Error at p. The message names the value and the way out.
func (p Place) Errorf(format string, args ...any) error {
	return &Error{p, fmt.Sprintf(format, args...)}
}

// Errorf returns an Error that has no place.
func Errorf(format string, args ...any) error { return Place{}.Errorf(format, args...) }

// IsError reports whether err is, or wraps, a fault in the input.
func IsError(err error) bool {
	var bad *Error
	return errors.As(err, &bad)
}

// Printable spells out the characters of s that a terminal would act on instead of showing.
func Printable(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}

// MaxFaults is the number of errors that one report lists.
const MaxFaults = 40

// Faults collects errors, so that a user sees them all at once. The zero value is ready to use.
type Faults struct {
	list []error
	more bool
}

// Add records err unless it is nil or a repeat.
func (f *Faults) Add(err error) {
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			f.Add(part)
		}
		return
	}
	switch {
	case err == nil || f.more || slices.ContainsFunc(f.list, func(old error) bool { return old.Error() == err.Error() }):
	case len(f.list) == MaxFaults:
		f.more = true
	default:
		f.list = append(f.list, err)
	}
}

// Any reports whether an error has been recorded.
func (f *Faults) Any() bool { return len(f.list) > 0 }

// Full reports whether further errors would go unlisted, so that a reader may stop.
func (f *Faults) Full() bool { return f.more }

// Err joins the errors in order of file and line. It is nil if there are none.
func (f *Faults) Err() error {
	place := func(err error) Place {
		if bad, ok := errors.AsType[*Error](err); ok {
			return bad.Place
		}
		return Place{}
	}
	list := slices.Clone(f.list)
	slices.SortStableFunc(list, func(a, b error) int {
		return cmp.Or(cmp.Compare(place(a).File, place(b).File), place(a).Line-place(b).Line)
	})
	if f.more {
		list = append(list, Errorf("stopped after %d errors", MaxFaults))
	}
	return errors.Join(list...)
}
