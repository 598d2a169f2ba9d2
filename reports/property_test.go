package reports_test

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

func fitsTerminal(t failer, text string) {
	t.Helper()
	for line := range strings.Lines(text) {
		if width := twwidth.Width(strings.TrimSuffix(line, "\n")); width > 100 {
			t.Errorf("a line of %d columns: %s", width, line)
		}
	}
	if !strings.HasSuffix(text, "\n") {
		t.Errorf("no final newline")
	}
}

func pick[T any](r *rand.Rand, from ...T) T { return from[r.IntN(len(from))] }

// randomSet draws verdicts over a random grid of settings, and then keeps a random part of it, as
// a shard does. A cell may lack a setting, a record or a finite number.
func randomSet(r *rand.Rand, mostCells int) *result.Set {
	grid, swept := []settings{{}}, []string(nil)
	cells := pick(r, []int{7}, []int{3, 7}, []int{0, 1, 2, 3, 4, 5, 6, 7})
	for _, name := range []string{"method", "alpha", "gamma", "double", "lambda", "approximator"} {
		levels := pick(r, 1, 1, 2, 3, 14)
		if name == "double" || name == "approximator" {
			levels = min(levels, 2)
		}
		if levels == 1 || len(grid)*len(cells)*levels > mostCells {
			continue
		}
		var finer []settings
		for _, point := range grid {
			for i := range levels {
				value := map[string]any{"method": string(rune('a' + i)), "double": i == 1, "approximator": []string{"linear", "mlp"}[i%2]}[name]
				if value == nil {
					value = float64(i) / 16
				}
				finer = append(finer, maps.Clone(point))
				finer[len(finer)-1][name] = value
			}
		}
		grid, swept = finer, append(swept, name)
	}

	verdicts := []result.Verdict{result.Diverges, result.Bounded, result.Growing, result.Skipped}
	r.Shuffle(len(verdicts), func(i, j int) { verdicts[i], verdicts[j] = verdicts[j], verdicts[i] })
	verdicts, kept, isControl := verdicts[:1+r.IntN(4)], pick(r, 1, 1, 0.6, 0.1), r.IntN(3) == 0
	var rows []result.Row
	for _, env := range pick(r, []string{"one"}, []string{"one", "two"}) {
		for _, index := range cells {
			for _, point := range grid {
				if r.Float64() < kept {
					rows = append(rows, randomRow(r, cell(env, index, point), pick(r, verdicts...), isControl))
				}
			}
		}
	}
	set := setOf(rows, swept...)
	if r.IntN(3) == 0 {
		fill(set, func() result.Number { return pick(r, awkwardNumbers...) })
	}
	if r.IntN(4) == 0 {
		return set.Brief()
	}
	return set
}

func randomRow(r *rand.Rand, row result.Row, verdict result.Verdict, isControl bool) result.Row {
	if verdict == result.Diverges {
		row = diverged(row)
		row.DivergedRuns = 1 + r.IntN(row.Runs)
	}
	if row.Verdict = verdict; verdict == result.Diverges || verdict == result.Growing {
		row.Cause = pick(r, result.Structure, result.StepSize, result.Variance, result.Transient, result.UnknownCause)
	}
	if !row.Bootstrapping {
		delete(row.Settings, "lambda")
		delete(row.Settings, "method")
	}
	if isControl {
		row = control(row)
	}
	if verdict == result.Skipped {
		row.Runs, row.Record = 0, &result.Record{Environment: row.Env}
	}
	row.Theory.Verdict = pick(r, result.Stable, result.Unstable, result.StepTooLarge, result.Unknown)
	row.Notes = pick(r, nil, []result.Note{{Kind: result.Quoted, Text: "a note"}}, []result.Note{{Kind: result.NoOvershoot}})
	if _, has := row.Note(result.NoOvershoot); has {
		row.Disagreement = pick(r, "", string(result.NoOvershoot))
	}
	return row
}

func TestAnyResultsReadTheSameAfterStorage(t *testing.T) {
	t.Parallel()
	for seed := range uint64(80) {
		set := randomSet(rand.New(rand.NewPCG(seed, 1)), 200)
		back := readBack(t, set)
		for _, format := range reports.Formats() {
			text := write(t, set, format)
			if text != write(t, back, format) || notNumber.MatchString(text) {
				t.Errorf("%s changes in storage, or holds what is no number:\n%s", format, text)
			}
			if format == reports.Terminal {
				fitsTerminal(t, text)
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}

func TestAnyResultsMakeAReport(t *testing.T) {
	t.Parallel()
	for seed := range uint64(8) {
		set := randomSet(rand.New(rand.NewPCG(seed, 2)), 16)
		all := files(t, set)
		wellFormed(t, all)
		sameFiles(t, files(t, readBack(t, set)), all)
		if t.Failed() {
			t.Fatalf("seed %d", seed)
		}
	}
}
