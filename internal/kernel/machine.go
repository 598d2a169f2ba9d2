package kernel

import "math"

// A Machine runs one short program for many learners side by side, once for each step of training.
//
// Its memory is made of rows, with a number for each of Width lanes. A vector is rows in
// sequence. Instructions work on an accumulator, which is one more row. Either all lanes take the
// same step, whose numbers come from one record, or each lane takes its own, and Gather first
// brings the lanes' records into rows. Every sum runs over the features in order, so a lane gets
// the same numbers either way.
//
// A Machine trusts its program and its tables.
type Machine struct {
	Code  []Instruction
	Width int // a result of MachineWidth
	Lanes int // how many of those are in use

	// Each point has Terms features, from a position in Index and Value. Index holds where a
	// feature's row lies within a vector.
	Terms   int
	Index   []uint32
	Value   []float64
	Uniform float64   // if not 0, every Value
	Table   []float64 // features in full, for Gather, in rows whose length is a multiple of 4

	// A record describes an outcome: its Positions, r, γ and ρ, and perhaps more.
	Records    []float64
	RecordSize int // a multiple of 4
	Stride     int // the events of one step

	// While the rows that Next looks at sum to less than Safe, no value can exceed a limit, so guards may be passed over.
	Safe float64

	Targets []Target // for SquaredError, by point
}

// A Target is a point's true value, and the factor on its error.
type Target struct{ Value, Factor float64 }

// Positions packs the positions of a step's two points, which are its halves 0 and 1, into a record's first number.
func Positions(from, to int) float64 { return math.Float64frombits(uint64(from) | uint64(to)<<32) }

// Half returns one of the two Positions.
func Half(positions float64, which uint32) int {
	return int(uint32(math.Float64bits(positions) >> (32 * which)))
}

// The first two rows of memory.
const (
	// LimitRow holds the magnitude that a lane must not pass. A lane with NoLimit may hold anything.
	LimitRow = iota
	// ScratchRow holds, after an alarm, the numbers that raised it.
	ScratchRow
	FirstFreeRow
)

// NoLimit is a NaN whose bits, as an integer, exceed those of every magnitude.
var NoLimit = math.Float64frombits(math.MaxInt64)

// Exceeds reports whether x raises an alarm under a limit. A NaN does, except under NoLimit.
func Exceeds(x, limit float64) bool {
	return math.Float64bits(x)&math.MaxInt64 > math.Float64bits(limit)
}

// An Instruction has up to six operands. Those that name a row or a vector count numbers from the
// start of memory.
type Instruction struct {
	Op               Opcode
	A, B, C, D, E, F uint32
}

// An Opcode is what an Instruction does. Below, a is the accumulator, and x the features at half E
// of a step's positions.
type Opcode uint32

// The opcodes. AddFeatures and AddEach also do what Grow does, unless C is 0. The row C can so
// bound the vector's entries without a look at them.
const (
	Load  Opcode = iota // a ← A
	Store               // A ← a
	Add                 // a ← a + A, and likewise the next five
	Sub
	Mul
	Div
	Min
	Max
	Abs   // a ← |a|
	Sqrt  // a ← √a
	Guard // an alarm if the row A exceeds the limit
	Next  // the step is made; an alarm if the row A exceeds the limit

	Below // a ← 1 where |a| < A, and 0 elsewhere; if it is 0 in all lanes, pass over E instructions
	Grow  // C ← C + |a| D
	// Rank sets B to the largest of the E rows from A on, and C to Σ 2ⁱ over the rows i that equal it.
	// It raises an alarm if any exceeds the limit.
	Rank

	// On vectors of E rows:
	DotVectors  // a ← A·B
	AddVector   // A ← C A + a B + D F, for rows C and D; a C of 0 stands for 1, and an F of 0 for no term
	ScaleVector // A ← a A, and C ← |a| C
	ClearVector // A ← 0

	SquaredError // a ← Σ (Factor (x·A − Value))² over the Targets; the row C ← the largest |x·A|

	// Where all lanes take the same step:
	LoadField   // a ← number A of the record
	MulField    // a ← a times that
	AddField    // a ← a plus that
	DotFeatures // a ← x·A
	AddFeatures // A ← A + a x
	// AddFull is AddVector for points that list every feature. B is the half that gives x, and an F of 1 stands for x′.
	AddFull
	TDError // a ← γ x′·A + r − x·A; an alarm if either value exceeds the limit

	// Shortcut may do all of A ← A + (a δ) x, and pass over the next E instructions, which must do the
	// same. It is for at most ShortcutTerms terms.
	Shortcut

	// Where each lane takes its own, and the row B holds their positions:
	GatherRecords  // the rows from A on ← the lanes' records
	GatherFeatures // the D rows from A on ← x, from the Table
	DotEach        // the row C ← x·A, with x taken D positions further on
	AddEach        // A ← A + a x
	ShortcutEach   // Shortcut
	Opcodes        // their number
)

// An Alarm tells why a Machine stopped early.
type Alarm = uint8

// The alarms.
const (
	NoAlarm    Alarm = iota
	WithinStep       // of the step after those that were made
	AfterStep        // raised by Next
)

// ShortcutTerms is the most Terms for a Shortcut.
const ShortcutTerms = 4

// Lookahead is how many steps ahead a record is fetched into the cache.
const Lookahead = 3

// MaxLanes is the greatest Width.
const MaxLanes = 32

// A machineKernel runs a Machine of one Width.
type machineKernel struct {
	width int
	run   func(m *Machine, memory []float64, events []Event, steps int) (made int, alarm Alarm)
}

// MachineWidth returns the least Width that holds so many lanes, or else the greatest.
func MachineWidth(lanes int) int {
	width := min(lanes, MaxLanes)
	for _, k := range active.machines {
		width = k.width
		if width >= lanes {
			break
		}
	}
	return width
}

// Run makes one step or more, up to the given number or the first alarm, and returns how many it made.
// The events must go on for Lookahead steps, and then for Width.
func (m *Machine) Run(memory []float64, events []Event, steps int) (made int, alarm Alarm) {
	_ = events[(steps-1+Lookahead)*m.Stride+m.Width-1]
	for _, k := range active.machines {
		if k.width == m.Width {
			return k.run(m, memory, events, steps)
		}
	}
	return runGo(m, memory, events, steps)
}
