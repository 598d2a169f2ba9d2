package store

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// lostIndexes are the ways to lose an index; nil deletes it.
var lostIndexes = map[string][]byte{
	"deleted": nil, "empty": {}, "zeros": make([]byte, 99), "cut short": []byte(`{"latest":"0a-`),
	"no run": []byte("{}"), "outside": []byte(`{"latest":"0a","files":{"../x":[]}}`),
}

func loseIndex(t *testing.T, dir string, text []byte) {
	check(t, os.Remove(filepath.Join(dir, indexFile)))
	if text != nil {
		check(t, os.WriteFile(filepath.Join(dir, indexFile), text, 0o666))
	}
}

// setAside returns the contents of all the files that were set aside.
func setAside(t *testing.T, dir string) (all string) {
	paths, _ := filepath.Glob(filepath.Join(dir, asideDir, "*"))
	for _, path := range paths {
		all += contents(t, path)
	}
	return all
}

func TestALostIndexCostsNothing(t *testing.T) {
	for name, text := range lostIndexes {
		t.Run(name, func(t *testing.T) {
			dir, p := t.TempDir(), planOf(3)
			want := encoded(t, p.finish(t, dir, 1, 1).Stored)
			check(t, os.WriteFile(filepath.Join(dir, "report.md"), []byte("my edits"), 0o666))
			loseIndex(t, dir, text)
			s := p.finish(t, dir, 1, 1)
			if s.trained != 0 || read(t, dir) != want || contents(t, dir, "report.md") != s.Run {
				t.Errorf("trained %d cells; notes: %s", s.trained, s.notes)
			}
			if !strings.Contains(setAside(t, dir), "my edits") || !strings.Contains(s.notes, filepath.Join(dir, asideDir)) {
				t.Errorf("the edited report was not kept, or not named in %q", s.notes)
			}
			// The index is whole again, so an edit is left in place.
			check(t, os.WriteFile(filepath.Join(dir, "report.md"), []byte("more edits"), 0o666))
			_, err := p.run(dir, 1, 1, -1)
			wantError(t, err, "report.md was edited")
		})
	}
}

func TestALostIndexNeitherLosesNorShowsAnEarlierRun(t *testing.T) {
	dir := t.TempDir()
	earlier := encoded(t, planOf(2).finish(t, dir, 1, 1).Stored)
	loseIndex(t, dir, nil)
	planOf(4).finish(t, dir, 1, 2)
	planOf(4).finish(t, dir, 2, 2)
	if read(t, dir) != encoded(t, planOf(4).finish(t, t.TempDir(), 1, 1).Stored) || setAside(t, dir) != earlier {
		t.Error("want the new run in the folder, and the earlier one set aside")
	}
}

func TestShardsAreReadWithoutAnIndex(t *testing.T) {
	dir, p := t.TempDir(), planOf(4)
	p.finish(t, dir, 1, 2)
	first := p.finish(t, dir, 2, 2)
	want := read(t, dir)
	loseIndex(t, dir, lostIndexes["zeros"])
	if read(t, dir) != want {
		t.Error("the only run was not found")
	}
	second := planOf(6).finish(t, dir, 1, 2)
	loseIndex(t, dir, nil)
	_, err := Read([]string{dir}, false, nil)
	wantError(t, err, first.Run, second.Run)
}

// After a power cut, a folder lists what it did when it was last synced.
func TestEveryFileWouldSurviveAPowerCut(t *testing.T) {
	synced, sync := map[string]fs.FileInfo{}, syncDir
	t.Cleanup(func() { syncDir = sync })
	syncDir = func(dir string) error {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			synced[filepath.Join(dir, entry.Name())], _ = entry.Info()
		}
		return sync(dir)
	}
	root := t.TempDir()
	survives := func(when string) {
		check(t, filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
			if err == nil && path != root && filepath.Ext(path) != ".lock" && !os.SameFile(info, synced[path]) {
				t.Errorf("%s: %s would be lost", when, path)
			}
			return err
		}))
	}
	dir := filepath.Join(root, "new", "results")
	_, err := planOf(3).run(dir, 1, 1, 1)
	check(t, err)
	survives("in training")
	s := planOf(3).finish(t, dir, 1, 1)
	check(t, Publish(t.Context(), dir, s.Stored, report("figures/deep/a.svg", "1", "report.md", "2"), nil))
	survives("after the report")
	planOf(5).finish(t, dir, 1, 2)
	survives("after another run began")
}
