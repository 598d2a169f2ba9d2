package theory

import (
	"cmp"
	"errors"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// The QR algorithm finds each eigenvalue to about 10⁻¹⁶ of the largest. One is trusted down to this
// share of the largest, and within this factor of a shift.
const trusted, reach = 1e-9, 1e6

// eigenvalues returns those of an invertible m, by rising real part.
//
// Rarely visited states give eigenvalues far below the rounding of the largest. Those near a size σ
// are found apart, from σ (m + σI)⁻¹, whose eigenvalues are σ / (λ + σ).
func eigenvalues(m *mat.Dense) ([]complex128, error) {
	candidates, err := plainEigenvalues(m)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(candidates, bySize)
	n := len(candidates)
	var found []complex128
	for least := trusted * cmplx.Abs(candidates[n-1]); ; least /= reach * reach {
		left := 0
		for _, value := range candidates[:n-len(found)] {
			if cmplx.Abs(value) > least {
				found = append(found, value)
			} else {
				left++
			}
		}
		if left == 0 || least < 1e-290 {
			break
		}
		if candidates, err = eigenvaluesNear(m, least/reach); err != nil {
			return nil, err
		}
	}
	for i, value := range found {
		if math.Abs(real(value)) <= 10*rounding*cmplx.Abs(value) { // a pair on the imaginary axis
			found[i] = complex(0, imag(value))
		}
	}
	slices.SortFunc(found, byRealPart)
	return found, nil
}

// eigenvaluesNear returns the eigenvalues of m by rising size. Only those near σ in size are accurate.
func eigenvaluesNear(m *mat.Dense, sigma float64) ([]complex128, error) {
	shift := Identity(m.RawMatrix().Rows)
	floats.Scale(sigma, shift.RawMatrix().Data)
	var shifted mat.Dense
	shifted.Add(m, shift)
	values, err := plainEigenvalues(solve(&shifted, shift))
	for i, value := range values {
		values[i] = complex(sigma, 0) * (1/value - 1)
		if value == 0 {
			values[i] = complex(math.MaxFloat64, 0)
		}
	}
	slices.SortFunc(values, bySize)
	return values, err
}

func plainEigenvalues(m *mat.Dense) ([]complex128, error) {
	var eigen mat.Eigen
	if !finite(m.RawMatrix().Data) || !eigen.Factorize(m, mat.EigenNone) {
		return nil, errors.New("the eigenvalues did not converge")
	}
	return eigen.Values(nil), nil
}

func bySize(a, b complex128) int { return cmp.Compare(cmplx.Abs(a), cmplx.Abs(b)) }

func byRealPart(a, b complex128) int {
	return cmp.Or(cmp.Compare(real(a), real(b)), cmp.Compare(imag(a), imag(b)))
}
