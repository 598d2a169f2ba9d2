package triad

import (
	"slices"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/result"
)

// SetViews replaces the figures and tables of stored results with those that the experiments of the
// same names ask for. It trains nothing and reads none of their settings. After an error, set is unchanged.
func SetViews(set *result.Set, experiments ...Experiment) error {
	rows := map[string][]*result.Row{}
	var names []string
	for i := range set.Results {
		name := set.Results[i].Experiment
		if rows[name] == nil {
			names = append(names, name)
		}
		rows[name] = append(rows[name], &set.Results[i])
	}
	var faults input.Faults
	described, matched := slices.Clone(set.Experiments), false
	for _, e := range experiments {
		if rows[e.Name] == nil {
			continue
		}
		views, err := e.StoredViews(rows[e.Name])
		faults.Add(err)
		i := slices.IndexFunc(described, func(d result.Experiment) bool { return d.Name == e.Name })
		if i < 0 { // rows from --format json come without their experiments
			i, described = len(described), append(described, result.Experiment{Name: e.Name, Cells: len(rows[e.Name])})
		}
		described[i].Views, matched = views, true
	}
	if !matched {
		return input.Errorf("none of those experiments is among the results, which are of %s: give one that name", input.Of(names))
	}
	if !faults.Any() {
		set.Experiments = described
	}
	return faults.Err()
}
