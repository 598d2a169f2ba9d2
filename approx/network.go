package approx

import (
	"slices"

	"example.com/triadlab.git/approx/internal/program"
	"example.com/triadlab.git/envs/sparse"
)

// A Prefetcher is a Function that evaluates several points faster together than one after the other.
// Prefetch only fills a cache for Value, so it changes no result.
type Prefetcher interface {
	Prefetch(points []int)
}

// A network keeps the activations of this many inputs, and fewer if they pass this many numbers.
const (
	maxFrames      = 128
	maxActivations = 1 << 20
)

// A network is the compiled form of any graph whose gradient depends on its weights.
//
// Between two changes of the weights it remembers the outputs of every input that it has
// evaluated, and for the latest few the activations too, which a backward pass needs.
type network struct {
	weights
	program *program.Program
	domain  Domain

	seen    []evaluation // by input
	outputs []float64    // by input, then output

	slots    []slot           // a ring, whose frames are made on first use
	next     int              // the slot to fill next
	batch    []*program.Frame // the frames whose gradients are waiting to be added
	batched  []*slot          // and their slots
	frames   []*program.Frame // those that Prefetch has loaded
	loaded   []*slot          // and their slots
	overflow []float64        // the sum of an update that may have more inputs than there are slots

	gradients []pointGradient // what Gradient has returned; its spare capacity holds buffers to reuse
	fetched   uint64          // the version that they belong to
}

// An evaluation says under which version of the weights an input's outputs were computed.
type evaluation struct {
	version uint64
	slot    int // where it was computed; another input may have taken the slot since
}

// A slot holds the activations of one input.
type slot struct {
	*program.Frame
	input   int
	inBatch bool
}

type pointGradient struct {
	point int
	value []float64
}

func newNetwork(p *program.Program, d Domain, w weights) *network {
	inputs, _ := d.Inputs.Dims()
	return &network{
		weights: w, program: p, domain: d,
		seen:    make([]evaluation, inputs),
		outputs: make([]float64, inputs*d.Outputs),
		slots:   make([]slot, max(1, min(inputs, maxFrames, maxActivations/p.FrameSize()))),
	}
}

func (f *network) Clone() Function { return newNetwork(f.program, f.domain, f.clone()) }

func (f *network) Value(point int) float64 {
	at := f.domain.Points[point]
	if f.seen[at.Input].version != f.version {
		f.evaluate(at.Input)
	}
	return f.read(f.outputs[at.Input*f.domain.Outputs+at.Output])
}

func (f *network) Prefetch(points []int) {
	for _, point := range points {
		if input := f.domain.Points[point].Input; f.seen[input].version != f.version {
			s := f.load(input)
			f.loaded, f.frames = append(f.loaded, s), append(f.frames, s.Frame)
		}
		if len(f.loaded) == len(f.slots) {
			f.forward()
		}
	}
	if len(f.loaded) > 0 {
		f.forward()
	}
}

func (f *network) forward() {
	program.Forward(f.frames...)
	for _, s := range f.loaded {
		f.cache(s)
	}
	f.loaded, f.frames = f.loaded[:0], f.frames[:0]
}

func (f *network) evaluate(input int) *slot {
	s := f.load(input)
	program.Forward(s.Frame)
	f.cache(s)
	return s
}

// load puts an input in the next slot that is not in the batch.
func (f *network) load(input int) *slot {
	for f.next == len(f.slots) || f.slots[f.next].inBatch {
		f.next++
		if f.next >= len(f.slots) {
			f.next = 0
		}
	}
	s := &f.slots[f.next]
	s.input, f.seen[input] = input, evaluation{f.version, f.next}
	f.next++
	if s.Frame == nil {
		s.Frame = f.program.NewFrame(f.w)
	}
	s.Load(f.domain.Inputs.Row(input))
	return s
}

// cache keeps a slot's outputs for Value.
func (f *network) cache(s *slot) {
	outputs := f.outputs[s.input*len(s.Output):]
	for k := range len(s.Output) {
		outputs[k] = s.Output[k]
	}
}

// changed forgets all that was computed. Starting the ring afresh keeps a small update in cache.
func (f *network) changed() { f.version, f.next = f.version+1, 0 }

func (f *network) SetWeights(w []float64) {
	f.weights.SetWeights(w)
	f.changed()
}

func (f *network) Add(scale float64, direction sparse.Vector) {
	f.weights.Add(scale, direction)
	f.changed()
}

// addToBatch adds a term to the batch, which must have room. Terms of one input share a frame.
func (f *network) addToBatch(t Term) {
	at := f.domain.Points[t.Point]
	s := &f.slots[f.seen[at.Input].slot]
	if f.seen[at.Input].version != f.version || s.input != at.Input {
		s = f.evaluate(at.Input)
	}
	if !s.inBatch {
		s.inBatch, f.batch, f.batched = true, append(f.batch, s.Frame), append(f.batched, s)
		clear(s.Scales)
	}
	s.Scales[at.Output] += t.Scale
}

// flush adds the batch's gradients to dst and empties the batch. It returns a bound on the
// squares of what it wrote.
func (f *network) flush(dst []float64) float64 {
	program.Backward(f.batch...)
	for _, s := range f.batched {
		s.inBatch = false
	}
	squares := program.AddGradients(dst, f.batch)
	f.batch, f.batched = f.batch[:0], f.batched[:0]
	return squares
}

// fits reports whether one batch surely has room for the inputs of all the terms.
func (f *network) fits(terms []Term) bool { return len(f.slots) >= min(len(terms), len(f.seen)) }

func (f *network) Ascend(terms []Term) {
	if f.stop != Running || len(terms) == 0 {
		return
	}
	if f.fits(terms) {
		for _, t := range terms {
			f.addToBatch(t)
		}
		f.wrote(f.flush(f.w))
	} else {
		f.overflow = zeroed(f.overflow, len(f.w))
		f.SumGradients(f.overflow, terms)
		f.add(1, sparse.Dense(f.overflow))
	}
	f.changed()
}

func (f *network) SumGradients(dst []float64, terms []Term) {
	fits := f.fits(terms)
	for i, t := range terms {
		f.addToBatch(t)
		if i == len(terms)-1 || !fits && len(f.batch) == len(f.slots) {
			f.flush(dst)
		}
	}
}

func (f *network) Gradient(point int) sparse.Vector {
	if f.fetched != f.version {
		f.fetched, f.gradients = f.version, f.gradients[:0]
	}
	for _, g := range f.gradients {
		if g.point == point {
			return sparse.Dense(g.value)
		}
	}
	f.gradients = slices.Grow(f.gradients, 1)[:len(f.gradients)+1]
	g := &f.gradients[len(f.gradients)-1]
	g.point, g.value = point, zeroed(g.value, len(f.w))
	f.addToBatch(Term{point, 1})
	f.flush(g.value)
	return sparse.Dense(g.value)
}

// zeroed returns n zeros: in buffer, unless that is nil.
func zeroed(buffer []float64, n int) []float64 {
	if buffer == nil {
		return make([]float64, n)
	}
	clear(buffer)
	return buffer
}
