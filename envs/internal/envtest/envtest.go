// Package envtest holds what the tests of environments share: ways to make and compare MDPs, and
// dense linear algebra as an oracle for the sparse.
package envtest

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/envs/internal/catalog"
	"example.com/triadlab.git/envs/internal/format"
	"example.com/triadlab.git/envs/mdp"
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/input"
)

// Failer is what testing.TB and rapid.T have in common.
type Failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Must panics on an error.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Builtin opens a built-in environment.
func Builtin(name string, params catalog.Args) *mdp.MDP { return Must(envs.Open(name, "", params)) }

// Parse reads the contents of a file.
func Parse(path string, data []byte) (*mdp.MDP, error) {
	file, err := format.Parse(path, data)
	if err != nil {
		return nil, err
	}
	return file.Open(nil)
}

// FromText reads an environment file.
func FromText(text string) (*mdp.MDP, error) { return Parse("env.toml", []byte(text)) }

// Folder writes files, given as name and text in turn, to a new folder.
func Folder(t testing.TB, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(dir, file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Near fails unless the numbers agree within the tolerance.
func Near(t Failer, what string, got, want []float64, tolerance float64) {
	t.Helper()
	if !floats.EqualFunc(got, want, func(a, b float64) bool { return a == b || math.Abs(a-b) <= tolerance }) {
		t.Fatalf("%s = %v, want %v", what, got, want)
	}
}

// Same compares everything that a result can depend on.
func Same(t Failer, got, want *mdp.MDP) {
	t.Helper()
	parts := func(m *mdp.MDP) map[string]any {
		return map[string]any{
			"texts": []string{m.Name, m.Summary, m.Source}, "gamma": math.Float64bits(m.Gamma + 0),
			"states": m.States, "actions": m.Actions, "pairs": m.Pairs, "first": m.First,
			"start": m.Start, "weighting": m.Weighting, "behavior": m.Behavior, "target": []mdp.Policy{m.Target, m.PartTarget},
			"features": contents(m.Features), "action features": contents(m.ActionFeatures),
			"weights": [][]float64{m.InitialWeights, m.InitialActionWeights}, "defaults": m.Defaults,
		}
	}
	wanted := parts(want)
	for name, part := range parts(got) {
		if !reflect.DeepEqual(part, wanted[name]) {
			t.Fatalf("%s differ:\n got %v\nwant %v", name, part, wanted[name])
		}
	}
}

func contents(m *sparse.Matrix) []any {
	if m == nil {
		return nil
	}
	rows, cols := m.Dims()
	return []any{rows, cols, m.Entries()}
}

// WellFormed checks the promises of the MDP type.
func WellFormed(t Failer, m *mdp.MDP) {
	t.Helper()
	distribution := func(what string, p []float64) {
		t.Helper()
		if len(p) == 0 || !(slices.Min(p) >= 0 && math.Abs(floats.Sum(p)-1) <= 1e-10) {
			t.Fatalf("%s is no distribution: %v", what, p)
		}
	}
	distribution("start", m.Start)
	if m.Weighting != nil {
		distribution("weighting", m.Weighting)
	}
	for s := range m.States {
		distribution("behavior", m.Row(m.Behavior, s))
		if m.Target != nil {
			distribution("target", m.Row(m.Target, s))
		}
	}
	for i, pair := range m.Pairs {
		var p []float64
		for _, o := range pair.Outcomes {
			p = append(p, o.Probability)
			if o.Probability <= 0 || o.Next >= len(m.States) || !input.Finite(o.Reward) || o.RewardSD < 0 {
				t.Fatalf("pair %d has the outcome %+v", i, o)
			}
		}
		distribution("outcomes", p)
		if i < m.First[pair.State] || i >= m.First[pair.State+1] {
			t.Fatalf("pair %d is not among those of state %d", i, pair.State)
		}
	}
	if rows, count := m.Features.Dims(); rows != len(m.States) || count != len(m.Weights()) {
		t.Fatalf("features are %d × %d", rows, count)
	}
	if rows, count := m.PairFeatures().Dims(); rows != len(m.Pairs) || count != len(m.PairWeights()) {
		t.Fatalf("pair features are %d × %d", rows, count)
	}
}

// DenseChain returns γP and r of a policy, without the package's solvers.
func DenseChain(m *mdp.MDP, p mdp.Policy) (*mat.Dense, *mat.VecDense) {
	n := len(m.States)
	moves, r := mat.NewDense(n, n, nil), mat.NewVecDense(n, nil)
	for i, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			s, chance := pair.State, p[i]*o.Probability
			moves.Set(s, o.Next, moves.At(s, o.Next)+chance*m.Discount(o))
			r.SetVec(s, r.AtVec(s)+chance*o.Reward)
		}
	}
	return moves, r
}

// MeanTD returns A = ΦᵀD(I − γP)Φ and c = ΦᵀDr of off-policy TD(0), and the weighting d.
func MeanTD(m *mdp.MDP) (a *mat.Dense, c *mat.VecDense, d []float64) {
	d = m.Weighting
	if d == nil {
		d = Must(m.Visits(m.Behavior))
	}
	moves, r := DenseChain(m, Must(m.TargetPolicy()))
	phi := m.Features.Dense()
	var difference, left mat.Dense
	difference.Mul(moves, phi)
	difference.Sub(phi, &difference)
	left.Mul(phi.T(), mat.NewDiagDense(len(d), d))
	a, c = &mat.Dense{}, &mat.VecDense{}
	a.Mul(&left, &difference)
	c.MulVec(&left, r)
	return a, c, d
}

// Rates returns the real parts of A's non-zero eigenvalues, least first.
func Rates(m *mdp.MDP) []float64 {
	a, _, _ := MeanTD(m)
	var eigen mat.Eigen
	eigen.Factorize(a, mat.EigenNone)
	var parts []float64
	for _, value := range eigen.Values(nil) {
		if math.Hypot(real(value), imag(value)) > 1e-10 {
			parts = append(parts, real(value))
		}
	}
	slices.Sort(parts)
	return parts
}

// FixedPoint returns the least solution of A w = c, and its root-mean-square value error.
func FixedPoint(m *mdp.MDP) (w []float64, valueError float64) {
	a, c, d := MeanTD(m)
	var svd mat.SVD
	svd.Factorize(a, mat.SVDFull)
	var solution mat.VecDense
	svd.SolveVecTo(&solution, c, svd.Rank(1e-10))
	w = solution.RawVector().Data
	for s, v := range Values(m) {
		valueError += d[s] * math.Pow(m.Features.Row(s).Dot(w)-v, 2)
	}
	return w, math.Sqrt(valueError)
}

// Values returns those of the target policy.
func Values(m *mdp.MDP) []float64 {
	v, _, err := m.Evaluate(Must(m.TargetPolicy()))
	return Must(v, err)
}

// Example opens one of the files in testdata.
func Example(name string) *mdp.MDP { return Must(envs.Open(ExamplePath(name), "", nil)) }

// ExamplePath returns the path of one of the files in testdata.
func ExamplePath(name string) string {
	_, source, _, _ := runtime.Caller(0)
	return filepath.Join(filepath.Dir(source), "testdata", name)
}

// AsTable writes m as Gymnasium would, in nested lists.
func AsTable(m *mdp.MDP) []byte {
	states := make([][][][]any, len(m.States))
	for _, pair := range m.Pairs {
		var outcomes [][]any
		for _, o := range pair.Outcomes {
			outcomes = append(outcomes, []any{o.Probability, o.Next, o.Reward, o.Done})
		}
		states[pair.State] = append(states[pair.State], outcomes)
	}
	return Must(json.Marshal(states))
}
