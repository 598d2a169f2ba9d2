package lanes_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/triadlab.git/triad/learn"
)

// randomRule writes equations that keep and learn numbers and vectors, in any order.
func randomRule(random *rand.Rand) string {
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var number, vector func(depth int) string
	number = func(depth int) string {
		switch kind := random.IntN(7); {
		case depth == 0 || kind < 2:
			return pick("delta", "delta", "rho", "gamma", "r", "pi", "v", "v_next", "lambda", "eta", "0.3", "n", "m")
		case kind == 2:
			return "dot(" + vector(0) + ", " + vector(depth-1) + ")/9"
		case kind == 3:
			return pick("min", "max") + "(" + number(depth-1) + ", " + number(depth-1) + ")"
		case kind == 4:
			return number(depth-1) + "/sqrt(1 + abs(" + number(depth-1) + "))"
		}
		return "(" + number(depth-1) + pick(" + ", " - ", "*", "*") + number(depth-1) + ")"
	}
	vector = func(depth int) string {
		switch kind := random.IntN(4); {
		case depth == 0 || kind == 0:
			return pick("x", "x", "x", "x_next", "z", "z", "h", "w")
		case kind == 1:
			return "(" + vector(depth-1) + pick(" + ", " - ") + vector(depth-1) + ")"
		}
		return number(depth-1) + "*" + vector(depth-1)
	}
	lines := []string{
		"w += alpha*" + vector(3), "h += alpha*" + vector(2), "m += alpha*" + number(2),
		"z = 0.5*gamma*z + 0.1*" + vector(1), "n = 0.1*" + number(2),
	}
	random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	return strings.Join(lines, "\n")
}

func TestRandomRulesAgreeInLanesAndOnTheirOwn(t *testing.T) {
	compared := 0
	rapid.Check(t, func(t *rapid.T) {
		update := randomRule(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "rule"), 1)))
		m, err := learn.Define("random", "", nil, update)
		if err != nil {
			t.Skip(err)
		}
		r := newTrial(t, []*learn.Method{&m})
		r.job.Limit = 1e3
		for i := range r.job.Cells {
			r.job.Cells[i].Alpha /= 100
		}
		b, seeds := r.train(r.job)
		b.Measure()
		got, want := make([]float64, r.model.Size()), r.alone(0, r.sample(r.walkers(seeds)[:1]))
		b.Weights(0, 0, got)
		r.job.Cells[0].Alpha *= 1 + 1e-12 // a chaotic rule magnifies that, as it does rounding
		calm := floats.EqualApprox(want.f.Weights(), r.alone(0, r.sample(r.walkers(seeds)[:1])).f.Weights(), 1e-9)
		if calm && want.stoppedAt == 0 && b.StoppedAt(0, 0) == 0 {
			compared++
			if !floats.EqualApprox(got, want.f.Weights(), 1e-7) {
				t.Fatalf("%s\ngot %v\nwant %v", update, got, want.f.Weights())
			}
		}
	})
	if compared < 20 {
		t.Errorf("only %d rules stayed within the limit", compared)
	}
}
