package equation

import (
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// A statement gives a name a value, or if it learns, adds the value to it.
type statement struct {
	line   int
	name   string
	learns bool
	value  *expression
}

// An expression is a name, a number, or an operation on its arguments.
type expression struct {
	line   int
	text   string // as it was written
	name   string
	number float64
	op     Op // Constant for a number, Variable for a name
	args   []*expression
}

var (
	operators = map[token.Token]Op{token.ADD: Add, token.SUB: Sub, token.MUL: Mul, token.QUO: Div}
	functions = map[string]Op{"dot": Dot, "min": Min, "max": Max, "abs": Abs, "sqrt": Sqrt, "sign": sign}

	// Signs that come with text copied from a paper.
	typeset = strings.NewReplacer("\r\n", "\n", "\r", "\n", "−", "-", "×", "*", "\u00a0", " ", "′", "_next", "’", "_next", "'", "_next")
	greek   = map[string]string{
		"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "ϵ": "epsilon", "ζ": "zeta", "η": "eta",
		"θ": "theta", "ι": "iota", "κ": "kappa", "λ": "lambda", "μ": "mu", "ν": "nu", "ξ": "xi", "π": "pi", "ρ": "rho",
		"σ": "sigma", "τ": "tau", "υ": "upsilon", "φ": "phi", "ϕ": "phi", "χ": "chi", "ψ": "psi", "ω": "omega",
	}

	comment    = regexp.MustCompile(`(#|//).*`)
	assignment = regexp.MustCompile(`(?s)^\s*([\pL_][\pL\pN_]*)\s*([-+*/]?=)(.*)$`)
)

// canonical spells out a Greek letter, alone or before an underscore.
func canonical(name string) string {
	head, _, _ := strings.Cut(name, "_")
	if spelled, ok := greek[head]; ok {
		return spelled + name[len(head):]
	}
	return name
}

// readStatements splits the text at semicolons and line ends. A statement goes on over a line end
// that is inside parentheses or beside an operator.
func readStatements(text string) ([]statement, *Error) {
	text = comment.ReplaceAllString(typeset.Replace(text), "") + "\n"
	var statements []statement
	start, depth := 0, 0
	lineOf := func(at int) int { return 1 + strings.Count(text[:at], "\n") }
	for at, c := range text {
		switch c {
		case '(':
			depth++
			if depth > MaxNesting {
				return nil, errorAt(lineOf(at), "parentheses are nested more than %d deep: give the inner part a name, on a line of its own", MaxNesting)
			}
		case ')':
			depth--
		case ';', '\n':
			source, rest := strings.TrimSpace(text[start:at]), strings.TrimSpace(text[at+1:])
			if c == '\n' && source != "" && continues(source, rest, depth) {
				continue
			}
			if source != "" {
				s, err := readStatement(source, lineOf(start+strings.Index(text[start:], source)), depth)
				if err != nil {
					return nil, err
				}
				statements = append(statements, s)
			}
			start = at + 1
		}
	}
	return statements, nil
}

func continues(source, rest string, depth int) bool {
	if rest == "" || assignment.MatchString(rest) {
		return false
	}
	return depth > 0 || strings.ContainsAny(source[len(source)-1:], "+-*/=") || strings.ContainsAny(rest[:1], "+-*/")
}

func readStatement(source string, line, unclosed int) (statement, *Error) {
	parts := assignment.FindStringSubmatch(source)
	switch {
	case parts == nil:
		return statement{}, errorAt(line, "%s is no equation: write NAME = …, or NAME += … for what is learned", quote(source))
	case unclosed > 0:
		return statement{}, errorAt(line, "%s lacks a closing parenthesis", quote(source))
	case unclosed < 0:
		return statement{}, errorAt(line, "%s has a closing parenthesis too many", quote(source))
	}
	right := parts[3]
	r := reader{source: right, line: line + strings.Count(source[:len(source)-len(right)], "\n"), files: token.NewFileSet()}
	tree, err := parser.ParseExprFrom(r.files, "", strings.ReplaceAll(right, "\n", " "), parser.SkipObjectResolution)
	if err != nil {
		return statement{}, errorAt(line, "cannot read %s: %s", quote(source), syntaxHint(right))
	}
	s := statement{line: line, name: canonical(parts[1]), learns: parts[2] == "+=" || parts[2] == "-=", value: r.expression(tree)}
	if op, ok := map[string]Op{"-=": Sub, "*=": Mul, "/=": Div}[parts[2]]; ok {
		left := &expression{line: line, text: parts[1], name: s.name, op: Variable}
		if s.learns {
			left = &expression{line: line}
		}
		s.value = &expression{line: line, text: source, op: op, args: []*expression{left, s.value}}
	}
	return s, r.fault
}

func syntaxHint(source string) string {
	words := strings.FieldsFunc(source, func(c rune) bool { return !unicode.IsLetter(c) && c != '_' })
	if i := slices.IndexFunc(words, token.IsKeyword); i >= 0 {
		return words[i] + " is a reserved word, so choose another name; for a choice use min, max or sign"
	}
	switch {
	case strings.ContainsAny(source, "·⋅@ᵀ⊤"):
		return "write a product as a*b, and that of two vectors as dot(a, b)"
	case strings.Contains(source, "∇"):
		return "∇v(s) is x, and ∇v(s′) is x_next"
	case strings.Contains(source, "="):
		return "put each equation on a line of its own"
	}
	return "it needs one of + - * / between each two terms, and a term after each, as in alpha*delta*x"
}

func quote(source string) string {
	const longest = 60
	words := []rune(strings.Join(strings.Fields(source), " "))
	if len(words) > longest {
		words = append(words[:longest], '…')
	}
	return "`" + string(words) + "`"
}

// A reader turns Go's syntax tree into an expression, and keeps the first fault.
type reader struct {
	source string
	line   int
	files  *token.FileSet
	fault  *Error
}

func (r *reader) expression(node ast.Expr) *expression {
	from, to := r.files.Position(node.Pos()).Offset, r.files.Position(node.End()).Offset
	e := &expression{line: r.line + strings.Count(r.source[:from], "\n"), text: r.source[from:to]}
	switch n := node.(type) {
	case *ast.ParenExpr:
		return r.expression(n.X)
	case *ast.Ident:
		e.op, e.name = Variable, canonical(n.Name)
	case *ast.BasicLit:
		var err error
		e.number, err = strconv.ParseFloat(n.Value, 64)
		if err != nil || math.IsInf(e.number, 0) {
			r.refuse(e, "is not a finite number: write one such as 0.5 or 1e-3")
		}
	case *ast.UnaryExpr:
		r.operation(e, n.Op, &expression{line: e.line}, r.expression(n.X))
	case *ast.BinaryExpr:
		if _, power := n.Y.(*ast.StarExpr); power {
			n.Op = token.XOR
		}
		r.operation(e, n.Op)
		e.args = []*expression{r.expression(n.X), r.expression(n.Y)}
	case *ast.CallExpr:
		r.call(e, n)
	default:
		r.refuse(e, "is not part of an equation: use names, numbers, + - * / and "+functionList)
	}
	return e
}

const functionList = "dot, min, max, abs, sqrt and sign"

func (r *reader) operation(e *expression, operator token.Token, args ...*expression) {
	op, ok := operators[operator]
	switch {
	case operator == token.XOR:
		r.refuse(e, "has a power: write it as a product, such as rho*rho, or with sqrt")
	case !ok:
		r.refuse(e, "has the operator "+operator.String()+": use + - * / and "+functionList)
	}
	e.op, e.args = op, args
}

func (r *reader) call(e *expression, n *ast.CallExpr) {
	name := ""
	if ident, ok := n.Fun.(*ast.Ident); ok {
		name = ident.Name
	}
	op, known := functions[name]
	switch {
	case name == "v" || name == "q":
		r.refuse(e, "is no function: the value of this step's point is v, and of the next one v_next")
	case !known || n.Ellipsis.IsValid():
		r.refuse(e, "calls an unknown function: there are "+functionList+", and a product needs its *")
	case op.unary() && len(n.Args) != 1:
		r.refuse(e, "needs one argument")
	case !op.unary() && len(n.Args) != 2:
		r.refuse(e, "needs two arguments")
	}
	e.op, e.name = op, name
	for _, arg := range n.Args {
		e.args = append(e.args, r.expression(arg))
	}
}

func (r *reader) refuse(e *expression, why string) {
	if r.fault == nil {
		r.fault = errorAt(e.line, "%s %s", quote(e.text), why)
	}
}
