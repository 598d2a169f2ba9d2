package learn

import (
	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/theory"
)

func init() {
	Register(Method{
		Name:     "fitted-vi",
		Summary:  "fitted value iteration, or fitted Q-iteration: a least-squares fit to each backup",
		Equation: "w ← argmin over u of Σ ρ (r + γ v(s′; w) − v(s; u))²",
		Source:   "Sutton and Barto 2018, example 11.1",
		Tasks:    Prediction | Control,
		Own: []Setting{{
			Name: "period", Doc: "steps between fits; expected updates fit at every step",
			Default: 100.0, Min: 1, Max: 1e12, Whole: true,
		}, {
			Name: "epochs", Doc: "with a network, the steps of Rprop in each fit; 100 if unset",
			Min: 1, Max: 1e6, Whole: true,
		}},
		Batch:        true,
		FitsNetworks: true,
		New: func(s *Setup) Rule {
			work := make([]float64, 4*len(s.Values.Weights()))
			return &fitted{Setup: s, period: int(s.Number("period")), seen: map[fittedKey]int{}, work: work}
		},
		Title: func(c Config) string {
			if c.Control {
				return byPolicy("Fitted SARSA", "Fitted Q-iteration")(c)
			}
			return "Fitted VI"
		},
		Mean: fittedMean,
	})
}

// fitted refits to all the data so far, once a period. Among equally good fits it takes the one
// nearest the old weights, so that states which the data never reach keep their values.
type fitted struct {
	*Setup
	period, steps int
	data          []Move // one for each kind of transition: Probability is Σρ, and Reward the mean
	seen          map[fittedKey]int
	weight, miss  []float64 // by point: Σρ and Σρδ
	work          []float64 // four vectors as long as the weights
}

type fittedKey struct {
	from, to int32
	discount float64
}

func (r *fitted) Learn(t *Transition, _ float64) {
	if t.Ratio > 0 {
		key := fittedKey{int32(t.From), int32(t.To), t.Discount}
		at, ok := r.seen[key]
		if !ok {
			at, r.data = len(r.data), append(r.data, Move{Transition: *t})
			r.seen[key], r.data[at].Ratio = at, 1
		}
		m := &r.data[at]
		m.Probability += t.Ratio
		m.Reward += (t.Reward - m.Reward) * t.Ratio / m.Probability
	}
	r.steps++
	if r.steps%r.period == 0 {
		r.fit(r.data, func(int) float64 { return 1 })
	}
}

func (r *fitted) Sweep(p *Problem, _ float64) {
	r.fit(p.Moves, func(point int) float64 { return p.Visits[point] })
}

func (r *fitted) fit(moves []Move, visits func(point int) float64) {
	clear(r.weight)
	clear(r.miss)
	for _, m := range moves {
		if r.Control && r.OffPolicy {
			m.To, _ = r.Policy.Greedy(r.Values, m.To)
		}
		for len(r.weight) <= m.From {
			r.weight, r.miss = append(r.weight, 0), append(r.miss, 0)
		}
		share := visits(m.From) * m.Probability * m.Ratio
		r.weight[m.From] += share
		r.miss[m.From] += share * m.Delta(r.Values)
	}
	if r.Nonlinear {
		r.fitNetwork()
	} else {
		r.Values.Add(1, sparse.Dense(r.regress()))
	}
}

// regress solves (Σ weight x xᵀ) u = Σ miss x by conjugate gradients, which from zero find the
// solution of least norm. Where no point has two features the system is diagonal, and solved directly.
func (r *fitted) regress() []float64 {
	size := len(r.Values.Weights())
	clear(r.work)
	u, residual, image, direction := r.work[:size], r.work[size:2*size], r.work[2*size:3*size], r.work[3*size:]
	diagonal := true
	for point, miss := range r.miss {
		x := r.Values.Gradient(point)
		x.AddTo(residual, miss)
		diagonal = diagonal && len(x.Value()) <= 1
		if diagonal && len(x.Value()) == 1 {
			x.AddTo(image, r.weight[point]*x.Value()[0])
		}
	}
	if diagonal {
		for i, curvature := range image {
			if curvature > 0 {
				u[i] = residual[i] / curvature
			}
		}
		return u
	}
	unit := floats.Norm(residual, 2)
	if unit < 1e-290 {
		return u
	}
	floats.Scale(1/unit, residual) // keeps the squares below in range
	copy(direction, residual)
	square := 1.0
	for iteration, steepest := 0, 0.0; iteration < 4*size && square > 1e-26; iteration++ {
		clear(image)
		for point, weight := range r.weight {
			x := r.Values.Gradient(point)
			x.AddTo(image, weight*x.Dot(direction))
		}
		curvature, length := floats.Dot(direction, image), floats.Dot(direction, direction)
		steepest = max(steepest, curvature/length)
		if curvature <= 1e-13*steepest*length {
			break // only rounding is left, in a direction that no feature sees
		}
		floats.AddScaled(u, unit*square/curvature, direction)
		floats.AddScaled(residual, -square/curvature, image)
		previous := square
		square = floats.Dot(residual, residual)
		floats.AddScaledTo(direction, residual, square/previous, direction)
	}
	return u
}

// fittedMean is one fit: w ← w + C⁺ (g − A w).
func fittedMean(p *Problem, c Config) (Mean, error) {
	td, covariance := p.Project(p.Visits, p.Errors(ratio)), p.covariance(ratio)
	// Multiplying by C⁺ instead would leak rounding into the directions that C lacks.
	m, g := theory.LeastSquares(covariance, td.M), theory.LeastSquares(covariance, column(td.G))
	mean := Mean{System: theory.System{M: m, G: g.RawMatrix().Data}}
	if !c.Expected {
		mean.Period = int(c.Number("period"))
	}
	return mean, nil
}
