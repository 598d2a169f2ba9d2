package triad_test

import (
	"reflect"
	"testing"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
)

// The typed texts follow the papers, and differ in form from the built-in ones.
func TestTypedRulesEqualTheBuiltInOnes(t *testing.T) {
	for builtin, update := range map[string]string{
		"tdc": "e = ρ*(e + x)\nh += η*α*δ*e\nh -= η*α*dot(h, x)*x\nw += α*δ*e - α*γ*(1 - λ)*dot(e, h)*x_next\ne = γ*λ*e",
		"etd": "F = 1 + carry\nM = lambda + (1 - lambda)*F\nz = rho*z + rho*M*x\nw += alpha*delta*z\nz = gamma*lambda*z\ncarry = gamma*rho*F",
	} {
		rows := rowsOf(t, triad.Experiment{Methods: []triad.Method{{Name: "typed", Update: update}}, Settings: merged(fullTriad, settings{
			"env": "random", "params.episodic": true, "method": []string{builtin, "typed"}, "lambda": 0.6, "steps": 2000, "seeds": 1,
		})})
		a, b := rows[0], rows[1]
		if gap(plain(a.Weights), plain(b.Weights)) > 1e-10 || len(a.Theory.Eigenvalues) != len(b.Theory.Eigenvalues) {
			t.Fatalf("%s: weights %v and %v, theory %+v", builtin, a.Weights, b.Weights, b.Theory)
		}
		for i, m := range a.Theory.Eigenvalues {
			near(t, builtin+": eigenvalue", b.Theory.Eigenvalues[i].Re, float64(m.Re), 1e-10)
		}
	}
}

func TestAnEditedRuleIsAnotherCell(t *testing.T) {
	ids := func(update string) []string {
		p, err := triad.NewPlan(triad.Experiment{
			Methods:  []triad.Method{{Name: "mine", Update: update}},
			Settings: merged(fullTriad, settings{"env": "baird", "method": []string{"td", "mine"}}),
		})
		if err != nil {
			t.Fatal(err)
		}
		return p.IDs()
	}
	before, after := ids("w += alpha*rho*delta*x"), ids("w += alpha*delta*x")
	if before[0] != after[0] || before[1] == after[1] {
		t.Errorf("ids %v became %v", before, after)
	}
}

// Two experiments that share a method each store its block, and together they must still parse.
func TestStoredSourcesRunAgain(t *testing.T) {
	mine := triad.Method{Name: "mine", Title: `a "title" \`, Settings: map[string]float64{"κ": 0.25}, Update: "w += alpha*(delta - κ*v)*x // \"\"\" \\"}
	e := triad.Experiment{Name: "a", Methods: []triad.Method{mine}, Settings: settings{"env": "baird", "method": "mine"}}
	other := e
	other.Name = "b"
	first, err := triad.NewPlan(e, other)
	if err != nil {
		t.Fatal(err)
	}
	stored := first.Outline().Experiments
	parsed, err := triad.Parse("stored.toml", []byte(stored[0].Source+stored[1].Source))
	if err != nil {
		t.Fatal(err)
	}
	if again, err := triad.NewPlan(parsed...); err != nil || !reflect.DeepEqual(again.IDs(), first.IDs()) {
		t.Errorf("other cells, or the error %v, from\n%s", err, stored[0].Source)
	}
}

func TestEveryPrintedMethodCompiles(t *testing.T) {
	printed := 0
	for _, name := range learn.Names() {
		if like, ok := triad.MethodLike(learn.Lookup(name)); ok {
			printed++
			if _, err := triad.ParseMethods(name, []byte(like.TOML())); err != nil {
				t.Error(err)
			}
		}
	}
	if printed < 10 {
		t.Errorf("only %d methods are equations", printed)
	}
}
