package store

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
)

// difference says how a run differs from another.
func difference(run, other string) string {
	build, _, known := strings.Cut(run, "-")
	otherBuild, _, otherKnown := strings.Cut(other, "-")
	switch {
	case !known || !otherKnown: // rows from --format json do not say what made them
		return "another run"
	case build != otherBuild:
		return "another build of the program"
	}
	return "other settings or environments"
}

// String names a part by its shard and its file.
func (p *part) String() string {
	if p.Shards == 1 {
		return p.path
	}
	return fmt.Sprintf("shard %d/%d (%s)", p.Shard, p.Shards, p.path)
}

func mismatch(p, meant *part) error {
	detail := ""
	if p.Command != meant.Command {
		detail = fmt.Sprintf(" (%q against %q)", p.Command, meant.Command)
	}
	return input.Errorf("%v does not match %v: it comes from %s%s; run it again, or leave it out",
		p, meant, difference(p.Run, meant.Run), detail)
}

// gaps says why a run lacks cells. If its parts were split into different numbers of shards,
// the split with the most cells stored is taken as the intended one.
func (r run) gaps() []error {
	stored, shards := map[int]int{}, r[0].Shards
	for _, p := range r {
		stored[p.Shards] += len(p.Results)
		if stored[p.Shards] > stored[shards] {
			shards = p.Shards
		}
	}
	var gaps []error
	best := map[int]*part{}
	for _, p := range r {
		if p.Shards != shards {
			gaps = append(gaps, input.Errorf("%v belongs to a split into %d, and the others to one into %d", p, p.Shards, shards))
		} else if held := best[p.Shard]; held == nil || len(p.Results) > len(held.Results) {
			best[p.Shard] = p
		}
	}
	var missing []int
	for shard := 1; shard <= shards; shard++ {
		switch p := best[shard]; {
		case p == nil:
			missing = append(missing, shard)
			gaps = append(gaps, r.misplaced(shard, shards)...)
		case p.ended < 0:
			gaps = append(gaps, input.Errorf("%v is unfinished: run it again to resume", p))
		case len(p.Results) < p.ended:
			gaps = append(gaps, input.Errorf("%v is damaged and holds %d of its %d cells: run it again to restore them",
				p, len(p.Results), p.ended))
		}
	}
	switch len(missing) {
	case 0:
		return gaps
	case 1:
		return slices.Insert(gaps, 0, input.Errorf("shard %d/%d is missing", missing[0], shards))
	}
	return slices.Insert(gaps, 0, input.Errorf("shards %s of %d are missing", ranges(missing), shards))
}

// misplaced looks for a missing shard among the other runs of the same store, and says how it differs.
func (r run) misplaced(shard, shards int) []error {
	root := filepath.Dir(filepath.Dir(r[0].path))
	if filepath.Base(root) != storeDir {
		return nil
	}
	var found []error
	names, _ := fs.Glob(os.DirFS(root), "*/"+journalName(shard, shards))
	for _, name := range names {
		if other := filepath.Dir(name); other != r[0].Run {
			found = append(found, input.Errorf("shard %d/%d (%s) does not match: it comes from %s",
				shard, shards, filepath.Join(root, name), difference(other, r[0].Run)))
		}
	}
	return found
}

// ranges writes rising numbers as sbatch --array takes them: 2,5-7.
func ranges(numbers []int) string {
	var parts []string
	for len(numbers) > 0 {
		n := 1
		for n < len(numbers) && numbers[n] == numbers[0]+n {
			n++
		}
		text := strconv.Itoa(numbers[0])
		if n > 1 {
			text += "-" + strconv.Itoa(numbers[n-1])
		}
		parts, numbers = append(parts, text), numbers[n:]
	}
	return strings.Join(parts, ",")
}
