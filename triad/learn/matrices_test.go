package learn

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/theory"
)

// The matrices of this file were worked out by hand from the papers' equations, as forward views.
// They share nothing with the derivation, which goes by the mean of the traces.
func TestDerivedMeansEqualTheHandDerivedMatrices(t *testing.T) {
	everyMethod(t, 0, func(t *testing.T, m *Method, c Config, w *world, _ []Transition) {
		byHand := handDerived[m.Name]
		if m.Update == "" || c.Ridge > 0 && m.Name != "td" { // the ridge is one line, which serves every rule
			return
		}
		p := w.problem(t)
		want, err := byHand(p, c)
		if err != nil {
			t.Fatal(err)
		}
		got := meanOf(t, m, p, c)
		checkClose(t, got.M.RawMatrix().Data, want.M.RawMatrix().Data, 1e-12)
		checkClose(t, got.G, want.G, 1e-12)
		if !c.Control && want.Moments != nil && m.Name != "htd" {
			checkClose(t, got.Moments.Dense().RawMatrix().Data, want.Moments.Dense().RawMatrix().Data, 1e-12)
		}
	})
}

var handDerived = map[string]func(*Problem, Config) (Mean, error){
	"td": traceMean(fullTrace), "q-learning": traceMean(fullTrace), "sarsa": traceMean(fullTrace), "expected-sarsa": traceMean(fullTrace),
	"tree-backup": traceMean(func(c Config) cut {
		return cut{func(target, _ float64) float64 { return c.Lambda * target }, math.Inf(1)}
	}),
	"retrace": traceMean(func(c Config) cut { return cappedTrace(c.Lambda, 1, math.Inf(1)) }),
	"vtrace":  traceMean(func(c Config) cut { return cappedTrace(c.Lambda, c.Number("c_bar"), c.Number("rho_bar")) }),
	"abtd": traceMean(func(c Config) cut {
		zero := c.Number("xi_zero")
		xi := 2*c.Lambda*zero + max(0, 2*c.Lambda-1)*(c.Number("xi_max")-2*zero)
		return cut{func(target, behavior float64) float64 { return target * min(xi, 1/max(target, behavior)) }, math.Inf(1)}
	}),
	"tdc": tdcMean, "tdrc": tdcMean, "greedy-gq": tdcMean, "qrc": tdcMean,
	"gtd": gradientMean(func(a, _ *mat.Dense, _ Config) (_, _, _ mat.Matrix, _ float64) {
		return scaled(0, a), scaled(-1, a.T()), theory.Identity(a.RawMatrix().Rows), 0
	}),
	"gtd2": gtd2Mean, "proximal-gtd2": proximalMean, "htd": hybridMean, "etd": emphaticMean, "residual-gradient": residualMean,
}

func traceMean(of func(Config) cut) func(*Problem, Config) (Mean, error) {
	return func(p *Problem, c Config) (Mean, error) { return tracedMean(p, c, of(c)) }
}

// tdcMean has M = [A, C − Aᵀ; ηA, η (C + βI)].
var tdcMean = gradientMean(func(a, c *mat.Dense, config Config) (_, _, _ mat.Matrix, _ float64) {
	beta, _ := config.Own["beta"].(float64)
	return a, addScaled(c, -1, a.T()), addScaled(c, beta, theory.Identity(c.RawMatrix().Rows)), 1
})

// A cut is what tells the trace methods apart: how much of the trace survives an action, given
// its probabilities π and b, and the cap on the ratio that weights the TD error.
type cut struct {
	keep func(target, behavior float64) float64
	cap  float64
}

func (k cut) weight(t *Transition) float64 { return min(t.Ratio, k.cap) }

// fullTrace keeps λρ. Watkins's Q(λ) instead keeps λ after a greedy action, and nothing after another.
func fullTrace(c Config) cut {
	if c.Control {
		return cut{func(target, _ float64) float64 { return c.Lambda * math.Ceil(target) }, 1}
	}
	return cut{func(target, behavior float64) float64 { return c.Lambda * target / behavior }, math.Inf(1)}
}

func cappedTrace(lambda, onTrace, onError float64) cut {
	return cut{func(target, behavior float64) float64 { return lambda * min(onTrace, target/behavior) }, onError}
}

// tracedMean is M = Φᵀ D (I − K)⁻¹ (I − P) Φ + ridge I, where K(s, s′) is the mean of γ k.
func tracedMean(p *Problem, c Config, k cut) (Mean, error) {
	mean, err := emphasisedMean(p, c, k, p.Visits)
	if err == nil {
		addRidge(mean.M, c.Ridge)
	}
	return mean, err
}

// emphasisedMean is the mean of a trace rule that weights each point's update as given, not by D.
func emphasisedMean(p *Problem, c Config, k cut, weighting []float64) (Mean, error) {
	errors := p.Errors(k.weight)
	if c.Lambda == 0 {
		return Mean{System: p.Project(weighting, errors)}, nil
	}
	moment := func(power float64) *sparse.Matrix {
		return p.Chain(func(t *Transition) float64 {
			if !c.Control {
				return math.Pow(t.Discount*k.keep(t.Target, t.Behavior), power)
			}
			// A move leads to To as often as π picks it, but the trace goes on as often as b does.
			target, behavior := p.Target[t.To], p.Behavior[t.To]
			if behavior == 0 {
				return 0
			}
			return behavior / target * math.Pow(t.Discount*k.keep(target, behavior), power)
		})
	}
	errors, err := sparse.Resolve(moment(1), errors)
	if err != nil {
		return Mean{}, err
	}
	return Mean{System: p.Project(weighting, errors), Moments: moment(2)}, nil
}

// followOnDecay returns βρ as a function of the transition: 0 when the episode ends.
func followOnDecay(c Config) func(*Transition) float64 {
	beta, set := c.Own["beta"].(float64)
	return func(t *Transition) float64 {
		if set && t.Discount > 0 {
			return beta * t.Ratio
		}
		return t.Discount * t.Ratio
	}
}

// emphaticMean is the mean of TD(λ) with D replaced by the emphasis λ d + (1 − λ) f,
// where f = d + Bᵀ f and B(s, s′) is the mean of βρ.
func emphaticMean(p *Problem, c Config) (Mean, error) {
	decay := followOnDecay(c)
	backward := p.Chain(decay).Transpose()
	limit, err := sparse.ResolveVec(backward, p.Visits)
	if err != nil {
		return Mean{}, err
	}
	emphasis := func(dst, followOn []float64) []float64 {
		return floats.AddScaledTo(dst, floats.ScaleTo(dst, c.Lambda, p.Visits), 1-c.Lambda, followOn)
	}
	settled := emphasis(make([]float64, len(limit)), limit)
	mean, err := emphasisedMean(p, c, fullTrace(c), settled)
	if err != nil {
		return Mean{}, err
	}
	mean.Moments = p.Chain(func(t *Transition) float64 {
		return math.Pow(max(decay(t), c.Lambda*t.Discount*t.Ratio), 2)
	})
	return mean, nil
}

// gradientMean builds M = [ww, wh; ηA, η hh] and G = (share g, η g), from a method's blocks.
func gradientMean(blocks func(a, c *mat.Dense, config Config) (ww, wh, hh mat.Matrix, share float64)) func(*Problem, Config) (Mean, error) {
	return func(p *Problem, c Config) (Mean, error) {
		mean, err := tracedMean(p, c, fullTrace(c))
		if err != nil {
			return Mean{}, err
		}
		ww, wh, hh, share := blocks(mean.M, p.covariance(func(*Transition) float64 { return 1 }), c)
		mean.System = coupled(ww, wh, scaled(c.Eta, mean.M), scaled(c.Eta, hh), mean.G, share, c.Eta)
		return mean, nil
	}
}

// gtd2Mean has M = [0, −Aᵀ; ηA, ηC].
var gtd2Mean = gradientMean(func(a, c *mat.Dense, _ Config) (_, _, _ mat.Matrix, _ float64) {
	return scaled(0, a), scaled(-1, a.T()), c, 0
})

// hybridMean has M = [A, Abᵀ − Aᵀ; ηA, η Abᵀ], where Ab is the A of the behavior policy itself.
func hybridMean(p *Problem, c Config) (Mean, error) {
	mean, err := tracedMean(p, c, fullTrace(c))
	if err != nil {
		return Mean{}, err
	}
	onPolicy := *p
	onPolicy.Moves = make([]Move, len(p.Moves))
	for i, m := range p.Moves {
		m.Ratio = 1
		onPolicy.Moves[i] = m
	}
	b, err := tracedMean(&onPolicy, c, cut{func(_, _ float64) float64 { return c.Lambda }, math.Inf(1)})
	if err != nil {
		return Mean{}, err
	}
	a := mean.M
	mean.System = coupled(a, addScaled(b.M.T(), -1, a.T()), scaled(c.Eta, a), scaled(c.Eta, b.M.T()), mean.G, 1, c.Eta)
	return mean, nil
}

// proximalMean is the mean of (I − α Mₜ)(gₜ − Mₜ y), where Mₜ and gₜ are GTD2's on one transition.
// With a trace, it is GTD2's mean: the same to first order in α.
func proximalMean(p *Problem, c Config) (Mean, error) {
	mean, err := gtd2Mean(p, c)
	if err != nil || c.Lambda > 0 {
		return mean, err
	}
	exact := theory.System{M: mat.DenseCopyOf(mean.M), G: append([]float64(nil), mean.G...)}
	for _, m := range p.Moves {
		single := Problem{
			Visits:   []float64{1, 0},
			Moves:    []Move{{Transition: Transition{To: 1, Reward: m.Reward, Discount: m.Discount, Ratio: m.Ratio}, Probability: 1}},
			Features: sparse.FromRows([][]float64{denseRow(p.Features, m.From), denseRow(p.Features, m.To)}),
		}
		sample, err := gtd2Mean(&single, c)
		if err != nil {
			return Mean{}, err
		}
		share := -c.Alpha * p.Visits[m.From] * m.Probability
		exact.M = addScaled(exact.M, share, times(sample.M, sample.M))
		floats.AddScaled(exact.G, share, times(sample.M, column(sample.G)).RawMatrix().Data)
	}
	return Mean{System: exact, SmallStep: &mean.System}, nil
}

func denseRow(m *sparse.Matrix, i int) []float64 {
	_, cols := m.Dims()
	row := make([]float64, cols)
	m.Row(i).AddTo(row, 1)
	return row
}

// residualMean is M = E[ρ (x − γx′)(x − γx′)ᵀ]. With two samples it is Uᵀ D U, for U = (I − P) Φ.
func residualMean(p *Problem, c Config) (Mean, error) {
	points, size := p.Features.Dims()
	errors := p.Errors(ratio)
	s := p.Project(p.Visits, errors)
	// That was E[ρ δ x]. Take off E[ρ δ γ x′], by gathering γρδ at the point where it arrives.
	arriving := mat.NewDense(points, size+1, nil)
	for _, m := range p.Moves {
		share, row := p.Visits[m.From]*m.Probability*m.Ratio*m.Discount, arriving.RawRowView(m.To)
		if c.Switch("double_sampled") {
			sparse.Dense(errors.RawRowView(m.From)).AddTo(row, share)
			continue
		}
		p.Features.Row(m.From).AddTo(row, share)
		p.Features.Row(m.To).AddTo(row, -share*m.Discount)
		row[size] += share * m.Reward
	}
	ones := make([]float64, points)
	for i := range ones {
		ones[i] = 1
	}
	through := p.Project(ones, arriving)
	sparse.Dense(through.G).AddTo(s.G, -1)
	return Mean{System: theory.System{M: addScaled(s.M, -1, through.M), G: s.G}}, nil
}

// coupled returns the System of two vectors, with M = [a, b; c, d] and G = (top g, bottom g).
func coupled(a, b, c, d mat.Matrix, g []float64, top, bottom float64) theory.System {
	var upper, lower, m, both mat.Dense
	upper.Augment(a, b)
	lower.Augment(c, d)
	m.Stack(&upper, &lower)
	both.Stack(scaled(top, column(g)), scaled(bottom, column(g)))
	return theory.System{M: &m, G: both.RawMatrix().Data}
}
