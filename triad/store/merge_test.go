package store

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/triadlab.git/internal/input"
)

func TestShardsMergeIntoASingleRun(t *testing.T) {
	p := planOf(5)
	want := encoded(t, p.finish(t, t.TempDir(), 1, 1).Stored)
	for _, shards := range []int{2, 3, 7} { // 7 leaves two shards empty
		var dirs []string
		for shard := shards; shard > 0; shard-- {
			dirs = append(dirs, t.TempDir())
			p.finish(t, dirs[len(dirs)-1], shard, shards)
		}
		if got := read(t, append(dirs, dirs[0])...); got != want {
			t.Errorf("%d shards, one named twice:\n%s\nwant:\n%s", shards, got, want)
		}
	}
}

func TestGapsAreNamed(t *testing.T) {
	dir, p := t.TempDir(), planOf(16)
	other := planOf(17)
	other.finish(t, dir, 6, 8)
	p.finish(t, dir, 1, 8)
	_, err := p.run(dir, 3, 8, 1)
	check(t, err)
	damaged := journalOf(dir, p.finish(t, dir, 4, 8), 4, 8)
	check(t, os.WriteFile(damaged, []byte(strings.Replace(contents(t, damaged), "cell-3", "cell-9", 1)), 0o666))
	p.finish(t, dir, 8, 8)

	_, err = Read([]string{dir}, false, nil)
	wantError(t, err, "shards 2,5-7 of 8 are missing", "3-of-8.log) is unfinished", "4-of-8.log) is damaged and holds 1 of its 2",
		"6-of-8.log) does not match: it comes from other settings", "6 of 16 cells")
	notes := ""
	partial, err := Read([]string{dir}, true, func(text string) { notes += text })
	if err != nil || len(partial.Results) != 6 || !strings.Contains(notes, "2,5-7") {
		t.Errorf("partial: got %v and notes %q, want 6 rows and the gaps", err, notes)
	}
}

func TestMismatchedShardsAreNamed(t *testing.T) {
	p, rebuilt, changed := planOf(6), planOf(6), planOf(6)
	rebuilt.build, changed.ids[0] = buildB, "other"
	second, third := t.TempDir(), t.TempDir()
	p.finish(t, second, 2, 3)
	p.finish(t, third, 3, 3)
	for _, c := range []struct {
		plan
		shards int
		want   string
	}{{rebuilt, 3, "another build"}, {changed, 3, "other settings"}, {p, 6, "a split into 6"}} {
		first := t.TempDir()
		s := c.finish(t, first, 1, c.shards)
		_, err := Read([]string{first, second, third}, false, nil)
		wantError(t, err, c.want, journalOf(first, s, 1, c.shards))
	}
}

func TestUnlikeProcessorsAreNoted(t *testing.T) {
	dir, p := t.TempDir(), planOf(2)
	p.finish(t, dir, 1, 2)
	j, err := open(t.Context(), dir, Job{p.outline(), p.ids, 2, 2, nil}, buildA)
	check(t, err)
	check(t, j.append("neon:key", p.row(1)))
	check(t, j.Close())
	notes := ""
	if _, err := Read([]string{dir}, false, func(text string) { notes += text }); err != nil || !strings.Contains(notes, "neon") {
		t.Errorf("got %v and notes %q, want a note on the processors", err, notes)
	}
}

func TestDifferentExperimentsFollowEachOther(t *testing.T) {
	a, b := t.TempDir(), t.TempDir()
	planOf(2).finish(t, a, 1, 1)
	plan{"second", []string{"x"}, buildB}.finish(t, b, 1, 1)
	all, err := Read([]string{a, b}, false, nil)
	check(t, err)
	if rows := all.Results; len(rows) != 3 || rows[2].ID != "x" || rows[2].Record.Index != 2 || len(all.Experiments) != 2 || len(all.Environments) != 1 {
		t.Errorf("got %s", encoded(t, all))
	}
}

func TestUnreadableResultsAreBadInput(t *testing.T) {
	for text, want := range map[string]string{
		``:                                      "not a JSON object",
		`[1]`:                                   "not a JSON object",
		`{"name": "x"}`:                         `"version" and "results"`,
		`{"version": 3, "results": {"a": 1}}`:   "use a newer program",
		`{"version": 1, "results": [{"id": "a"`: "row 1",
		`{"version": 1, "results": [null]}`:     "no id",
	} {
		dir := t.TempDir()
		check(t, os.WriteFile(filepath.Join(dir, resultsFile), []byte(text), 0o666))
		_, err := Read([]string{dir}, false, nil)
		wantError(t, err, want, resultsFile)
		if !input.IsError(err) {
			t.Errorf("%s: %v is not bad input", text, err)
		}
	}
	_, err := Read([]string{t.TempDir(), "absent"}, false, nil)
	wantError(t, err, "holds no stored results", "absent")
}
