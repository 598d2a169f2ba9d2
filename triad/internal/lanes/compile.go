package lanes

import (
	"cmp"
	"slices"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

// A layout says where things lie in a frame's memory. Places count numbers, not rows.
type layout struct {
	memorySize int
	vectors    []uint32 // by vector: its first row
	fields     []field  // of a record
	fieldRows  uint32   // where the lanes' records are gathered
	// fixed lists the rows that hold one value for a whole run.
	fixed        []fixedRow
	count        uint32 // the number of steps so far
	zeros, junk  uint32 // junk takes what is not wanted
	shown        uint32 // the vector that holds the weights, once show has been called
	sum, largest uint32 // the results of SquaredError
}

// A field is a number of a record: an input, or a product of two gradients.
type field = equation.Node

// Every record begins with its positions, r, γ and ρ.
const rewardField, discountField, firstFreeField = 1, 2, 4

// A fixedRow has a value that follows from a cell's settings.
type fixedRow struct {
	at    uint32
	value func(Cell) float64
}

func given(in equation.Input) field { return field{Op: equation.Given, A: int(in)} }

// A compiler turns a Step into the instructions of a kernel.Machine.
type compiler struct {
	*Block
	code  []kernel.Instruction
	uses  []int
	place map[int]uint32       // of each node that is in memory
	fixed []func(Cell) float64 // by node: its value, if that holds for a whole run
	level []int                // by node: 0 if it is fixed, 2 if it reads a vector, else 1
	held  uint32               // the row that the accumulator equals, or 0

	dots           map[[2]int]uint32 // the rows of the products that have been taken
	largestFeature uint32
}

var opcodes = map[equation.Op]kernel.Opcode{
	equation.Add: kernel.Add, equation.Sub: kernel.Sub, equation.Mul: kernel.Mul, equation.Div: kernel.Div,
	equation.Min: kernel.Min, equation.Max: kernel.Max, equation.Abs: kernel.Abs, equation.Sqrt: kernel.Sqrt,
}

// compile lays out the memory, and returns the program of one step.
func (b *Block) compile() []kernel.Instruction {
	n := len(b.step.Nodes)
	c := &compiler{Block: b, uses: make([]int, n), place: map[int]uint32{}, dots: map[[2]int]uint32{}, fixed: make([]func(Cell) float64, n), level: make([]int, n)}
	c.allocate(kernel.FirstFreeRow)
	c.zeros, c.largestFeature, c.sum, c.largest = c.constant(0), c.constant(b.largestFeature), c.allocate(1), c.allocate(1)
	c.classify()
	c.fetch()
	switch {
	case c.plainTD:
		c.stepWithShortcut()
	case c.reveal != nil:
		c.readVectors()
		c.changeLazily()
	default:
		c.readVectors()
		for i := equation.W; i < len(b.step.Vectors); i++ {
			c.changeVector(i)
		}
	}
	c.changeNumbers()
	c.emit(kernel.Instruction{Op: kernel.Next, A: b.vectors[equation.W]})
	return c.withoutIdleStores()
}

func (c *compiler) allocate(rows int) uint32 {
	c.memorySize += rows * c.machine.Width
	return uint32(c.memorySize - rows*c.machine.Width)
}

func (c *compiler) fix(value func(Cell) float64) uint32 {
	row := fixedRow{c.allocate(1), value}
	c.layout.fixed = append(c.layout.fixed, row)
	return row.at
}

func (c *compiler) constant(x float64) uint32 { return c.fix(func(Cell) float64 { return x }) }

// classify counts each node's uses, and finds those that are fixed or come with a record.
func (c *compiler) classify() {
	c.fields = []field{{}, given(equation.R), given(equation.Gamma), given(equation.Rho)}
	for i, n := range c.step.Nodes {
		c.level[i] = 1
		switch {
		case n.Op == equation.Constant:
			c.fixed[i] = func(Cell) float64 { return n.Value }
		case n.Op == equation.Setting:
			c.fixed[i] = func(cell Cell) float64 { return cell.Settings[n.A] }
		case n == given(equation.Alpha):
			if !c.decays {
				c.fixed[i] = func(cell Cell) float64 { return cell.Alpha }
			}
		case n.Op == equation.Variable:
			c.place[i] = c.allocate(1)
		case n.Op == equation.Given && n.A <= int(equation.B), n.Op == equation.Dot && n.B < equation.W:
			if !slices.Contains(c.fields, n) {
				c.fields = append(c.fields, n)
			}
		case n.Op < equation.Add:
			c.level[i] = 2
		default:
			c.uses[n.A]++
			c.uses[n.B]++
			c.level[i] = max(c.level[n.A], c.level[n.B])
			if a, b := c.fixed[n.A], c.fixed[n.B]; a != nil && b != nil {
				c.fixed[i] = once(func(cell Cell) float64 { return n.Op.Apply(a(cell), b(cell)) })
			}
		}
		if c.fixed[i] != nil {
			c.level[i] = 0
		}
	}
	for _, n := range c.step.Numbers {
		c.uses[n.Next]++
	}
	for _, v := range c.step.Vectors {
		for _, t := range v.Terms {
			c.uses[t.Node]++
		}
	}
}

// once remembers the value for the latest cell, or a chain of squares would take exponential time.
func once(value func(Cell) float64) func(Cell) float64 {
	latest, result := -1, 0.0
	return func(cell Cell) float64 {
		if cell.index != latest {
			latest, result = cell.index, value(cell)
		}
		return result
	}
}

// fetch places the vectors, and brings in what the step is given.
func (c *compiler) fetch() {
	c.machine.RecordSize = (len(c.fields) + 3) &^ 3
	if c.apart {
		c.fieldRows = c.allocate(c.machine.RecordSize)
		c.emit(kernel.Instruction{Op: kernel.GatherRecords, A: c.fieldRows})
	}
	c.vectors = make([]uint32, len(c.step.Vectors))
	for i := range c.vectors {
		if i >= equation.W || c.gathers {
			c.vectors[i] = c.allocate(vectorStart + c.rows)
		}
		if i < equation.W && c.gathers {
			c.emit(kernel.Instruction{Op: kernel.GatherFeatures, A: c.entries(i), B: c.fieldRows, D: uint32(c.rows), E: uint32(i)})
		}
	}
	c.shown = c.vectors[equation.W]
	if c.First != nil {
		c.compileControl()
	} else if canBeLazy(c.step, c.size, c.machine.Terms) {
		c.compileLazy()
	}
	for i, n := range c.step.Nodes {
		if at := slices.Index(c.fields, n); at > 0 && c.apart {
			c.place[i] = c.fieldRow(at)
		}
		if n == given(equation.Alpha) && c.decays { // α / (1 + decay × count)
			c.count = c.allocate(1)
			one, divisor := c.constant(1), c.allocate(1)
			c.do(kernel.Load, c.count)
			c.do(kernel.Mul, c.fix(func(cell Cell) float64 { return cell.Decay }))
			c.do(kernel.Add, one)
			c.do(kernel.Store, divisor)
			c.do(kernel.Load, c.fix(func(cell Cell) float64 { return cell.Alpha }))
			c.do(kernel.Div, divisor)
			c.place[i] = c.store()
		}
	}
}

func (c *compiler) fieldRow(field int) uint32 { return c.fieldRows + uint32(field*c.machine.Width) }

func (b *Block) entries(vector int) uint32 {
	return b.vectors[vector] + uint32(vectorStart*b.machine.Width)
}

// readVectors takes every product with a vector, before any vector changes. The TD error comes
// last, so that it is still in the accumulator.
func (c *compiler) readVectors() {
	values := map[int]uint32{} // by gradient
	value := func(gradient int) uint32 {
		if gradient == equation.XNext && c.First != nil && c.OffPolicy {
			return c.best
		}
		if values[gradient] == 0 {
			values[gradient] = c.dot(gradient, equation.W)
			c.do(kernel.Guard, values[gradient])
		}
		return values[gradient]
	}
	for i, n := range c.step.Nodes {
		switch {
		case n.Op == equation.Dot && n.B >= equation.W:
			c.place[i] = c.dot(n.A, n.B)
		case n == given(equation.V):
			c.place[i] = value(equation.X)
		case n == given(equation.VExpected) && c.First != nil && !c.OffPolicy:
			c.place[i] = c.expected
		case n == given(equation.VNext) || n == given(equation.VExpected):
			c.place[i] = value(equation.XNext)
		}
	}
	delta := slices.Index(c.step.Nodes, given(equation.Delta))
	switch {
	case delta < 0:
		return
	case c.apart || c.reveal != nil:
		now := value(equation.X)
		c.do(kernel.Load, value(equation.XNext))
		if c.apart {
			c.do(kernel.Mul, c.fieldRow(discountField))
			c.do(kernel.Add, c.fieldRow(rewardField))
		} else {
			c.do(kernel.MulField, discountField)
			c.do(kernel.AddField, rewardField)
		}
		c.do(kernel.Sub, now)
	default:
		c.do(kernel.TDError, c.vectors[equation.W])
	}
	c.place[delta] = c.store()
}

// dot returns the row of the product of a vector with a later one.
func (c *compiler) dot(a, b int) uint32 {
	if c.reveal != nil {
		return c.lazyDot(a, b)
	}
	return c.storedDot(a, b)
}

// storedDot is dot with the vectors as they lie in memory.
func (c *compiler) storedDot(a, b int) (row uint32) {
	if row, taken := c.dots[[2]int{a, b}]; taken {
		return row
	}
	defer func() { c.dots[[2]int{a, b}] = row }()
	switch {
	case a >= equation.W || c.gathers:
		c.emit(kernel.Instruction{Op: kernel.DotVectors, A: c.entries(a), B: c.entries(b), E: uint32(c.size)})
	case c.apart:
		row = c.allocate(1)
		c.emitKeeping(kernel.Instruction{Op: kernel.DotEach, A: c.vectors[b], B: c.fieldRows, C: row, E: uint32(a)})
		return row
	default:
		c.emit(kernel.Instruction{Op: kernel.DotFeatures, A: c.vectors[b], E: uint32(a)})
	}
	return c.store()
}

// changeNumbers finds all new values before it writes any.
func (c *compiler) changeNumbers() {
	var next []uint32
	for _, n := range c.step.Numbers {
		c.load(n.Next)
		next = append(next, c.store())
	}
	for k, n := range slices.Backward(c.step.Numbers) {
		variable := c.place[slices.Index(c.step.Nodes, equation.Node{Op: equation.Variable, A: k})]
		c.do(kernel.Load, next[k])
		if n.Learned {
			c.do(kernel.Add, variable)
		}
		c.do(kernel.Store, variable)
	}
	if c.count != 0 {
		c.do(kernel.Load, c.count)
		c.do(kernel.Add, c.constant(1))
		c.do(kernel.Store, c.count)
	}
}

// load brings a node into the accumulator.
func (c *compiler) load(i int) {
	n := c.step.Nodes[i]
	if _, placed := c.place[i]; placed || c.fixed[i] != nil {
		c.do(kernel.Load, c.row(i))
		return
	}
	switch {
	case n.Op < equation.Add:
		c.do(kernel.LoadField, uint32(slices.Index(c.fields, n)))
		return
	case n.Op == equation.Mul:
		c.multiply(c.factors(c.factors(nil, n.A), n.B))
	case n.Op >= equation.Abs:
		c.load(n.A)
		c.do(opcodes[n.Op], 0)
	default:
		if n.Op == equation.Add && c.level[n.B] > c.level[n.A] {
			n.A, n.B = n.B, n.A
		}
		right := c.row(n.B)
		c.load(n.A)
		c.do(opcodes[n.Op], right)
	}
	if c.uses[i] > 1 {
		c.place[i] = c.store()
	}
}

// row returns the place of a node in memory, and puts it there if need be.
func (c *compiler) row(i int) uint32 {
	if _, placed := c.place[i]; !placed && c.fixed[i] != nil {
		c.place[i] = c.fix(c.fixed[i])
	} else if !placed {
		c.load(i)
		c.place[i] = c.store()
	}
	return c.place[i]
}

// factors appends the factors of a node, which is its own if it is needed elsewhere too.
func (c *compiler) factors(list []int, i int) []int {
	if n := c.step.Nodes[i]; n.Op == equation.Mul && c.uses[i] == 1 && c.fixed[i] == nil {
		return c.factors(c.factors(list, n.A), n.B)
	}
	return append(list, i)
}

// multiply begins with what was read from the vectors, and ends with all fixed factors as one.
// The order depends on the Step alone, so the rounding is the same in every layout.
func (c *compiler) multiply(factors []int) {
	slices.SortStableFunc(factors, func(a, b int) int { return cmp.Compare(c.level[b], c.level[a]) })
	var code []kernel.Instruction
	for k, i := range factors[1:] {
		if at := slices.Index(c.fields, c.step.Nodes[i]); at > 0 && !c.apart {
			code = append(code, kernel.Instruction{Op: kernel.MulField, A: uint32(at)})
		} else if c.fixed[i] == nil {
			code = append(code, kernel.Instruction{Op: kernel.Mul, A: c.row(i)})
		} else {
			code = append(code, kernel.Instruction{Op: kernel.Mul, A: c.fix(func(cell Cell) float64 {
				product := 1.0
				for _, i := range factors[1+k:] {
					product *= c.fixed[i](cell)
				}
				return product
			})})
			break
		}
	}
	c.load(factors[0])
	for _, in := range code {
		c.emit(in)
	}
}

// store puts the accumulator in a new row.
func (c *compiler) store() uint32 {
	row := c.allocate(1)
	c.do(kernel.Store, row)
	return row
}

// do emits an instruction with one operand, unless it would load what the accumulator holds.
func (c *compiler) do(op kernel.Opcode, row uint32) {
	if op == kernel.Load && row == c.held {
		return
	}
	c.emit(kernel.Instruction{Op: op, A: row})
	if op == kernel.Load || op == kernel.Store {
		c.held = row
	}
}

func (c *compiler) emit(in kernel.Instruction) { c.code, c.held = append(c.code, in), 0 }

// emitKeeping emits an instruction that leaves the accumulator as it is.
func (c *compiler) emitKeeping(in kernel.Instruction) { c.code = append(c.code, in) }

// withoutIdleStores drops each store to a row that nothing reads.
func (c *compiler) withoutIdleStores() []kernel.Instruction {
	read := map[uint32]bool{}
	idle := func(in kernel.Instruction) bool { return in.Op == kernel.Store && !read[in.A] }
	for _, in := range c.code {
		read[in.A] = read[in.A] || in.Op != kernel.Store
		if in.Op == kernel.AddVector || in.Op == kernel.AddFull {
			read[in.C], read[in.D] = true, true
		}
	}
	for i := range c.code {
		if in := &c.code[i]; in.Op == kernel.Below || in.Op == kernel.Shortcut || in.Op == kernel.ShortcutEach {
			in.E = uint32(len(slices.DeleteFunc(slices.Clone(c.code[i+1:][:in.E]), idle)))
		}
	}
	return slices.DeleteFunc(c.code, idle)
}
