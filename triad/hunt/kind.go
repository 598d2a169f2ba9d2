package hunt

import (
	"cmp"
	"math"
	"math/cmplx"
	"slices"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/cell"
	"example.com/triadlab.git/triad/internal/predict"
)

// A Kind is a property, besides instability, that a search asks of an MDP.
type Kind string

// The kinds.
const (
	Any         Kind = "any"
	TwoFeatures Kind = "two-features" // it has two features, and is stable with either alone
	Spiral      Kind = "spiral"       // the mode that grows fastest is a complex pair
	Binary      Kind = "binary"       // every feature is 0 or 1, as in tile coding
)

// Kinds returns every Kind, in the order in which they are sought.
func Kinds() []Kind { return []Kind{Any, TwoFeatures, Spiral, Binary} }

// canSeek reports whether a kind can be checked in this hunt. TwoFeatures and Spiral are read off
// one matrix M, and there are many in control, and where M depends on the step size.
func (h *hunt) canSeek(kind Kind) bool {
	oneMatrix := !h.taskSpec.Control && !h.pilot.DependsOnAlpha()
	return oneMatrix || kind == Any || kind == Binary
}

// leastMargin is more than rounding can give: it turns a double eigenvalue into a pair about 10⁻⁸ apart.
const leastMargin = 1e-6

// margin is positive if an unstable design is of the scorer's kind, and rises as it comes closer
// to being so. It has the units of instability.
func (s *scorer) margin(d design, task *cell.Task) float64 {
	switch s.kind {
	case TwoFeatures:
		if len(d.features[0]) != 2 {
			return worthless
		}
		_, first := s.spectrum(task, d.withoutFeature(1).features)
		_, second := s.spectrum(task, d.withoutFeature(0).features)
		return min(first, second)
	case Spiral:
		m, _ := s.spectrum(task, d.features)
		if len(m) < 2 {
			return worthless
		}
		if imag(m[0]) == 0 {
			return -cmplx.Abs(m[0] - m[1]) // two real eigenvalues must meet to become a pair
		}
		return math.Abs(imag(m[0]))
	}
	return math.Inf(1)
}

// spectrum returns the eigenvalues of a task's M under some features, in units of instability, with
// the fastest growing first, and the rate at which that one decays. It returns nil if there is no M.
func (s *scorer) spectrum(task *cell.Task, features [][]float64) (eigenvalues []complex128, decay float64) {
	other, mdp := *task, *task.MDP // a task's solution does not depend on the features
	other.MDP, mdp.Features = &mdp, sparse.FromRows(features)
	u, err := predict.UpdateOn(&other, s.cell.Settings, nil)
	if err != nil || u.Analyze(nil) != nil {
		return nil, worthless
	}
	unit := s.unit(u.Problem.Features)
	if unit == 0 {
		return nil, worthless
	}
	for _, m := range u.Analysis.Eigenvalues {
		eigenvalues = append(eigenvalues, m/complex(unit, 0))
	}
	if s.cell.Settings.Method.Batch { // a fit multiplies a mode by 1 − m
		slices.SortFunc(eigenvalues, func(a, b complex128) int { return cmp.Compare(cmplx.Abs(1-b), cmplx.Abs(1-a)) })
	}
	return eigenvalues, u.Margins()[0] / unit
}
