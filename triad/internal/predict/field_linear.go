package predict

import (
	"example.com/triadlab.git/triad/theory"
)

// A linearField is the mean update g − M y of a table or of linear features. In control, M and g
// are those of the policy that is greedy at y.
type linearField struct {
	forecast *Forecast
	systems  *policyCache[theory.System]
	size     int // of y
	cost     float64
}

// newLinearField returns the field of f's Update: as α → 0, or else at the cell's own α.
func newLinearField(f *Forecast, smallStep bool) *linearField {
	system := func(u *Update) theory.System {
		if smallStep && u.SmallStep != nil {
			return *u.SmallStep
		}
		return u.System
	}
	l := &linearField{forecast: f, size: len(system(f.Update).G)}
	meanCost := f.MeanCost()
	l.systems = newPolicyCache(l.size*l.size, func(greedy []int) (theory.System, error) {
		l.cost += meanCost
		data, err := f.dataUnder(greedy)
		if err != nil {
			return theory.System{}, err
		}
		u, err := f.updateUnder(data)
		if err != nil {
			return theory.System{}, err
		}
		return system(u), nil
	})
	return l
}

func (l *linearField) start(weights []float64) []float64 {
	return l.forecast.Update.start(weights)[:l.size]
}

func (l *linearField) at(y []float64) (theory.Local, error) {
	c := l.forecast.cell
	l.cost += l.stepCost() / 2
	values := make([]float64, c.Approximator.Points)
	c.Approximator.Gradients().MulVec(values, y[:c.Approximator.Size()])
	system, err := l.systems.get(greedyIn(c.Task, values))
	if err != nil {
		return theory.Local{}, err
	}
	linearize := func() theory.Implicit { return theory.NewImplicit(system.M) }
	return theory.Local{Drift: system.Drift(y), Values: values, Linearize: linearize}, nil
}

func (l *linearField) spent() float64 { return l.cost }

func (l *linearField) stepCost() float64 {
	size := float64(l.size)
	return 2e-6 + flop*(size*size*size/8+8*size*size+4*float64(l.forecast.cell.Approximator.Gradients().NonZeros()))
}
