package escape

import (
	"fmt"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// LaTeX writes s in ASCII that pdflatex sets with no package loaded. A character that its fonts
// lack appears as its code point, such as [U+4F8B].
func LaTeX(s string) string {
	var b strings.Builder
	previous := ' '
	for _, r := range norm.NFC.String(Line(s)) {
		if r == '-' && previous == '-' {
			b.WriteString("{}") // or the two would join into a dash
		}
		b.WriteString(latexRune(r))
		previous = r
	}
	return b.String()
}

func latexRune(r rune) string {
	if command, ok := latexCommands()[r]; ok {
		return command
	}
	if r <= unicode.MaxASCII {
		return string(r)
	}
	const marks, accents = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc"
	if parts := []rune(norm.NFD.String(string(r))); len(parts) == 2 && parts[0] <= unicode.MaxASCII && unicode.IsLetter(parts[0]) {
		for i, mark := range []rune(marks) {
			if mark == parts[1] {
				return fmt.Sprintf(`\%c{%c}`, accents[i], parts[0])
			}
		}
	}
	return fmt.Sprintf("{[%U]}", r)
}

var latexCommands = sync.OnceValue(func() map[rune]string {
	commands := map[rune]string{
		'\\': `\textbackslash{}`, '{': `\{`, '}': `\}`, '$': `\$`, '&': `\&`, '#': `\#`, '%': `\%`, '_': `\_`,
		'^': `\^{}`, '~': `\~{}`, '<': `\textless{}`, '>': `\textgreater{}`, '|': `\textbar{}`,
		'[': `{[}`, ']': `{]}`, '*': `{*}`, '`': "{`}", '"': `\texttt{"}`,
		'–': `{--}`, '—': `{---}`, '‘': "{`}", '’': `'`, '“': "{``}", '”': `''`, '…': `\dots{}`,
		'ß': `\ss{}`, 'æ': `\ae{}`, 'Æ': `\AE{}`, 'œ': `\oe{}`, 'ø': `\o{}`, 'Ø': `\O{}`, 'ł': `\l{}`, 'Ł': `\L{}`,
	}
	symbols := strings.Fields(`
		α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu ν\nu
		ξ\xi π\pi ρ\rho σ\sigma τ\tau υ\upsilon φ\phi χ\chi ψ\psi ω\omega
		Γ\Gamma Δ\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Φ\Phi Ψ\Psi Ω\Omega
		→\rightarrow ←\leftarrow ↑\uparrow ↓\downarrow ↔\leftrightarrow ⇒\Rightarrow ×\times ·\cdot •\bullet ±\pm −- ≤\leq ≥\geq ≠\neq
		≈\approx ∞\infty ∇\nabla ∂\partial ∑\sum ∏\prod √\surd ∈\in ∝\propto ‖\| ′{}' ½\frac12 ⊤\top ✓\surd †\dagger ‡\ddagger
		⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁻^- ⁺^+ ⁿ^n ᵏ^k ⁱ^i ᵀ^\top
		₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9 ₊_+ ₋_- ₐ_a ᵢ_i ₖ_k ₙ_n ₜ_t`)
	for _, entry := range symbols {
		runes := []rune(entry)
		commands[runes[0]] = "$" + string(runes[1:]) + "$"
	}
	return commands
})
