package experiment

import (
	"slices"

	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// notesOn says where a cell is not quite what its settings suggest.
func notesOn(s *setting.Settings, t *cell.Task, changed setting.Specs) []result.Note {
	notes := []result.Note{}
	add := func(kind result.NoteKind) { notes = append(notes, result.Note{Kind: kind}) }
	usual := learn.Lookup("q-learning") // it reads every setting that users expect of any method
	for _, spec := range changed {
		switch {
		case spec.Name == "dataset" && !s.OffPolicy:
			add(result.OnPolicyIgnoresDataset)
		case spec.Used(s) || !slices.Contains(usual.Uses, spec.Name):
		case spec.Name != "replay" && slices.Contains(s.Method.Uses, spec.Name): // it goes with another, as priority does with replay
		case spec.Name == "replay" && !s.OffPolicy:
			add(result.OnPolicyIgnoresReplay)
		case spec.Name == "replay" && s.Expected:
			add(result.ExpectedIgnoresReplay)
		case s.Bootstrapping:
			notes = append(notes, note.New(result.IgnoredSetting, note.Values{"method": s.Method.Name, "setting": spec.Name}))
		}
	}
	switch {
	case !s.OffPolicy:
	case s.Offline():
		if !s.Bootstrapping && (s.Log == nil || slices.ContainsFunc(t.Dataset.Steps, func(s cell.Step) bool { return s.Last && !s.Done })) {
			add(result.TruncatedReturns)
		}
	case !s.Control && !t.Independent && slices.Equal(t.Target, t.Acting):
		add(result.BehaviorIsTarget)
	case s.Control && s.N > 1:
		add(result.UncorrectedNStep)
	case s.Control && t.Explore(t.Epsilon) == 1 && slices.Contains(t.Explorer, 0):
		add(result.UntakenActions)
	}
	return notes
}
