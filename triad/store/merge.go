package store

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/result"
)

// Read merges stored results, whichever program wrote them. A path is an output folder, the folder
// of one run inside it, or a file. The shards of a run merge into what the run gives unsharded, and
// runs of differently named experiments follow each other.
//
// Shards of one experiment that differ in program or settings are an error, and so are missing
// cells unless partial is set.
func Read(paths []string, partial bool, note Note) (Stored, error) {
	var faults input.Faults
	var runs []run
	for _, path := range paths {
		parts, err := readParts(path)
		faults.Add(err)
		for _, p := range parts {
			if i := slices.IndexFunc(runs, func(r run) bool { return r[0].Run == p.Run }); i >= 0 {
				runs[i] = append(runs[i], p)
			} else {
				runs = append(runs, run{p})
			}
		}
	}
	// The run with the most shards is taken as the one that was meant.
	bySize := slices.SortedStableFunc(slices.Values(runs), func(a, b run) int { return len(b) - len(a) })
	for i, r := range bySize {
		if j := slices.IndexFunc(bySize[:i], r.overlaps); j >= 0 {
			for _, p := range r {
				faults.Add(mismatch(p, bySize[j][0]))
			}
		}
	}
	if faults.Any() || len(runs) == 0 {
		return Stored{}, cmp.Or(faults.Err(), input.Errorf("no folder was named"))
	}
	var gaps []string
	merged := make([]Stored, len(runs))
	for i, r := range runs {
		merged[i] = r.merge(note)
		if merged[i].whole() {
			continue
		}
		for _, gap := range r.gaps() {
			if partial {
				note.printf("%v", gap)
				gaps = append(gaps, gap.Error())
			} else {
				faults.Add(gap)
			}
		}
		if !partial {
			faults.Add(input.Errorf("%d of %d cells are stored: finish the run, or see them with --partial",
				len(merged[i].Results), merged[i].planned()))
		}
	}
	all := concatenate(merged)
	all.Gaps = gaps
	return all, faults.Err()
}

// A run is parts with the same Run.
type run []*part

// overlaps reports whether two runs have an experiment of the same name.
func (r run) overlaps(other run) bool {
	names := other.experiments()
	return slices.ContainsFunc(r.experiments(), func(name string) bool { return slices.Contains(names, name) })
}

func (r run) experiments() []string {
	var names []string
	for _, e := range r[0].Experiments {
		names = append(names, e.Name)
	}
	for _, row := range r[0].Results { // --format json keeps rows alone
		names = append(names, row.Experiment)
	}
	return slices.Compact(names)
}

func (r run) merge(note Note) Stored {
	// The order in which the folders were named must not matter.
	slices.SortStableFunc(r, func(a, b *part) int { return cmp.Or(a.Shards-b.Shards, a.Shard-b.Shard) })
	if r[0].whole() {
		return r[0].Stored
	}
	var rows []result.Row
	kernels := map[string]bool{}
	for _, p := range r {
		rows = append(rows, p.Results...)
		maps.Copy(kernels, p.kernels)
	}
	if len(kernels) > 1 {
		note.printf("the cells ran on unlike processors (%s), whose rounding differs: a chaotic run may end far from where it would on another",
			strings.Join(slices.Sorted(maps.Keys(kernels)), ", "))
	}
	set := *r[0].Set
	set.Results = inOrder(rows)
	return Stored{r[0].Run, &set}
}

// inOrder sorts rows by their place in the plan, and keeps the last of those that share one.
func inOrder(rows []result.Row) []result.Row {
	last := map[int]int{}
	for i := range rows {
		if record := rows[i].Record; record != nil {
			last[record.Index] = i
		}
	}
	ordered := make([]result.Row, 0, len(last))
	for _, index := range slices.Sorted(maps.Keys(last)) {
		ordered = append(ordered, rows[last[index]])
	}
	return ordered
}

// concatenate joins runs of different experiments.
func concatenate(runs []Stored) Stored {
	if len(runs) == 1 {
		return runs[0]
	}
	all := Stored{Set: &result.Set{Version: result.Version}}
	var names, programs, commands []string
	for _, r := range runs {
		names, programs, commands = append(names, r.Run), append(programs, r.Program), append(commands, r.Command)
		for _, row := range r.Results {
			if row.Record != nil {
				row.Record.Index += all.planned()
			}
		}
		all.Results = append(all.Results, r.Results...)
		all.Experiments = append(all.Experiments, r.Experiments...)
		for _, env := range r.Environments {
			if !slices.ContainsFunc(all.Environments, func(e result.Environment) bool { return e.Key == env.Key }) {
				all.Environments = append(all.Environments, env)
			}
		}
	}
	all.Run = runs[0].build() + "-" + digest(names...)[:12]
	all.Program, all.Command = strings.Join(slices.Compact(programs), ", "), strings.Join(commands, "; ")
	return all
}
