package theory

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// MaxSize is the largest M whose dense spectrum is computed: about a second's work.
const MaxSize = 640

// ErrOverflow is the error of a System whose entries are not finite.
var ErrOverflow = errors.New("the mean update overflows")

// An Analysis holds what follows from a System for every step size.
type Analysis struct {
	// Eigenvalues are those of M, by rising real part. Directions in which no update
	// moves, from redundant features or unvisited states, give exact zeros.
	Eigenvalues []complex128
	// FixedPoint is where the mean update rests, coming from the given start. It is nil if there is none.
	FixedPoint []float64
	// Drifts reports that g pushes y along a direction in which M does not push back, so that y
	// moves on for ever at a steady pace.
	Drifts bool

	system System
	moving []complex128 // the non-zero eigenvalues
	span   restriction  // the range of M
}

// The part of g outside the range of M is rounding below atRest. It is surely a drift only above
// drifting, since a direction whose rate is lost in rounding may hold the square root of that.
const atRest, drifting = 1e-8, 1e-5

// Analyze finds the spectrum of M and the fixed point. The start is padded with zeros.
func Analyze(s System, start []float64) (*Analysis, error) {
	if !finite(s.M.RawMatrix().Data) || !finite(s.G) {
		return nil, ErrOverflow
	}
	n := len(s.G)
	a := &Analysis{system: s.withoutRounding()}
	y := make([]float64, n)
	copy(y, start)

	// Every update lies in the range of M, so restrict the system to that. A zero eigenvalue
	// outlasts one restriction if it is defective, hence the loop.
	core, from, outside := a.system, y, 0.0
	var lifts []*mat.Dense
	for core.M != nil {
		r := restrict(core.M, core.Terms.M)
		if lifts == nil {
			a.span = r
		}
		if len(r.rows) == len(core.G) {
			break
		}
		outside = max(outside, core.outside(r))
		if r.lift == nil {
			core = System{}
			break
		}
		core, from, lifts = core.within(r, from), make([]float64, len(r.rows)), append(lifts, r.lift)
	}

	if core.M != nil {
		var err error
		if a.moving, err = eigenvalues(core.M); err != nil {
			return nil, err
		}
		shift := solve(core.M, column(core.Drift(from)))
		for _, lift := range slices.Backward(lifts) {
			shift = times(lift, shift)
		}
		floats.Add(y, shift.RawMatrix().Data)
	}
	a.Eigenvalues = append(make([]complex128, n-len(a.moving), n), a.moving...)
	slices.SortFunc(a.Eigenvalues, byRealPart)
	a.Drifts = outside > drifting
	if outside <= atRest && finite(y) {
		a.FixedPoint = y
	}
	return a, nil
}

// MinEigenvalue returns the least real part among the non-zero eigenvalues, or NaN if all are zero.
// The eigenvalue of a drift, which is zero, counts too.
func (a *Analysis) MinEigenvalue() float64 {
	least := math.NaN()
	if len(a.moving) > 0 {
		least = real(a.moving[0])
	}
	if a.Drifts && !(least < 0) {
		return 0
	}
	return least
}

// IsZero reports that M and g are both zero, so that the mean never moves.
func (a *Analysis) IsZero() bool { return a.span.lift == nil && a.FixedPoint != nil }

// Unstable reports that the mean runs away at every step size: an eigenvalue has a negative real
// part, or y drifts.
func (a *Analysis) Unstable() bool { return a.Drifts || a.MinEigenvalue() < 0 }

// MaxAlpha returns the step size below which the mean converges: the least 2 Re(m) / |m|².
// It is 0 for an unstable system.
func (a *Analysis) MaxAlpha() float64 {
	if a.Unstable() {
		return 0
	}
	limit := math.Inf(1)
	for _, m := range a.moving {
		limit = min(limit, 2*real(1/m))
	}
	return max(limit, 0)
}

// GrowthRate returns the largest log |1 − α m|: in the long run, the mean's distance from
// the fixed point is multiplied by e to this power at each update.
func (a *Analysis) GrowthRate(alpha float64) float64 {
	rate := math.Inf(-1)
	if len(a.moving) == 0 || a.Drifts {
		rate = 0
	}
	for _, m := range a.moving {
		re, im := alpha*real(m), alpha*imag(m)
		rate = max(rate, math.Log1p(max(re*(re-2)+im*im, -1))/2)
	}
	return rate
}

// Runaway returns the unit vector along which y grows fastest, with its largest entry positive.
// Where the weights spiral, it is the real part of the eigenvector. It is nil unless an eigenvalue
// has a negative real part.
func (a *Analysis) Runaway() []float64 {
	var eigen mat.Eigen
	if !(a.MinEigenvalue() < 0) || !eigen.Factorize(a.system.M, mat.EigenRight) {
		return nil
	}
	var vectors mat.CDense
	eigen.VectorsTo(&vectors)
	values := eigen.Values(nil)
	least := slices.Index(values, slices.MinFunc(values, byRealPart))
	direction, largest := make([]float64, len(values)), 0.0
	for i := range direction {
		direction[i] = real(vectors.At(i, least))
		if math.Abs(direction[i]) > math.Abs(largest) {
			largest = direction[i]
		}
	}
	floats.Scale(math.Copysign(1/floats.Norm(direction, 2), largest), direction)
	return direction
}
