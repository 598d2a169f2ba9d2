package triad_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

type settings = map[string]any

// fataler is what the helpers need of testing.T and of rapid.T.
type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

var fullTriad = settings{"approximation": true, "bootstrapping": true, "off_policy": true}

func merged(parts ...settings) settings {
	all := settings{}
	for _, part := range parts {
		maps.Copy(all, part)
	}
	return all
}

func rowsOf(t fataler, e triad.Experiment) []result.Row {
	t.Helper()
	p, err := triad.NewPlan(e)
	if err != nil {
		t.Fatalf("plan: %v", err)
	}
	set, err := p.Run(context.Background(), triad.Options{})
	if err != nil {
		t.Fatalf("run: %v", err)
	}
	return set.Results
}

func run(t fataler, parts ...settings) []result.Row {
	t.Helper()
	return rowsOf(t, triad.Experiment{Settings: merged(parts...)})
}

func runOne(t fataler, parts ...settings) result.Row {
	t.Helper()
	rows := run(t, parts...)
	if len(rows) != 1 {
		t.Fatalf("%d rows, want 1", len(rows))
	}
	return rows[0]
}

func label(r result.Row) string {
	return fmt.Sprintf("%s, approximation %v, %s, off-policy %v", r.Env, r.Approximation, r.Rule, r.OffPolicy)
}

func isFullTriad(r result.Row) bool { return r.Approximation && r.Bootstrapping && r.OffPolicy }

func plain(numbers []result.Number) []float64 {
	values := make([]float64, len(numbers))
	for i, n := range numbers {
		values[i] = float64(n)
	}
	return values
}

// gap returns the largest difference between two lists, or +Inf if one holds NaN.
func gap(a, b []float64) float64 {
	if len(a) != len(b) || floats.HasNaN(a) || floats.HasNaN(b) {
		return math.Inf(1)
	}
	return floats.Distance(a, b, math.Inf(1))
}

func near(t *testing.T, name string, got result.Number, want, tolerance float64) {
	t.Helper()
	if !(math.Abs(float64(got)-want) <= tolerance) {
		t.Errorf("%s = %v, want %v ± %v", name, got, want, tolerance)
	}
}

// fromText reads an environment file.
func fromText(t *testing.T, text string) *envs.MDP {
	t.Helper()
	m, err := envs.Open(write(t, t.TempDir(), "env.toml", text), "", nil)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// says reports that a row has a note of some kind. Every row says "".
func says(r result.Row, kind result.NoteKind) bool {
	_, has := r.Note(kind)
	return has || kind == ""
}
