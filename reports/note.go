package reports

import (
	"slices"

	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// Words returns the sentence of each note, without its full stop.
func Words(notes []result.Note) []string { return study.Words(notes) }

// Worded returns a copy of the notes in which each has its Text.
func Worded(notes []result.Note) []result.Note {
	notes = slices.Clone(notes)
	for i := range notes {
		notes[i].Text = study.Word(notes[i])
	}
	return notes
}
