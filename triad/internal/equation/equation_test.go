package equation

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

const (
	tdLambda = "z = rho*(z + x)\nw += alpha*delta*z\nz = gamma*lambda*z"
	tdc      = "z = rho*(z + x)\nw += alpha*(delta*z - gamma*(1 - lambda)*dot(z, h)*x_next)\nh += eta*alpha*(delta*z - dot(x, h)*x)\nz = gamma*lambda*z"
)

func parse(t *testing.T, text string) *Rule {
	t.Helper()
	r, err := Parse(text, nil)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

var slips = []struct {
	text string
	line int
	says string
}{
	{"\nw += alpha*detla*x", 2, "unknown name detla: the nearest is delta"},
	{"w += alpha*(delta*x\n  + gama*x)", 2, "the nearest is gamma"},
	{"w += alpha*delta + x", 1, "cannot be added"},
	{"w += alpha*delta", 1, "w is a vector"},
	{"delta = x\nw += delta*x", 1, "delta is a number"},
	{"eta = eta*x\nw += eta", 1, "eta is a number"},
	{"w += x*x", 1, "dot(a, b)"},
	{"w += x/x", 1, "divides by a vector"},
	{"w += dot(delta, x)*x", 1, "two vectors"},
	{"", 1, "learns nothing"},
	{"z = z + x\nh += z", 2, "learns nothing"},
	{"h += alpha*dot(h, x)*x\nw += alpha*h", 2, "learns nothing"},
	{"w += alpha*(x - x)", 1, "learns nothing"},
	{"w = w + x", 1, "w += …"},
	{"z += x\nw += z\nz = gamma*z", 3, "both = and +="},
	{"r += 1\nw += r*x", 1, "is given"},
	{"z = z + x\nw += z\nzz = gamma*z", 3, "zz is assigned and never read"},
	{"w += alpha*(delta*x\nh += x", 1, "lacks a closing"},
	{"w += alpha*delta)*x", 1, "too many"},
	{"w += alpha delta x", 1, "between each two terms"},
	{"w += alpha*\nh += x", 1, "a term after each"},
	{"w ← w + x", 1, "no equation"},
	{"w += (x·w)*x", 1, "dot(a, b)"},
	{"w += rho^2*x", 1, "a power"},
	{"w += rho**2*x", 1, "a power"},
	{"w += exp(r)*x", 1, "unknown function"},
	{"w += v(s)*x", 1, "v_next"},
	{"w += min(r)*x", 1, "two arguments"},
	{"w += (r > 0)*x", 1, "operator >"},
	{"w += x[0]*x", 1, "not part of an equation"},
	{"w += 1e999*x", 1, "finite"},
	{"w += range*x", 1, "reserved word"},
	{"w += " + strings.Repeat("(", 33) + "x" + strings.Repeat(")", 33), 1, "more than 32 deep"},
	{"w += x" + strings.Repeat(" + x", 2000), 1, "limit is 8000"},
	{"w += x" + strings.Repeat(" + abs(x)", 17), 1, "more than 16 vectors"},
}

func TestSlipsGetTheirLineAndAWayOut(t *testing.T) {
	for _, c := range slips {
		_, err := Parse(c.text, nil)
		if e, ok := errors.AsType[*Error](err); !ok || e.Line != c.line || !strings.Contains(e.Message, c.says) {
			t.Errorf("%.50q: got %v, want line %d: … %s", c.text, err, c.line, c.says)
		}
	}
	for setting, says := range map[string]string{"λ": "already given", "a-b": "letters", "kappa": "in no equation"} {
		if _, err := Parse("w += x", []string{setting}); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("setting %s: got %v, want %s", setting, err, says)
		}
	}
}

func TestSpellingsGiveOneStep(t *testing.T) {
	want := fmt.Sprint(parse(t, tdc).Compile(nil))
	for _, text := range []string{
		"z = ρ × (z + x)  # the trace\r\nw += α*(δ*z − γ*(1 − λ)*dot(z, h)*x′)\r\n\r\nh += η*α*(δ*z − dot(x, h)*x); z = γ*λ*z // fades\r\n",
		"z = rho*(z + x)\nw += alpha*(delta*z\n - gamma*(1 - lambda)*dot(z, h)*x'\n)\nh += eta*alpha*\n(delta*z - dot(h, x)*x)\nz *= gamma*lambda",
	} {
		if got := fmt.Sprint(parse(t, text).Compile(nil)); got != want {
			t.Errorf("%q compiles to\n%s, not\n%s", text, got, want)
		}
	}
}

func TestZerosLeaveOutWhatIsNeedless(t *testing.T) {
	for _, c := range []struct {
		text     string
		settings []float64 // lambda, then eta
		memory   []string
		vectors  int
		ignores  bool
	}{
		{tdLambda, []float64{0.5}, []string{"z"}, 4, false},
		{tdLambda, []float64{0}, nil, 3, true},
		{tdc, []float64{0, 1}, nil, 4, false},
		{tdc, []float64{0, 0}, nil, 3, true},
		{"F = 1 + carry\nw += alpha*rho*F*delta*x\ncarry = gamma*rho*F", nil, []string{"carry"}, 3, false},
	} {
		step := parse(t, c.text).For(c.settings, false)
		if !slices.Equal(step.Memory(), c.memory) || len(step.Vectors) != c.vectors || step.IgnoresZeroRatio != c.ignores {
			t.Errorf("%q under %v: %+v", c.text, c.settings, step)
		}
	}
}

func TestTypeset(t *testing.T) {
	const want = "x = ∇v(s),  x′ = ∇v(s′),  δ = r + γ v(s′) − v(s)\nz ← ρ (z + x)\nw ← w + α (δ z − γ (1 − λ) (z·h) x′)\nh ← h + η α (δ z − (x·h) x)\nz ← γ λ z"
	if got := parse(t, tdc).Typeset(false); got != want {
		t.Errorf("got\n%s", got)
	}
	const signs = "x = ∇q(s, a)\nw ← w − (r − (b − (−q(s, a)))) / (2 π) × x"
	if got := parse(t, "w -= (r - (b - -v))/(2*pi)*x").Typeset(true); got != signs {
		t.Errorf("got\n%s", got)
	}
}

// Any text gives an Error on one of its lines, or a Step whose nodes read only earlier ones.
func FuzzParse(f *testing.F) {
	f.Add(tdc)
	f.Add("z = max(gamma*z, sign(x)); n = n + 1; m += delta - m; w -= sqrt(abs(m))*z/n")
	for _, c := range slips {
		f.Add(c.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		r, err := Parse(text, nil)
		if err != nil {
			if e, ok := errors.AsType[*Error](err); !ok || e.Line < 1 || e.Line > 1+strings.Count(text, "\n")+strings.Count(text, "\r") {
				t.Fatalf("misplaced: %v", err)
			}
			return
		}
		r.Typeset(false)
		for _, known := range []map[string]float64{nil, {"lambda": 0, "rho": 1}, {"gamma": 0}} {
			step := r.Compile(known)
			for i, n := range step.Nodes {
				if n.Op >= Add && max(n.A, n.B) >= i {
					t.Fatalf("node %d reads ahead: %v", i, step)
				}
			}
		}
	})
}
