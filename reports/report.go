package reports

import (
	"encoding/json"
	"io"
	"sync"

	"example.com/triadlab.git/triad/result"
)

// A Report is a set of results, arranged for reading. It can be written in several forms without
// arranging them again.
type Report struct {
	set     *result.Set
	outline func() outline
}

// New returns the report of set, which must not change afterwards.
func New(set *result.Set) *Report {
	return &Report{set, sync.OnceValue(func() outline { return outlineOf(set) })}
}

// Write writes the results. JSON and CSV hold every row. The other formats are for reading: tables,
// what each shows, and a summary in place of the rows of a sweep.
func (r *Report) Write(w io.Writer, s Style) error {
	switch s.Format {
	case JSON:
		brief := r.set.Brief()
		for i := range brief.Results {
			brief.Results[i].Notes = Worded(brief.Results[i].Notes)
		}
		return json.NewEncoder(w).Encode(brief)
	case CSV:
		return writeRows(w, r.set.Results)
	}
	if s.Short && r.outline().hasShortForm() {
		return r.outline().shortForm(s).Write(w, s)
	}
	return r.outline().document().Write(w, s)
}

// Write is short for New(set).Write(w, s).
func Write(w io.Writer, set *result.Set, s Style) error { return New(set).Write(w, s) }

// Files is short for New(set).Files().
func Files(set *result.Set) (map[string][]byte, error) { return New(set).Files() }
