// Package store keeps results in a folder: durably while they are trained, and in a form that
// shards on many machines can be merged from.
//
// [Open] returns the [Journal] that a plan saves its cells to and resumes from. [Publish] writes
// results.json and the report. [Read] merges what folders hold.
//
//	results.json, report…        the latest run, once it is whole
//	triad-store/index.json       which run is the latest, and a digest of each file above
//	triad-store/RUN/2-of-8.log   the journal of one shard of one run
//	triad-store/RUN/results.json the results of a run that another has replaced
//	triad-store/set-aside/       files that were replaced while index.json was damaged or missing
package store

import (
	"fmt"
	"strings"

	"example.com/triadlab.git/triad/result"
)

const (
	storeDir    = "triad-store"
	resultsFile = "results.json"
)

// A Note is told what the user should know, a sentence at a time. It may be nil.
type Note func(string)

func (n Note) printf(format string, args ...any) {
	if n != nil {
		n(fmt.Sprintf(format, args...))
	}
}

// Stored is a Set with the name of the run that made it: the contents of results.json.
type Stored struct {
	// Run is a digest of the executable, a dash, and a digest of the plan.
	Run string `json:"run"`
	*result.Set
}

// planned returns the number of cells in the whole run.
func (r Stored) planned() int {
	cells := 0
	for _, e := range r.Experiments {
		cells += e.Cells
	}
	return cells
}

func (r Stored) whole() bool { return len(r.Results) >= r.planned() }

// build returns the part of Run that stands for the executable.
func (r Stored) build() string {
	build, _, _ := strings.Cut(r.Run, "-")
	return build
}
