package store

import (
	"bytes"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"example.com/triadlab.git/triad/result"
)

var buildA, buildB = digest("a"), digest("b")

// A plan stands in for a triad.Plan. A cell's row follows from its ID.
type plan struct {
	name  string
	ids   []string
	build string
}

func planOf(cells int) plan {
	p := plan{name: "sweep", build: buildA}
	for i := range cells {
		p.ids = append(p.ids, fmt.Sprint("cell-", i))
	}
	return p
}

func (p plan) outline() *result.Set {
	return &result.Set{
		Version: result.Version, Program: "v1", Command: "triad run",
		Experiments:  []result.Experiment{{Name: p.name, Cells: len(p.ids)}},
		Environments: []result.Environment{{Key: "k", Name: "loop", File: "gamma = 0.9\n"}},
	}
}

func (p plan) row(i int) result.Row {
	return result.Row{
		ID: p.ids[i], Experiment: p.name, Verdict: result.Bounded, Notes: []result.Note{{Kind: result.Quoted, Text: "a\ttab, a\nline and <ρ>"}},
		Settings: map[string]any{"alpha": 1.0 / 3}, GrowthRate: result.None, Weights: result.Numbers([]float64{1e-300, 0.1}),
		Record: &result.Record{Index: i, Environment: "k"},
	}
}

// A session is what one process did.
type session struct {
	Stored
	trained int
	notes   string
}

type checker interface {
	Helper()
	Fatal(...any)
}

func check(t checker, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run does to a folder what the command line does, but stops after training so many cells.
func (p plan) run(dir string, shard, shards, limit int) (s session, err error) {
	note := func(text string) { s.notes += text + "\n" }
	j, err := open(context.Background(), dir, Job{p.outline(), p.ids, shard, shards, note}, p.build)
	if err != nil {
		return s, err
	}
	s.Stored = Stored{j.Run(), p.outline()}
	for i := shard - 1; i < len(p.ids); i += shards {
		row, ok := j.Load(p.ids[i])
		if !ok {
			if s.trained == limit {
				return s, j.Close()
			}
			row = p.row(i)
			s.trained++
			if err := j.Save(p.ids[i], row); err != nil {
				return s, err
			}
		}
		s.Results = append(s.Results, row)
	}
	if err := j.End(len(s.Results)); err != nil {
		return s, err
	}
	if err := j.Close(); err != nil || shards > 1 {
		return s, err
	}
	return s, Publish(context.Background(), dir, s.Stored, map[string][]byte{"report.md": []byte(j.Run())}, note)
}

func (p plan) finish(t checker, dir string, shard, shards int) session {
	t.Helper()
	s, err := p.run(dir, shard, shards, -1)
	check(t, err)
	return s
}

func encoded(t checker, r Stored) string {
	t.Helper()
	var b bytes.Buffer
	check(t, r.Encode(&b))
	return b.String()
}

func read(t checker, paths ...string) string {
	t.Helper()
	r, err := Read(paths, false, nil)
	check(t, err)
	return encoded(t, r)
}

func contents(t checker, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(text)
}

func journalOf(dir string, s session, shard, shards int) string {
	return filepath.Join(dir, storeDir, s.Run, journalName(shard, shards))
}

// visible lists what dir holds outside the store.
func visible(t *testing.T, dir string) string {
	t.Helper()
	var names []string
	check(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, err error) error {
		if name == storeDir {
			return fs.SkipDir
		}
		names = append(names, name)
		return err
	}))
	return strings.Join(names[1:], " ")
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func TestProcessesShareAFolder(t *testing.T) {
	dir, p := t.TempDir(), planOf(40)
	var group sync.WaitGroup
	sessions := make([]session, 8)
	for i := range sessions { // each shard twice
		group.Go(func() {
			var err error
			sessions[i], err = p.run(dir, i%4+1, 4, -1)
			if err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	trained := 0
	for _, s := range sessions {
		trained += s.trained
	}
	if trained != 40 {
		t.Errorf("trained %d cells, want each of 40 once", trained)
	}
	if read(t, dir) != encoded(t, p.finish(t, t.TempDir(), 1, 1).Stored) {
		t.Error("the shards differ from a single run")
	}
}

// Saving and loading 100,000 cells takes 100,000 times the time of one operation here.
func BenchmarkSaveAndResume(b *testing.B) {
	dir, p := b.TempDir(), planOf(b.N)
	p.finish(b, dir, 1, 1)
	p.finish(b, dir, 1, 1)
}
