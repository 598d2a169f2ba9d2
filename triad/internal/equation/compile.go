package equation

import (
	"math"
	"slices"
	"strconv"
)

// Compile returns the Step of a rule, some of whose inputs and settings have known values.
// It leaves out what those make needless: with lambda = 0, TD(λ) has no trace.
func (r *Rule) Compile(known map[string]float64) *Step {
	step, _ := r.compile(known) // Parse has checked the limits with nothing left out
	return step
}

// For returns the Step for some values of Settings, compiled once for each pattern of zeros among them.
// In control, rho is 1.
func (r *Rule) For(settings []float64, control bool) *Step {
	pattern := make([]byte, 0, 16)
	for _, value := range settings {
		pattern = strconv.AppendBool(pattern, value == 0)
	}
	key := string(strconv.AppendBool(pattern, control))
	if step, ok := r.made.Load(key); ok {
		return step.(*Step)
	}
	known := map[string]float64{}
	for i, value := range settings {
		if value == 0 {
			known[r.Settings[i]] = 0
		}
	}
	if control {
		known["rho"] = 1
	}
	step := r.Compile(known)
	known["rho"] = 0
	step.IgnoresZeroRatio = r.idles(step, known)
	first, _ := r.made.LoadOrStore(key, step)
	return first.(*Step)
}

// idles reports whether the step changes nothing under the known values.
func (r *Rule) idles(step *Step, known map[string]float64) bool {
	c := r.run(known, nil)
	return len(step.Memory()) == 0 &&
		!slices.ContainsFunc(step.Nodes, func(n Node) bool { return n.Op == Div || n.Op == Sqrt }) && // 0 times NaN is not 0
		!slices.ContainsFunc(step.Numbers, func(n Number) bool { return !c.change[n.Name].isZero() }) &&
		!slices.ContainsFunc(step.Vectors[W:], func(v Vector) bool { return !c.change[v.Name].isZero() })
}

// compile first finds what stays at 0 for ever: it assumes that of all but w, and drops each name
// for which a step proves it wrong.
func (r *Rule) compile(known map[string]float64) (*Step, *Error) {
	zeros := slices.Concat(r.learned[1:], r.memory)
	for {
		c := r.run(known, zeros)
		still := slices.DeleteFunc(slices.Clone(zeros), func(name string) bool { return !c.next(name).isZero() })
		if c.fault != nil {
			return nil, c.fault
		}
		if len(still) == len(zeros) {
			step := c.prune()
			step.Shape = step.shape()
			return step, nil
		}
		zeros = still
	}
}

// A value is a node, or a sum of terms in the order of their vectors.
type value struct {
	node  int
	terms []Term
}

// The first two nodes.
const zero, one = 0, 1

func (v value) isZero() bool { return v.node == zero && len(v.terms) == 0 }

// A compiler runs the statements on symbols. Equal nodes are made once.
type compiler struct {
	Step
	rule        *Rule
	numbered    map[Node]int
	now, change map[string]value
	limited     bool // false once values are known, which only shorten a step
	fault       *Error
}

func (r *Rule) run(known map[string]float64, zeros []string) *compiler {
	c := &compiler{rule: r, limited: known == nil, numbered: map[Node]int{}, now: map[string]value{}, change: map[string]value{}}
	c.constant(0)
	c.constant(1)
	for i, name := range inputNames {
		c.now[name] = value{node: c.node(Node{Op: Given, A: i})}
	}
	for i, name := range r.Settings {
		c.now[canonical(name)] = value{node: c.node(Node{Op: Setting, A: i})}
	}
	for name, number := range known {
		c.now[canonical(name)] = value{node: c.constant(number)}
	}
	for _, name := range slices.Concat(vectorNames[:W], r.learned, r.memory) {
		switch learned := slices.Contains(r.learned, name); {
		case slices.Contains(zeros, name):
		case r.isVector[name]:
			c.now[name] = c.newVector(Vector{Name: name, Learned: learned})
		default:
			c.now[name] = value{node: c.node(Node{Op: Variable, A: len(c.Numbers)})}
			c.Numbers = append(c.Numbers, Number{Name: name, Learned: learned})
		}
	}
	for _, s := range r.statements {
		if s.learns {
			c.change[s.name] = c.sum(Add, c.change[s.name], c.evaluate(s.value))
		} else {
			c.now[s.name] = c.evaluate(s.value)
		}
		c.checkLimits(s.line)
	}
	return c
}

func (c *compiler) checkLimits(line int) {
	switch {
	case c.fault != nil || !c.limited:
	case len(c.Vectors) > W+MaxVectors:
		c.fault = errorAt(line, "the rule needs more than %d vectors, which is the limit: simplify it, or write it in Go", MaxVectors)
	case len(c.Nodes) > maxNodes:
		c.fault = errorAt(line, "a step takes more than %d operations, which is the limit: simplify the rule, or write it in Go", maxNodes)
	}
}

// next returns what a learned name grows by, or what memory becomes.
func (c *compiler) next(name string) value {
	if slices.Contains(c.rule.learned, name) {
		return c.change[name]
	}
	return c.now[name]
}

func (c *compiler) newVector(v Vector) value {
	c.Vectors = append(c.Vectors, v)
	return value{terms: []Term{{one, len(c.Vectors) - 1}}}
}

func (c *compiler) evaluate(e *expression) value {
	c.checkLimits(e.line)
	switch {
	case c.fault != nil:
		return value{}
	case e.op == Constant:
		return value{node: c.constant(e.number)}
	case e.op == Variable:
		return c.now[e.name]
	}
	a := c.evaluate(e.args[0])
	b := a
	if len(e.args) > 1 {
		b = c.evaluate(e.args[1])
	}
	switch {
	case e.op == Dot:
		return value{node: c.dot(a.terms, b.terms)}
	case e.op == Add || e.op == Sub:
		return c.sum(e.op, a, b)
	case !c.rule.givesVector(e):
		return value{node: c.apply(e.op, a.node, b.node)}
	case e.op == Mul && len(b.terms) > 0:
		return c.scale(Mul, b.terms, a.node)
	case e.op == Mul || e.op == Div:
		return c.scale(e.op, a.terms, b.node)
	}
	v := c.newVector(Vector{Name: e.text, Function: &Function{e.op, [2]Argument{{a.terms, a.node}, {b.terms, b.node}}}})
	c.node(Node{Op: Entrywise, A: len(c.Vectors) - 1})
	return v
}

func (c *compiler) sum(op Op, a, b value) value {
	total := value{node: c.apply(op, a.node, b.node)}
	for vector := range c.Vectors {
		if node := c.apply(op, max(zero, Coefficient(a.terms, vector)), max(zero, Coefficient(b.terms, vector))); node != zero {
			total.terms = append(total.terms, Term{node, vector})
		}
	}
	return total
}

func (c *compiler) scale(op Op, terms []Term, by int) (scaled value) {
	for _, t := range terms {
		if node := c.apply(op, t.Node, by); node != zero {
			scaled.terms = append(scaled.terms, Term{node, t.Vector})
		}
	}
	return scaled
}

func (c *compiler) dot(a, b []Term) int {
	total := zero
	for _, s := range a {
		for _, t := range b {
			product := c.node(Node{Op: Dot, A: min(s.Vector, t.Vector), B: max(s.Vector, t.Vector)})
			total = c.apply(Add, total, c.apply(Mul, c.apply(Mul, s.Node, t.Node), product))
		}
	}
	return total
}

// apply returns the node of a ∘ b, which is an earlier one where 0 or 1 makes it so.
func (c *compiler) apply(op Op, a, b int) int {
	switch {
	case c.Nodes[a].Op == Constant && c.Nodes[b].Op == Constant:
		return c.constant(op.Apply(c.Nodes[a].Value, c.Nodes[b].Value))
	case op == sign:
		for range 2 {
			a = c.apply(Max, c.constant(-1), c.apply(Min, one, c.apply(Mul, a, c.constant(huge))))
		}
		return a
	case op == Mul && b == zero, (op == Mul || op == Div) && a == zero, op == Sub && a == b:
		return zero
	case op == Add && a == zero, op == Mul && a == one:
		return b
	case (op == Add || op == Sub) && b == zero, (op == Mul || op == Div) && b == one:
		return a
	case op == Add || op == Mul:
		a, b = max(a, b), min(a, b)
	}
	return c.node(Node{Op: op, A: a, B: b})
}

func (c *compiler) constant(x float64) int {
	if math.IsNaN(x) { // as a key it would never be found again
		return c.node(Node{Op: Div, A: zero, B: zero})
	}
	return c.node(Node{Op: Constant, Value: x})
}

func (c *compiler) node(n Node) int {
	i, ok := c.numbered[n]
	if !ok {
		i, c.numbered[n] = len(c.Nodes), len(c.Nodes)
		c.Nodes = append(c.Nodes, n)
	}
	return i
}

// AlwaysTraces reports whether the rule keeps a trace even when λ = 0: memory that ends with the episode.
func (r *Rule) AlwaysTraces() bool {
	return len(r.Compile(map[string]float64{"lambda": 0}).Memory()) > len(r.Compile(map[string]float64{"lambda": 0, "gamma": 0}).Memory())
}
