package pages

import (
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/figure"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// figures draws the mean update, the backup with its projection, and the MDP, as far as each is small enough.
func (x explanation) figures() []*Figure {
	figures := slices.DeleteFunc([]*Figure{x.flow(), x.projection()}, func(f *Figure) bool { return f == nil })
	return append(figures, figure.OfEnvironment(&x.Environment, x.initialEstimates(), "the initial estimates")...)
}

func (x explanation) flow() *Figure {
	if x.Direct || !x.hasMatrix() {
		return nil
	}
	u := figure.MeanUpdate{Matrix: floatRows(x.Matrix), Vector: result.Floats(x.Vector), Start: x.Initial, Step: study.MeanStep(x.cell)}
	for i := range x.Weights {
		u.Names = append(u.Names, x.weightName(i))
	}
	u.Names = append(u.Names, "the rule's second weight")
	f := figure.Flow(u, nil)
	if f == nil {
		return nil
	}
	f.Title = cellTitle(x.Env, x.cell)
	if x.control() {
		f.Caption += " The greedy policy is held at the one with which the mean update ends."
	}
	return f
}

func (x explanation) projection() *Figure {
	b := figure.Backups{Backup: floatRows(x.Backups), Projection: floatRows(x.Projections)}
	for _, p := range x.Points {
		b.Names, b.Start, b.True = append(b.Names, pointName(p)), append(b.Start, float64(p.Start)), append(b.True, float64(p.True))
		if x.Weights == 1 {
			b.Feature = append(b.Feature, 0)
			for _, f := range p.Features {
				b.Feature[len(b.Feature)-1] = f.Value
			}
		}
	}
	f := figure.Projection(b)
	if f != nil { // the picture is the same under every method
		f.Title = x.Env + ": the Bellman backup and its projection, γ = " + notation.Setting(study.Number(x.cell, "gamma"), 6)
	}
	return f
}

// initialEstimates gives each state its estimate, or in control that of its greedy action.
func (x explanation) initialEstimates() *result.Estimates {
	e := &result.Estimates{}
	for i, p := range x.Points {
		if i == 0 || p.State != x.Points[i-1].State {
			e.Values, e.Actions = append(e.Values, p.Start), append(e.Actions, p.Action)
		} else if last := len(e.Values) - 1; p.Start > e.Values[last] {
			e.Values[last], e.Actions[last] = p.Start, p.Action
		}
	}
	return e
}

func floatRows(rows [][]result.Number) [][]float64 {
	converted := make([][]float64, len(rows))
	for i, row := range rows {
		converted[i] = result.Floats(row)
	}
	return converted
}
