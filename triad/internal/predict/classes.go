package predict

import "example.com/triadlab.git/triad/theory"

// maxClasses is the most closed classes that get a Forecast each.
const maxClasses = 32

// Classes returns the number of closed classes that sampled runs divide among, or 0 if there is one.
func (f *Forecast) Classes() int { return len(f.classes()) }

func (f *Forecast) findClasses() [][]int {
	// Control that never explores has only the classes of its latest policy, which do not hold a run.
	t := f.cell.Task
	if f.Data == nil || f.cell.Settings.Expected || t.Control && t.Explore(t.Epsilon) == 0 {
		return nil
	}
	return t.Classes(f.Data)
}

// RunFate returns the fate of the mean flow that a single run follows. That is Fate, unless each
// run stays in one of several closed classes: then it is the worst of theirs.
func (f *Forecast) RunFate() theory.Fate { return f.classFate() }

func (f *Forecast) findClassFate() theory.Fate {
	switch {
	case f.Unknown != nil:
		return theory.Undecided
	case f.Classes() == 0:
		return f.Fate
	case f.Classes() > maxClasses || f.Update != nil && len(f.Update.G) > maxRepeatedSize:
		return theory.Undecided
	}
	var all Flow
	for _, class := range f.classes() {
		part := forecastWithin(f.cell, f.effort, class)
		if part.Unknown != nil {
			part.Fate = theory.Undecided
		}
		all.Paths = append(all.Paths, theory.Path{Fate: part.Fate})
	}
	return all.fate()
}
