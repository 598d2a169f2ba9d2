package equation

import (
	"slices"
	"strings"
)

// Typeset writes the rule as a paper would, an equation a line, after a line that defines its terms.
func (r *Rule) Typeset(control bool) string {
	if text, ok := r.made.Load(control); ok {
		return text.(string)
	}
	text := r.typeset(control)
	r.made.Store(control, text)
	return text
}

func (r *Rule) typeset(control bool) string {
	here, next := "v(s)", "v(s′)"
	expected := next
	if control {
		here, next, expected = "q(s, a)", "q(s′, a′)", "Σ π(a′|s′) q(s′, a′)"
	}
	t := typesetter{names: map[string]string{"v": here, "v_next": next, "v_expected": expected, "x_next": "x′"}}
	for letter, name := range greek {
		if letter != "ϵ" && letter != "ϕ" {
			t.names[name] = letter
		}
	}
	var lines []string
	for _, s := range r.statements {
		name, value := t.name(s.name), s.value
		if s.learns {
			value = &expression{op: Add, args: []*expression{{op: Variable, name: s.name}, value}}
			if s.value.op == Sub && s.value.args[0].isSign() {
				value.op, value.args[1] = Sub, s.value.args[1]
			}
		}
		lines = append(lines, name+" ← "+t.expression(value, 0))
		t.assigned = append(t.assigned, s.name)
	}
	var terms []string
	for _, term := range [][2]string{{"x", "x = ∇" + here}, {"x_next", "x′ = ∇" + next}, {"delta", "δ = r + γ " + next + " − " + here}} {
		if slices.Contains(t.read, term[0]) {
			terms = append(terms, term[1])
		}
	}
	return strings.TrimSpace(strings.Join(terms, ",  ") + "\n" + strings.Join(lines, "\n"))
}

type typesetter struct {
	names          map[string]string
	read, assigned []string // read holds those that were read before they were assigned
}

func (t *typesetter) name(name string) string {
	if shown, ok := t.names[name]; ok {
		return shown
	}
	return name
}

// isSign reports the 0 that stands before a leading + or −.
func (e *expression) isSign() bool { return e.op == Constant && e.text == "" }

// The levels at which operations bind.
const (
	sumLevel = iota + 1
	productLevel
	factorLevel
)

// expression puts e in parentheses if it binds less tightly than the given level.
func (t *typesetter) expression(e *expression, level int) string {
	text, own := "", factorLevel
	switch e.op {
	case Constant:
		text = e.text
	case Variable:
		text = t.name(e.name)
		if !slices.Contains(t.assigned, e.name) {
			t.read = append(t.read, e.name)
		}
	case Add:
		text, own = t.expression(e.args[0], sumLevel)+" + "+t.expression(e.args[1], sumLevel), sumLevel
	case Sub:
		left := t.expression(e.args[0], sumLevel) + " − "
		if e.args[0].isSign() {
			left = "−"
		}
		text, own = left+t.expression(e.args[1], productLevel), sumLevel
	case Mul:
		right := t.expression(e.args[1], productLevel)
		// Side by side, a number would run into what precedes it, and a factor into a divisor.
		if strings.ContainsAny(right[:1], "0123456789.") || e.args[0].op == Div {
			right = "× " + right
		}
		text, own = t.expression(e.args[0], productLevel)+" "+right, productLevel
	case Div:
		text, own = t.expression(e.args[0], productLevel)+" / "+t.expression(e.args[1], factorLevel), productLevel
	case Dot:
		text = "(" + t.expression(e.args[0], factorLevel) + "·" + t.expression(e.args[1], factorLevel) + ")"
	default:
		var args []string
		for _, arg := range e.args {
			args = append(args, t.expression(arg, 0))
		}
		text = e.name + "(" + strings.Join(args, ", ") + ")"
	}
	if own < level {
		return "(" + text + ")"
	}
	return text
}
