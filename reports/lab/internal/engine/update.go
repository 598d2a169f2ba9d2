package engine

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/reports/pages"
)

func operand(x float64) string {
	if x < 0 {
		return "(" + digits(x, 4) + ")"
	}
	return digits(x, 4)
}

// pointName writes v(s), or in control q(s, a).
func (p *player) pointName(point int) string {
	m := p.Task.MDP
	if !p.Task.Control {
		return "v(" + m.States[point] + ")"
	}
	return "q(" + m.States[m.Pairs[point].State] + ", " + m.Actions[m.Pairs[point].Action] + ")"
}

func remark(text string) markup { return optional(`<p class="remark">%s</p>`, text) }

// updateView works through the last update. The weights and values are those after it.
func (p *player) updateView(weights, values []float64) markup {
	u, row := p.last, p.setup.row()
	if u == nil {
		return remark("Press Step to see one transition and the arithmetic of its update, or Play to watch the whole run.")
	}
	gradient, change := make([]float64, len(weights)), make([]float64, len(weights))
	u.Gradient.AddTo(gradient, 1)
	floats.SubTo(change, weights, u.Before)
	table := p.changes(gradient, change, weights)
	if u.Pair < 0 {
		return table + remark(pages.TraceCaveats(row))
	}
	lines, caveat := p.arithmetic(), ""
	if scale := u.Alpha * u.Ratio * u.Delta; study.HasStep(row) && isPlainStep(change, gradient, u.Before, scale) {
		lines += equation("Δw", "α ρ δ x", fmt.Sprintf("%s × %s × %s × x", operand(u.Alpha), operand(u.Ratio), operand(u.Delta)), digits(scale+0, 4)+" x")
	} else {
		caveat = "The weights move by the rule of " + study.RuleName(row) + ", and not by α ρ δ x alone."
	}
	return p.transition() + h(`<dl class="arithmetic">%s</dl>%s<p>%s</p>`, lines, table, p.effect(table != "", values)) +
		remark(notation.Sentences(caveat, pages.TraceCaveats(row)))
}

func (p *player) transition() markup {
	u, m, next := p.last, p.Task.MDP, "end"
	if u.Next >= 0 {
		next = m.States[u.Next]
	}
	return h(`<p class="transition"><span class="from">%s</span><span class="action">%s<small>r = %s</small></span><span class="to">%s</span></p>`,
		m.States[m.Pairs[u.Pair].State], m.Actions[m.Pairs[u.Pair].Action], digits(u.Reward, 4), next)
}

// equation writes one in symbols, then in numbers, then its result.
func equation(name, symbols, numbers, result string) markup {
	return h(`<dt>%s</dt><dd><span>= %s</span> <span>= %s</span> <b>= %s</b></dd>`, name, symbols, numbers, result)
}

// arithmetic works out δ and ρ.
func (p *player) arithmetic() markup {
	u, from := p.last, p.pointName(p.last.From)
	symbols, numbers := "r", digits(u.Reward, 4)
	if u.Discount != 0 {
		symbols, numbers = symbols+" + γ "+p.pointName(u.To), numbers+" + "+operand(u.Discount)+" × "+operand(u.NextValue)
	}
	oneRatio := u.Ratio != 1 && math.Abs(u.Target/u.Behavior-u.Ratio) <= 1e-12*u.Ratio // and not a product over several steps
	return equation("δ", symbols+" − "+from, numbers+" − "+operand(u.Value), digits(u.Delta, 4)) +
		when(oneRatio, equation("ρ", "π(a|s) / b(a|s)", digits(u.Target, 4)+" / "+digits(u.Behavior, 4), digits(u.Ratio, 4)))
}

// changes lists the weights that moved most, if any did.
func (p *player) changes(gradient, change, after []float64) markup {
	const listed = 4
	moved, sampled := floats.Count(func(x float64) bool { return x != 0 }, change), p.last.Pair >= 0
	rows := each(largest(change, min(moved, listed)), func(j int) markup {
		return h(`<tr><th scope="row">%s</th>%s<td>%s</td><td>%s</td><td>%s</td></tr>`,
			weightName(j), when(sampled, h(`<td>%s</td>`, digits(gradient[j], 4))), digits(p.last.Before[j], 5), digits(change[j], 4), digits(after[j], 5))
	})
	return when(moved > 0, h(`<table class="numbers"><thead><tr><td></td>%s<th>before</th><th>change</th><th>after</th></tr></thead><tbody>%s</tbody></table>`, when(sampled, `<th>x</th>`), rows)) +
		when(moved > listed, remark(notation.Count(moved-listed)+" more moved, by no more than these."))
}

// effect says what the update did to the estimate, and to the one in its target.
func (p *player) effect(moved bool, values []float64) string {
	u := p.last
	switch {
	case !moved && u.Target == 0 && u.Ratio == 0:
		return "No weight moves: the target policy never takes this action."
	case !moved:
		return "No weight moves."
	}
	text := fmt.Sprintf("So %s goes from %s to %s", p.pointName(u.From), digits(u.Value, 5), digits(values[u.From], 5))
	if u.Discount != 0 && u.To != u.From && values[u.To] != u.NextValue {
		text += fmt.Sprintf(", and the %s that it chases moves too, from %s to %s", p.pointName(u.To), digits(u.NextValue, 5), digits(values[u.To], 5))
	}
	return text + "."
}

// isPlainStep reports whether the weights changed by scale × gradient, to within their rounding.
func isPlainStep(change, gradient, before []float64, scale float64) bool {
	for j := range change {
		if !(math.Abs(change[j]-scale*gradient[j]) <= 1e-9*math.Abs(change[j])+1e-15*math.Abs(before[j])) {
			return false
		}
	}
	return true
}
