package learn

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
	"example.com/triadlab.git/triad/theory"
)

// checkMemory says why a rule's memory cannot be replaced by its mean in each state, if it cannot.
func checkMemory(step *equation.Step, c Config) error {
	switch {
	case step.NotAffineInMemory != "":
		return fmt.Errorf("the equation of %s is not affine in the rule's memory, so the mean of that memory does not give the mean update", step.NotAffineInMemory)
	case step.MemoryLooksAhead != "" && c.Control && !c.OffPolicy:
		return fmt.Errorf("the memory %s depends on the next action, so its mean in each state does not give the mean update", step.MemoryLooksAhead)
	}
	return nil
}

// memoryMeans holds the mean of a rule's memory on arrival in each state. With d(s) times that
// mean as m(s), a step that takes z to k z + u gives
//
//	m(s′) = Σ P(s → s′) (k m(s) + d(s) u).
//
// A step that ends an episode leads to one further row, from which the memory goes on to where episodes start.
type memoryMeans struct {
	frame *frame
	items []memoryItem

	problem *Problem
	visits  []float64 // by state, and last the share of steps that end an episode
	restart []float64 // by state: the chance of starting there
}

// A memoryItem is one number or vector of memory.
type memoryItem struct {
	name           string
	number, vector int // the one that it is not is −1
	mean           *mat.Dense
	sum            *mat.Dense // the next m
}

func newMemoryMeans(f *frame, p *Problem, size int) *memoryMeans {
	m := &memoryMeans{frame: f}
	m.follow(p)
	add := func(name string, number, vector, width int) {
		rows := len(m.visits)
		m.items = append(m.items, memoryItem{name, number, vector, mat.NewDense(rows, width, nil), mat.NewDense(rows, width, nil)})
	}
	for i, n := range f.Numbers {
		if !n.Learned {
			add(n.Name, i, -1, 1)
		}
	}
	for i, v := range f.Vectors {
		if f.IsMemory(i) {
			add(v.Name, -1, i, size)
		}
	}
	return m
}

// follow finds the visits and restarts of a Problem. Restarts make up what other moves do not bring.
func (m *memoryMeans) follow(p *Problem) {
	if p == m.problem {
		return
	}
	states := p.state(len(p.Visits)-1) + 1
	m.problem, m.visits = p, make([]float64, states+1)
	for point, d := range p.Visits {
		m.visits[p.state(point)] += d
	}
	arrivals := make([]float64, states+1)
	for i := range p.Moves {
		arrivals[m.arrival(&p.Moves[i])] += p.share(&p.Moves[i])
	}
	m.visits[states], m.restart = arrivals[states], make([]float64, states)
	for s := range states {
		if arrivals[states] > 0 {
			m.restart[s] = max(0, m.visits[s]-arrivals[s]) / arrivals[states]
		}
	}
}

func (m *memoryMeans) arrival(move *Move) int {
	if move.Ends {
		return len(m.visits) - 1
	}
	return m.problem.state(move.To)
}

// load gives the frame the mean memory at a point.
func (m *memoryMeans) load(point int) {
	for _, item := range m.items {
		if row := item.mean.RawRowView(m.problem.state(point)); item.number >= 0 {
			m.frame.nodes[m.frame.variables[item.number]] = row[0]
		} else {
			m.frame.vectors[item.vector] = denseOperand(row)
		}
	}
}

// advance carries the means one step on. It calls step for each move, which must evaluate the frame.
func (m *memoryMeans) advance(p *Problem, step func(t *Transition, share float64)) {
	m.follow(p)
	for i := range p.Moves {
		move := &p.Moves[i]
		share := p.share(move)
		if share == 0 {
			continue
		}
		m.load(move.From)
		step(&move.Transition, share)
		for _, item := range m.items {
			if row := item.sum.RawRowView(m.arrival(move)); item.number >= 0 {
				row[0] += share * m.frame.nodes[m.frame.Numbers[item.number].Next]
			} else {
				m.frame.addTerms(row, share, m.frame.Vectors[item.vector].Terms)
			}
		}
	}
	for _, item := range m.items {
		for s, chance := range m.restart {
			kernel.Axpy(chance, item.sum.RawRowView(len(m.restart)), item.sum.RawRowView(s))
		}
		m.take(item, item.sum)
	}
}

// take divides sums by the visits, to make them the item's means, and reports whether those changed.
func (m *memoryMeans) take(item memoryItem, sums *mat.Dense) (changed bool) {
	for s, d := range m.visits {
		if row, mean := sums.RawRowView(s), item.mean.RawRowView(s); d > 0 {
			for i, sum := range row {
				row[i] = sum / d
			}
			changed = changed || !(floats.Distance(row, mean, math.Inf(1)) <= 1e-14*kernel.MaxAbs(row))
			copy(mean, row)
		}
	}
	item.sum.Zero()
	return changed
}

// maxRounds bounds the turns in which parts of the memory that feed one another are solved for.
const maxRounds = 300

// settle finds the long-run means of memory that is free of what is learned. It calls evaluate to
// have the frame evaluated on a move. It returns the chain of E[k²], for the largest k of any item.
func (m *memoryMeans) settle(evaluate func(*Transition)) (*sparse.Matrix, error) {
	squares := make([]float64, len(m.problem.Moves))
	selfFed := slices.ContainsFunc(m.frame.Nodes, func(n equation.Node) bool {
		return n.Op == equation.Dot && n.A < equation.W && m.frame.IsMemory(n.B)
	})
	for range maxRounds {
		again := false
		for _, item := range m.items {
			changed, negative, err := m.solve(item, evaluate, squares)
			if err != nil {
				return nil, fmt.Errorf("the memory %s has no long-run mean: %w", item.name, err)
			}
			again = again || changed && (len(m.items) > 1 || selfFed || negative)
		}
		if !again {
			return m.moments(squares), nil
		}
	}
	return nil, fmt.Errorf("no long-run mean of the memory %s was found", m.items[0].name)
}

// solve finds one item's means, with the rest of the memory as it stands. The solver takes only
// k ≥ 0, so a negative k counts as part of u, and is reported.
func (m *memoryMeans) solve(item memoryItem, evaluate func(*Transition), squares []float64) (changed, negative bool, err error) {
	p, end := m.problem, len(m.restart)
	carried, leaving := make([]sparse.Entry, 0, len(p.Moves)), make([]float64, end+1)
	for i := range p.Moves {
		move := &p.Moves[i]
		share, from, to := p.share(move), p.state(move.From), m.arrival(move)
		if share == 0 {
			continue
		}
		m.load(move.From)
		k := m.split(item, &move.Transition, evaluate, share, item.sum.RawRowView(to))
		squares[i] = max(squares[i], k*k)
		if k < 0 {
			negative = true
			kernel.Axpy(share*k, item.mean.RawRowView(from), item.sum.RawRowView(to))
		} else if k != 0 {
			carried = append(carried, sparse.Entry{Row: to, Col: from, Value: share / m.visits[from] * k})
			leaving[from] += share / m.visits[from] * k
		}
	}
	for s, chance := range m.restart {
		if chance > 0 {
			carried = append(carried, sparse.Entry{Row: s, Col: end, Value: chance})
		}
	}
	chain := sparse.New(end+1, end+1, carried)
	if most := kernel.MaxAbs(leaving); math.IsNaN(most) || most > 1-1e-9 && theory.Explodes(chain, slices.Repeat([]bool{true}, end+1)) {
		return false, false, sparse.ErrSingular
	}
	sums, err := sparse.Resolve(chain, item.sum)
	if err != nil {
		return false, false, err
	}
	return m.take(item, sums), negative, nil
}

// split writes an item's next value as k z + u. It returns k, and adds share × u to sum.
func (m *memoryMeans) split(item memoryItem, t *Transition, evaluate func(*Transition), share float64, sum []float64) (k float64) {
	f := m.frame
	if item.number >= 0 {
		old, next := &f.nodes[f.variables[item.number]], &f.nodes[f.Numbers[item.number].Next]
		*old = 0
		evaluate(t)
		u := *next
		sum[0] += share * u
		*old = max(1, math.Abs(u)) // large enough that u does not drown k
		evaluate(t)
		return (*next - u) / *old
	}
	evaluate(t)
	terms := f.Vectors[item.vector].Terms
	for i, term := range terms {
		if term.Vector == item.vector {
			k = f.nodes[term.Node]
		} else {
			f.addTerms(sum, share, terms[i:i+1])
		}
	}
	return k
}

// moments returns a chain over points, in which each state is stood for by its most visited point.
func (m *memoryMeans) moments(squares []float64) *sparse.Matrix {
	p := m.problem
	points := slices.Repeat([]int{-1}, len(m.restart))
	for point, d := range p.Visits {
		if best := &points[p.state(point)]; *best < 0 || d > p.Visits[*best] {
			*best = point
		}
	}
	var entries []sparse.Entry
	for i, square := range squares {
		if move := &p.Moves[i]; square > 0 && !move.Ends {
			from := p.state(move.From)
			entries = append(entries, sparse.Entry{Row: points[from], Col: points[p.state(move.To)], Value: p.share(move) / m.visits[from] * square})
		}
	}
	return sparse.New(len(p.Visits), len(p.Visits), entries)
}
