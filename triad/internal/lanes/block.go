// Package lanes trains many runs of one rule at once, on a table or linear features. It compiles the
// rule's equations for a kernel.Machine, in which each run is a lane.
//
// With many cells, such as step sizes, the lanes of a frame are the cells, and they take one seed's
// steps together. With few, the lanes are the seeds, and each takes its own. A run gets the same
// weights either way, bit for bit, and they are those of the rule on its own, to rounding.
package lanes

import (
	"math"
	"slices"

	"example.com/triadlab.git/envs/sparse"
	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

// MaxLanes is the most runs in a frame.
const MaxLanes = kernel.MaxLanes

const (
	// A frame is made narrower, down to fewestLanes, if its weights then fit the fastest cache.
	// In control, which reads many weights a step, it is even if they do not.
	cachedNumbers, fewestLanes = 4608, 16
	// A Block takes fewer seeds if it would hold more than maxNumbers.
	maxNumbers = 1 << 22
	// Where cells step together, this many seeds are sampled for at once.
	sampledSeeds = kernel.LockstepWalkers
)

// A Job describes the runs of a Block.
type Job struct {
	Step     *equation.Step // one that Suits the Features
	Features *sparse.Matrix
	// First is nil in prediction. In control it holds each state's first pair, and then the number of
	// pairs. There is then only one cell.
	First     []int
	OffPolicy bool
	Cells     []Cell
	Seeds     int     // in all, which decides the layout
	Limit     float64 // a run stops when a weight or value passes ±Limit
	Outcomes  int     // of the sampler, if there is one
	Ends      bool    // some transitions have a discount of 0

	// The value error is Scale √Σ Visits ((v − Truth) / Scale)².
	Truth, Visits []float64
	Scale         float64
}

// A Cell holds the settings that may differ from lane to lane.
type Cell struct {
	Alpha, Decay float64   // the step size is Alpha / (1 + Decay × steps); all or none of the cells decay
	Settings     []float64 // of the Step

	index int
}

// A Block holds the runs of all cells, for several seeds. It is not safe for concurrent use.
type Block struct {
	Job
	step         *equation.Step
	features     *sparse.Matrix
	points, size int
	machine      kernel.Machine
	measurer     kernel.Machine
	layout
	control
	lazy
	update, measure []kernel.Instruction

	apart          bool  // the lanes of a frame are seeds
	gathers        bool  // and they fetch their features in full
	actions        int   // slots of a state
	slots          []int // by point, and last that of an episode's end
	block          int   // in control, the weights of each action, if states' features are fetched in full
	canGather      bool  // as they would if they were seeds
	full           bool  // every point lists every feature
	plainTD        bool  // the step has a shortcut
	decays         bool
	rows           int // of a vector
	pointSize      int // the distance between two points' positions
	largestFeature float64
	capacity       int // seeds

	frames  []*frame
	runs    []run // by seed, then cell
	seeds   int
	steps   int // so far
	running int
	events
}

// A frame is the memory of up to Width runs.
type frame struct {
	memory  []float64
	runs    []*run // by lane
	seed    int    // of the first lane
	running int
}

// A run lives in a lane until it stops.
type run struct {
	frame        *frame
	lane         int
	stoppedAt    int
	weights      []float64 // once it has stopped
	err, largest float64   // as last measured
}

// New returns a Block for the job.
func New(job Job) *Block {
	b := &Block{Job: job, step: job.Step, features: job.Features, decays: job.Cells[0].Decay != 0}
	b.Limit = min(b.Limit, math.MaxFloat64)
	b.points, b.size = job.Features.Dims()
	for i := range b.Cells {
		b.Cells[i].index = i
	}
	cells, numbers := len(b.Cells), (len(b.step.Vectors)-equation.W)*b.size
	b.apart = cells < 5 && cells <= b.Seeds
	lanes := cells
	if b.apart {
		lanes = b.Seeds
	}
	lanes = min(lanes, MaxLanes)
	if b.apart && b.First == nil && b.Outcomes <= kernel.LockstepColumns { // so few are sampled fastest 16 at a time
		lanes = min(lanes, sampledSeeds)
	}
	if lanes*numbers > cachedNumbers && (fewestLanes*numbers <= cachedNumbers || b.First != nil) {
		lanes = min(lanes, fewestLanes)
	}
	b.machine.Width = kernel.MachineWidth(max(1, min(lanes, maxNumbers/numbers)))
	b.setFeatures()
	b.update = b.compile()

	b.capacity = b.machine.Width
	if !b.apart {
		b.capacity = max(1, min(sampledSeeds, maxNumbers/(numbers*cells)))
		if numbers*cells > cachedNumbers/2 { // leave room in the next cache for the sampler's tables
			b.capacity = min(b.capacity, sampledSeeds/2)
		}
	}
	b.measurer = b.machine
	b.measure = []kernel.Instruction{{Op: kernel.SquaredError, A: b.shown, C: b.largest}, {Op: kernel.Store, A: b.sum}, {Op: kernel.Next, A: b.zeros}}
	b.measurer.Records, b.measurer.RecordSize = make([]float64, 4), 4
	return b
}

// Capacity returns how many seeds the Block runs at once.
func (b *Block) Capacity() int { return b.capacity }

// Start begins new runs for so many seeds, at most Capacity. Each starts from the weights that start gives it.
func (b *Block) Start(seeds int, start func(seed int) []float64) {
	cells, width := len(b.Cells), b.machine.Width
	b.runs = slices.Grow(b.runs[:0], seeds*cells)[:seeds*cells]
	b.frames, b.seeds, b.steps, b.running = b.frames[:0], seeds, 0, seeds*cells
	var f *frame
	for seed := range seeds {
		w := start(seed)
		for cell := range cells {
			switch {
			case b.apart && seed > 0:
				f = b.frames[cell]
			case b.apart || cell%width == 0:
				f = b.newFrame(seed)
			}
			r := &b.runs[seed*cells+cell]
			*r = run{frame: f, lane: len(f.runs)}
			f.runs, f.running = append(f.runs, r), f.running+1
			b.startRun(r, b.Cells[cell], w)
		}
	}
}

// newFrame reuses the memory of an earlier frame, if there is one.
func (b *Block) newFrame(seed int) *frame {
	b.frames = slices.Grow(b.frames, 1)[:len(b.frames)+1]
	f := &b.frames[len(b.frames)-1]
	if *f == nil {
		*f = &frame{memory: kernel.Aligned(b.memorySize)}
	}
	clear((*f).memory)
	**f = frame{memory: (*f).memory, runs: (*f).runs[:0], seed: seed}
	for lane := range b.machine.Width {
		(*f).memory[lane] = kernel.NoLimit
	}
	return *f
}

func (b *Block) startRun(r *run, cell Cell, w []float64) {
	own := r.frame.memory[r.lane:]
	own[kernel.LimitRow] = b.Limit
	for _, row := range b.fixed {
		own[row.at] = row.value(cell)
	}
	own[b.vectors[equation.W]] = kernel.MaxAbs(w)
	for i, x := range w {
		own[int(b.entries(equation.W))+i*b.machine.Width] = x
	}
}

// Running reports whether any run has yet to stop.
func (b *Block) Running() bool { return b.running > 0 }

func (b *Block) run(seed, cell int) *run { return &b.runs[seed*len(b.Cells)+cell] }

// StoppedAt returns the step, from 1, at which a run passed the limit, or 0 while it runs.
func (b *Block) StoppedAt(seed, cell int) int { return b.run(seed, cell).stoppedAt }

// Error returns a run's value error at the latest Measure.
func (b *Block) Error(seed, cell int) float64 { return b.run(seed, cell).err }

// Largest returns a run's largest absolute value at the latest Measure.
func (b *Block) Largest(seed, cell int) float64 { return b.run(seed, cell).largest }

// Weights copies to dst a run's weights at the latest Measure.
func (b *Block) Weights(seed, cell int, dst []float64) { b.weights(b.run(seed, cell), dst) }

func (b *Block) weights(r *run, dst []float64) {
	if r.weights != nil {
		copy(dst, r.weights)
		return
	}
	w := r.frame.memory[int(b.shown)+vectorStart*b.machine.Width+r.lane:]
	for i := range dst {
		dst[i] = w[i*b.machine.Width] + 0 // which turns −0, whose sign depends on the layout, into 0
	}
}

// use sets a machine up for a frame.
func use(m *kernel.Machine, f *frame) *kernel.Machine {
	m.Lanes = len(f.runs)
	return m
}

var noEvents = make([]kernel.Event, MaxLanes)

// Measure finds every run's value error. A run that has a value past the limit stops at the present step.
func (b *Block) Measure() {
	for _, f := range b.frames {
		if f.running == 0 {
			continue
		}
		b.show(f)
		b.runOnce(b.measure, f)
		for lane, r := range f.runs {
			if r.stoppedAt == 0 {
				r.err, r.largest = b.Scale*math.Sqrt(f.memory[int(b.sum)+lane]), f.memory[int(b.largest)+lane]
			}
			if kernel.Exceeds(f.memory[int(b.largest)+lane], f.memory[lane]) {
				b.stop(r, b.steps, true)
			}
		}
	}
}
