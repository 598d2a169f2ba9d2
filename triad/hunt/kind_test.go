package hunt

import (
	"math"
	"math/cmplx"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/triadlab.git/envs"
)

// tdMatrix returns A = Σ d(s) π(a|s) p(s′|s, a) x (x − γx′)ᵀ, summed straight from the MDP.
func tdMatrix(t *testing.T, m *envs.MDP) *mat.Dense {
	visits, err := m.Visits(m.Behavior)
	if err != nil {
		t.Fatal(err)
	}
	x := m.Features.Dense()
	_, size := x.Dims()
	a := mat.NewDense(size, size, nil)
	for p, pair := range m.Pairs {
		for _, o := range pair.Outcomes {
			var difference mat.VecDense
			difference.AddScaledVec(x.RowView(pair.State), -m.Gamma, x.RowView(o.Next))
			a.RankOne(a, visits[pair.State]*m.Target[p]*o.Probability, x.RowView(pair.State), &difference)
		}
	}
	return a
}

// A 2 × 2 matrix has the eigenvalues tr/2 ± √(tr²/4 − det), and feature j alone has A = Aⱼⱼ.
func TestEachFindIsOfItsKind(t *testing.T) {
	for seed := range int64(2) {
		report := run(t, "seeds=2", Options{Count: 100, Seed: seed + 5})
		if len(report.Others) != len(Kinds())-1 || report.Find.Known == nil || report.Find.Known.Env != "theta-2theta" {
			t.Fatalf("seed %d: %+v", seed, report)
		}
		for _, find := range report.Others {
			a := tdMatrix(t, find.MDP)
			half := complex(mat.Trace(a)/2, 0)
			least := half - cmplx.Sqrt(half*half-complex(mat.Det(a), 0))
			features := find.MDP.Features.Dense().RawMatrix().Data
			holds := map[Kind]bool{
				TwoFeatures: a.At(0, 0) > 0 && a.At(1, 1) > 0,
				Spiral:      imag(least) != 0,
				Binary:      !slices.ContainsFunc(features, func(x float64) bool { return x != 0 && x != 1 }),
			}[find.Kind]
			if want := -real(least) / longestSquared(find.MDP.Features); !holds || !find.Confirmed || math.Abs(find.Instability-want) > 1e-12 {
				t.Errorf("seed %d, %s: instability %v, want %v, confirmed %v, on\n%s", seed, find.Kind, find.Instability, want, find.Confirmed, find.MDP.TOML())
			}
		}
	}
}

// One feature gives a 1 × 1 matrix, which has no complex pair, and a 0/1 feature is stable under TD.
func TestKindsThatCannotExistAreMissing(t *testing.T) {
	report := run(t, "seeds=2", Options{Features: 1, Count: 10})
	if !slices.Equal(report.Missing, Kinds()[1:]) || report.Others != nil {
		t.Errorf("%+v", report)
	}
}

func TestNamingAndScaleAreIgnored(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := Options{States: 4, Actions: 2, Features: 2, Seed: rapid.Int64().Draw(t, "seed")}.draw(0)
		name := rapid.Permutation([]int{0, 1, 2, 3}).Draw(t, "names")
		scale := rapid.SampledFrom([]float64{-4, 0.5, 2}).Draw(t, "scale")
		other := d.clone()
		for s, to := range name {
			other.features[to] = []float64{scale * d.features[s][1], -d.features[s][0]}
			other.target[to] = 1 - d.target[s]
			for a, m := range d.moves[s] {
				m.next = [2]int{name[m.next[0]], name[m.next[1]]}
				other.moves[to][1-a], other.behavior[to][1-a] = m, d.behavior[s][a]
			}
		}
		want := func(gamma float64, parts ...string) {
			if differs, ok := compare(d.mdp(0.9), other.mdp(gamma)); !ok || !slices.Equal(differs, parts) {
				t.Fatalf("same shape: %v; differs in %v, want %v", ok, differs, parts)
			}
		}
		want(0.9)
		want(0.8, Discount)
		other.features[0][0]++
		want(0.9, Features)
		slices.Reverse(other.behavior[0])
		want(0.9, Features, Policies)
	})
}
