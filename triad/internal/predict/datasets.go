package predict

import (
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/theory"
)

// forecastDatasets serves a cell whose seeds each draw a dataset, and so have a mean update of their
// own. It returns the Forecast of the worst, which also tells the fate of each.
func forecastDatasets(c *cell.Cell, effort Effort) *Forecast {
	budget := max(1, runsCost(c)/4)
	if effort == Thorough {
		budget *= 4
	}
	var worst *Forecast
	var worstPath theory.Path
	var all Flow
	for run, spent := 0, 0.0; run < c.Runs() && spent < budget; run++ {
		one := c.ForRun(run)
		f := forecastWithin(one, effort, nil)
		if f.Unknown != nil {
			return f
		}
		path := f.path()
		if worst == nil || worse(path, worstPath) || path.Fate == worstPath.Fate && f.overshootsBefore(worst) {
			worst, worstPath = f, path
		}
		all.Paths = append(all.Paths, path)
		spent += f.spent + 1e-7*float64(c.Task.DatasetSize)
		if f.Update != nil {
			spent += f.MeanCost() + f.SpectrumCost()
		}
	}
	worst.Datasets, worst.runs = all, c.Runs()
	return worst
}

// Cell returns the cell that f is of. Where each seed draws a dataset, that is the run of the worst.
func (f *Forecast) Cell() *cell.Cell { return f.cell }

// path tells the fate of a single run's flow, and when it runs away if it does.
func (f *Forecast) path() theory.Path {
	path := theory.Path{Fate: f.Fate}
	if f.Flow.Paths != nil {
		path.Time = f.Flow.Paths[0].Time
	} else if f.Fate == theory.RunsAway {
		followed, _ := f.follow(newLinearField(f, true), 0, f.limit(), nil) // the time is 0 after an error
		path.Time = followed.Time
	}
	return path
}

// worse ranks paths by their fate, and those that run away by how soon they do.
func worse(a, b theory.Path) bool {
	if a.Fate == b.Fate {
		return a.Fate == theory.RunsAway && a.Time < b.Time
	}
	return Flow{[]theory.Path{a, b}}.fate() == a.Fate
}

// overshootsBefore reports that both settle, and that f's mean overshoots at a smaller step.
func (f *Forecast) overshootsBefore(other *Forecast) bool {
	return f.Fate.Settles() && f.Update != nil && f.Update.Analysis.MaxAlpha() < other.Update.Analysis.MaxAlpha()
}
