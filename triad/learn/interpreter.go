package learn

import (
	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/triad/internal/equation"
)

// An interpreter runs a rule's equations for one learner, on any approximator.
type interpreter struct {
	*learner
	frame
	stored  []storage    // by vector
	numbers []*Secondary // by number: of length 1 if it is learned, and nil if it is memory
	next    []float64    // by number: its value after the step

	readsNextGradient bool
	// explicit reports that the gradients are needed as vectors. If they only move the weights,
	// a network never has to write them out.
	explicit bool
	// readsVectors is false for a rule such as TD(0), whose step needs only values.
	readsVectors bool
	means        *memoryMeans // in expected updates, stand in for the memory
}

// A storage is where one of the rule's own vectors lives from step to step.
type storage struct {
	learned *Secondary
	memory  *Trace
	copy    []float64 // if the old value is needed after the change
}

var unitVector = sparse.Dense([]float64{1})

func newInterpreter(s *Setup, l *learner, step *equation.Step, settings []float64) *interpreter {
	size := len(l.values.Weights())
	r := &interpreter{
		learner: l, frame: newFrame(step, settings, size), stored: make([]storage, len(step.Vectors)),
		numbers: make([]*Secondary, len(step.Numbers)), next: make([]float64, len(step.Numbers)),
		readsNextGradient: step.Uses(equation.XNext, -1),
		explicit:          step.Uses(equation.X, equation.W) || step.Uses(equation.XNext, equation.W),
	}
	r.readsVectors = r.explicit || len(step.Vectors) > equation.W+1 || len(step.Numbers) > 0 || step.Uses(equation.W, equation.W)
	for i, v := range step.Vectors {
		switch {
		case step.IsMemory(i):
			r.stored[i].memory = s.Trace()
			r.vectors[i] = operand{zeroVector, r.stored[i].memory.full, 1}
		case i > equation.W && v.Learned:
			r.stored[i].learned = s.Secondary()
			l.secondary = append(l.secondary, r.stored[i].learned)
		}
		if step.Overwritten(i) {
			r.stored[i].copy = make([]float64, size)
		}
	}
	for i, n := range step.Numbers {
		if n.Learned {
			r.numbers[i] = newSecondary(1)
			l.secondary = append(l.secondary, r.numbers[i])
		}
	}
	if equation.Coefficient(step.Vectors[equation.W].Terms, equation.W) >= 0 {
		l.optimizer.formDirection()
	}
	return r
}

// accumulate reads v(s) and v(s′), evaluates the equations' numbers, and then changes their vectors.
func (r *interpreter) accumulate(t *Transition, alpha, share float64) {
	if t.Ratio == 0 && r.IgnoresZeroRatio {
		return
	}
	r.setInputs(t, alpha)
	r.readValues(t)
	to := t.To
	if r.readsNextGradient && t.Discount != 0 {
		to = r.bootstrap.point(t)
	}
	if r.readsVectors {
		r.readVectors(t, to)
	}
	r.evaluate()
	r.changeWeights(t, to, share)
	for i := equation.W + 1; i < len(r.stored); i++ {
		r.changeVector(i, share)
	}
	if len(r.numbers) > 0 {
		r.changeNumbers(share)
	}
}

func (r *interpreter) readValues(t *Transition) {
	if r.reads(equation.VExpected) {
		r.set(equation.VExpected, r.bootstrap.expected(t))
	}
	next := 0.0
	if r.reads(equation.Delta) || r.reads(equation.VNext) {
		next = r.bootstrap.value(t)
	}
	now := r.values.Value(t.From)
	r.set(equation.V, now)
	r.set(equation.VNext, next)
	r.set(equation.Delta, t.deltaTo(next, now))
}

func (r *interpreter) readVectors(t *Transition, to int) {
	if r.explicit {
		r.vectors[equation.X].Vector, r.vectors[equation.XNext].Vector = r.values.Gradient(t.From), zeroVector
		if r.readsNextGradient && t.Discount != 0 {
			r.vectors[equation.XNext].Vector = r.values.Gradient(to)
		}
	}
	r.vectors[equation.W] = denseOperand(r.values.Weights())
	for i := equation.W; i < len(r.stored); i++ {
		k, v := &r.stored[i], &r.vectors[i]
		if k.learned != nil {
			*v = operand{sparse.Dense(k.learned.read), k.learned.read, k.learned.unit}
		} else if k.memory != nil && r.means == nil {
			v.all = k.memory.full
		}
		if k.copy != nil {
			copy(k.copy, v.all)
			v.Vector, v.all = sparse.Dense(k.copy), k.copy
		}
	}
	for i, learned := range r.numbers {
		if learned != nil {
			r.nodes[r.variables[i]] = learned.read[0]
		}
	}
}

// changeWeights hands the optimizer each term, number × vector, of the equation for w.
// TD(0) has one: αρδ × ∇v(s).
func (r *interpreter) changeWeights(t *Transition, to int, share float64) {
	for _, term := range r.Vectors[equation.W].Terms {
		switch scale, v := share*r.nodes[term.Node], &r.vectors[term.Vector]; {
		case scale == 0:
		case term.Vector == equation.W:
			r.optimizer.addWeights(scale)
		case term.Vector > equation.W || r.explicit:
			r.optimizer.addVector(scale*v.unit, v.Vector)
		case term.Vector == equation.X:
			r.optimizer.addGradient(scale, t.From)
		case t.Discount != 0:
			r.optimizer.addGradient(scale, to)
		}
	}
}

// changeVector first scales the vector by its own term, and then adds the others.
func (r *interpreter) changeVector(i int, share float64) {
	terms, k, own := r.Vectors[i].Terms, &r.stored[i], 0.0
	if node := equation.Coefficient(terms, i); node >= 0 {
		own = r.nodes[node]
	}
	switch {
	case k.learned != nil:
		k.learned.Shrink(-share * own)
		for _, t := range terms {
			if scale, v := share*r.nodes[t.Node], &r.vectors[t.Vector]; t.Vector != i && scale != 0 {
				k.learned.Add(scale*v.unit, v.Vector)
			}
		}
	case k.memory != nil && r.means == nil:
		var z sparse.Vector
		for _, t := range terms {
			if v := &r.vectors[t.Vector]; t.Vector != i {
				z, own = k.memory.Update(own, r.nodes[t.Node]*v.unit, v.Vector), 1
			}
		}
		if k.copy == nil {
			r.vectors[i].Vector = z
		}
	}
}

func (r *interpreter) changeNumbers(share float64) {
	for i, n := range r.Numbers {
		r.next[i] = r.nodes[n.Next]
	}
	for i, learned := range r.numbers {
		if learned != nil {
			learned.Add(share*r.next[i], unitVector)
		} else if r.means == nil {
			r.nodes[r.variables[i]] = r.next[i]
		}
	}
}

// sweep accumulates every transition. Memory is replaced by its mean in each state, which starts at
// zero and is carried one step on, as it would be by many runs at these weights.
func (r *interpreter) sweep(p *Problem, alpha float64) {
	if r.means == nil && len(r.Memory()) == 0 {
		for i := range p.Moves {
			if share := p.share(&p.Moves[i]); share > 0 {
				r.accumulate(&p.Moves[i].Transition, alpha, share)
			}
		}
		return
	}
	if r.means == nil {
		r.means = newMemoryMeans(&r.frame, p, len(r.values.Weights()))
	}
	r.means.advance(p, func(t *Transition, share float64) { r.accumulate(t, alpha, share) })
}
