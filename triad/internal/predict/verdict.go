package predict

import (
	"fmt"
	"math"

	"example.com/triadlab.git/internal/note"
	"example.com/triadlab.git/triad/result"
	"example.com/triadlab.git/triad/theory"
)

// Theory returns the prediction at one step size.
func (f *Forecast) Theory(alpha float64) result.Theory {
	if f.Unknown != nil {
		return result.NoTheory(f.Unknown.Error())
	}
	t := result.NoTheory("")
	flow := f.Flow
	if f.Datasets.Paths != nil {
		flow = f.Datasets
		t.Reason = fmt.Sprintf("for the dataset of seed %d, the least stable", f.cell.Seed(0))
	}
	t.FlowRuns, t.RunawayRuns, t.RunawayTime = len(flow.Paths), len(flow.Runaways()), result.Number(flow.RunawayTime())
	if f.Update != nil {
		f.addSpectrum(&t, alpha)
	}
	switch {
	case f.Fate == theory.RunsAway && (!f.DependsOnAlpha() || f.Grows(alpha) && f.StableBelow(alpha) == 0):
		t.Verdict = result.Unstable
	case f.Grows(alpha) || alpha > f.meanSquare():
		t.Verdict = result.StepTooLarge
	case f.Flow.Horizon() < f.Span(alpha, float64(f.cell.Settings.Steps)) || f.ownFate == theory.Undecided:
		t.Reason = fmt.Sprintf("the mean flow had neither run away nor settled after %d steps of its integrator, or the work allowed", maxSteps)
	default:
		t.Verdict = result.Stable
	}
	return t
}

// Notes returns what the numbers of a Theory do not show.
func (f *Forecast) Notes() []result.Note {
	followed := len(f.Flow.Paths)
	switch {
	case f.Unknown != nil:
	case len(f.Datasets.Paths) < f.runs:
		return []result.Note{note.New(result.FewDatasets, note.Values{"followed": len(f.Datasets.Paths), "runs": f.runs})}
	case f.Update == nil && followed < f.starts():
		return []result.Note{note.New(result.FewFlows, note.Values{"followed": followed, "runs": f.cell.Runs()})}
	case f.Update != nil && f.Fate == theory.RunsAway && f.Update.Analysis.Drifts && f.Update.Analysis.MinEigenvalue() == 0:
		return []result.Note{{Kind: result.SteadyDrift}}
	case f.Update != nil && !f.cell.Settings.Control && f.Update.Analysis.IsZero():
		return []result.Note{{Kind: result.ZeroMeanUpdate}}
	case f.Fate == theory.Undecided && followed == 0:
		return []result.Note{{Kind: result.OnTheEdge}}
	}
	return nil
}

// spectrumHolds reports that the matrix of Update tells what the weights do in the end. In control
// they may instead settle between two policies, or never leave along its unstable directions.
func (f *Forecast) spectrumHolds() bool {
	if f.Update == nil || f.Flow.Paths == nil {
		return f.Update != nil
	}
	return f.Fate == theory.RunsAway || f.Fate.Settles() && !f.Update.Analysis.Unstable()
}

// Grows reports that the mean update is known to be unstable at this step size.
func (f *Forecast) Grows(alpha float64) bool {
	switch {
	case f.overflows || f.ownFate == theory.RunsAway:
		return true
	case f.ownFate != "":
		return !f.Update.Analysis.Unstable() && f.Update.Grows(alpha)
	case f.Fate == theory.RunsAway && !f.DependsOnAlpha():
		return true
	}
	return f.spectrumHolds() && f.Update.Grows(alpha)
}

// addSpectrum fills in what follows from the matrix.
func (f *Forecast) addSpectrum(t *result.Theory, alpha float64) {
	u, c := f.Update, f.cell
	a := u.Analysis
	t.Derived, t.MinEigenvalue = u.Derived(), result.Number(a.MinEigenvalue())
	for _, m := range a.Eigenvalues {
		t.Eigenvalues = append(t.Eigenvalues, result.Eigenvalue{Re: result.Number(real(m)), Im: result.Number(imag(m))})
	}
	if !f.spectrumHolds() {
		return
	}
	// A flow may run away through policies that are each stable.
	if f.Flow.Paths != nil && f.Fate == theory.RunsAway && !u.Structural() {
		return
	}
	if !u.Direct && !f.overflows && c.Settings.AlphaDecay == 0 {
		t.GrowthRate = result.Number(u.GrowthRate(alpha))
	}
	if !u.method.Batch && !f.DependsOnAlpha() && !math.IsInf(a.MaxAlpha(), 1) {
		t.MaxAlpha, t.MaxAlphaMeanSquare = result.Number(a.MaxAlpha()), result.Number(f.meanSquare())
	}
	if w := f.FixedPoint(); w != nil {
		t.FixedPoint, t.FixedPointError = result.Numbers(w), result.Number(c.Task.ValueError(c.Approximator.Values(w), f.scale))
	}
}

// FixedPoint returns the weights at which the mean update rests, or nil. In control, a matrix's
// fixed point counts only if the flow has come to rest there, or ran away from it.
func (f *Forecast) FixedPoint() []float64 {
	if !f.spectrumHolds() || f.Update.Analysis.FixedPoint == nil {
		return nil
	}
	w := f.Update.Analysis.FixedPoint[:f.cell.Approximator.Size()]
	if f.Fate == theory.Hovers && !f.staysGreedy(f.cell.Approximator.Values(w)) {
		return nil
	}
	return w
}

// staysGreedy reports that f's greedy pairs are the best under some values, to rounding.
func (f *Forecast) staysGreedy(values []float64) bool {
	for state, best := range f.cell.Task.Greedy(nil, values) {
		if values[best] > values[f.Greedy[state]]+1e-9*f.scale {
			return false
		}
	}
	return true
}

// maxRepeatedSize is the most numbers to learn for which further spectra are taken, only to qualify the first.
const maxRepeatedSize = 64

// StableBelow returns the first of α/2, α/4, … at which a mean that depends on α is stable, or 0.
// A target network can be so at middling steps, although it is at neither small nor large ones.
func (f *Forecast) StableBelow(alpha float64) float64 {
	if !f.DependsOnAlpha() || len(f.Update.G) > maxRepeatedSize {
		return 0
	}
	c := *f.cell
	for range 16 {
		alpha /= 2
		c.Settings.Alpha = alpha
		if smaller := Under(&c, f.Greedy); smaller.Unknown == nil && !smaller.Grows(alpha) {
			return alpha
		}
	}
	return 0
}
