package store

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"

	"example.com/triadlab.git/internal/input"
)

func report(namesAndTexts ...string) map[string][]byte {
	files := map[string][]byte{}
	for i := 0; i < len(namesAndTexts); i += 2 {
		files[namesAndTexts[i]] = []byte(namesAndTexts[i+1])
	}
	return files
}

func TestOnlyOurOwnFilesAreReplacedOrRemoved(t *testing.T) {
	dir := t.TempDir()
	s := planOf(2).finish(t, dir, 1, 1)
	check(t, Publish(t.Context(), dir, s.Stored,
		report("edited.md", "1", "kept.md", "1", "old/deep/a.svg", "1", "shared/stale.svg", "1", "shared/edited.svg", "1"), nil))
	mine := []string{"edited.md", "shared/edited.svg", "taken.md"}
	for _, name := range mine {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte("mine"), 0o666))
	}
	for range 2 {
		err := Publish(t.Context(), dir, s.Stored, report("edited.md", "2", "kept.md", "2", "taken.md", "2"), nil)
		wantError(t, err, "edited.md was edited", "taken.md was edited")
	}
	for _, name := range mine {
		if contents(t, dir, name) != "mine" {
			t.Errorf("%s was overwritten", name)
		}
	}
	if got, want := visible(t, dir), "edited.md kept.md results.json shared shared/edited.svg taken.md"; got != want || contents(t, dir, "kept.md") != "2" {
		t.Errorf("the folder holds %s, want %s with a fresh kept.md", got, want)
	}
}

func TestForeignResultsAreRefusedBeforeTraining(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, resultsFile), []byte("mine"), 0o666))
	s, err := planOf(2).run(dir, 1, 1, -1)
	if !input.IsError(err) || s.trained > 0 || contents(t, dir, resultsFile) != "mine" {
		t.Errorf("got %v after %d cells, want bad input before any", err, s.trained)
	}
}

func TestAnUnfinishedRunShowsNoStaleReport(t *testing.T) {
	dir := t.TempDir()
	planOf(2).finish(t, dir, 1, 1)
	_, err := planOf(5).run(dir, 1, 1, 1)
	check(t, err)
	if got := visible(t, dir); got != "" {
		t.Errorf("the folder still shows %s", got)
	}
}

func TestAFailureToStageLeavesEveryOldFile(t *testing.T) {
	dir, full := t.TempDir(), errors.New("disk full")
	s := planOf(2).finish(t, dir, 1, 1)
	err := change(t.Context(), dir, nil, func(f *folder) error {
		return f.replace(map[string]func(io.Writer) error{
			"report.md": s.Encode, "z.svg": func(io.Writer) error { return full },
		})
	})
	if _, pending := os.Stat(filepath.Join(dir, pendingDir)); !errors.Is(err, full) || pending == nil || contents(t, dir, "report.md") != s.Run {
		t.Errorf("got %v; want the failure, the old report and no staged file", err)
	}
}

func TestPartialResultsNeverReplaceWholeOnes(t *testing.T) {
	dir, p := t.TempDir(), planOf(4)
	want := encoded(t, p.finish(t, dir, 1, 1).Stored)
	check(t, Publish(t.Context(), dir, p.finish(t, t.TempDir(), 1, 2).Stored, nil, nil))
	if contents(t, dir, resultsFile) != want {
		t.Error("results.json changed")
	}
	p.finish(t, dir, 1, 1) // and it still counts as ours
}

func TestNothingIsWrittenOutsideTheFolder(t *testing.T) {
	dir := t.TempDir()
	s := planOf(1).finish(t, dir, 1, 1)
	wantError(t, Publish(t.Context(), dir, s.Stored, report("../a.svg", ""), nil), "outside")
	wantError(t, Publish(t.Context(), dir, Stored{"../up", s.Set}, nil, nil), "cannot name a run")
}
