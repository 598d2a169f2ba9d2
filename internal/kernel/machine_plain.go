package kernel

import "math"

// A plainMachine is a Machine at work, in plain Go.
type plainMachine struct {
	*Machine
	memory []float64
	a      []float64 // the accumulator
	safe   bool      // no guard can raise an alarm in this step
}

func (m *plainMachine) row(at uint32) []float64 { return m.memory[at:][:len(m.a)] }

func (m *plainMachine) entry(vector uint32, i int) []float64 {
	return m.row(vector + uint32(i*m.Width))
}

func runGo(machine *Machine, memory []float64, events []Event, steps int) (made int, alarm Alarm) {
	var accumulator, spare [MaxLanes]float64
	m := plainMachine{machine, memory, accumulator[:machine.Lanes], false}
	for step := range steps {
		events := events[step*m.Stride:]
		record := m.Records[int(events[0].Outcome)*m.RecordSize:]
		for i := 0; i < len(m.Code); i++ {
			switch in := &m.Code[i]; {
			case in.Op == Guard:
				if !m.safe && m.alarms(m.row(in.A)) {
					return step, WithinStep
				}
			case in.Op == Next:
				m.safe = maxAbsGo(m.row(in.A)) <= m.Safe
				if !m.safe && m.alarms(m.row(in.A)) {
					return step + 1, AfterStep
				}
			case in.Op == TDError:
				now := spare[:len(m.a)]
				m.dot(now, in.A, Half(record[0], 0))
				m.dot(m.a, in.A, Half(record[0], 1))
				if !m.safe && (m.alarms(now) || m.alarms(m.a)) {
					return step, WithinStep
				}
				for l, next := range m.a {
					m.a[l] = float64(next*record[2]) + record[1] - now[l] // the conversion keeps the product from being fused
				}
			case in.Op == Shortcut || in.Op == ShortcutEach:
				if in.Op == ShortcutEach && m.safe {
					m.shortcutEach(in)
					i += int(in.E)
				}
			case in.Op == Below:
				zip(&Op{Dst: m.a, A: m.a, B: m.row(in.A)}, func(a, least float64) float64 { return Indicator(math.Abs(a) < least) })
				i += int(in.E) * Count(maxAbsGo(m.a) == 0)
			case in.Op == Rank:
				if m.alarms(m.rank(in)) {
					return step, WithinStep
				}
			case in.Op < Guard:
				m.arithmetic(in.Op, m.row(in.A))
			case in.Op < GatherRecords:
				m.together(in, record)
			default:
				m.apart(in, events)
			}
		}
	}
	return steps, NoAlarm
}

func (m *plainMachine) alarms(row []float64) bool {
	var excess uint64
	for l, limit := range m.row(LimitRow) {
		excess |= math.Float64bits(limit) - math.Float64bits(row[l])&math.MaxInt64
	}
	if int64(excess) < 0 {
		copy(m.entry(0, ScratchRow), row)
	}
	return int64(excess) < 0
}

func (m *plainMachine) arithmetic(op Opcode, row []float64) {
	lanes := Op{Dst: m.a, A: m.a, B: row}
	switch op {
	case Load:
		copy(m.a, row)
	case Store:
		copy(row, m.a)
	case Add:
		addGo(&lanes)
	case Sub:
		subGo(&lanes)
	case Mul:
		mulGo(&lanes)
	case Div:
		divGo(&lanes)
	case Min:
		zip(&lanes, func(a, b float64) float64 { return min(a, b) })
	case Max:
		zip(&lanes, func(a, b float64) float64 { return max(a, b) })
	case Abs:
		zip(&lanes, func(a, _ float64) float64 { return math.Abs(a) })
	case Sqrt:
		zip(&lanes, func(a, _ float64) float64 { return math.Sqrt(a) })
	}
}

// together runs an instruction in which all lanes visit the same rows.
func (m *plainMachine) together(in *Instruction, record []float64) {
	switch in.Op {
	case DotVectors:
		clear(m.a)
		for i := range int(in.E) {
			addProducts(m.a, m.entry(in.A, i), m.entry(in.B, i))
		}
	case AddVector, AddFull:
		for i := range int(in.E) {
			m.addToEntry(in, i, record[0])
		}
	case ScaleVector:
		for i := range int(in.E) {
			mulGo(&Op{Dst: m.entry(in.A, i), A: m.entry(in.A, i), B: m.a})
		}
		zip(&Op{Dst: m.row(in.C), A: m.row(in.C), B: m.a}, func(bound, a float64) float64 { return bound * math.Abs(a) })
	case ClearVector:
		clear(m.memory[in.A:][:int(in.E)*m.Width])
	case Grow:
		m.grow(in)
	case SquaredError:
		m.squaredError(in.A, m.row(in.C))
	case LoadField:
		for l := range m.a {
			m.a[l] = record[in.A]
		}
	case MulField:
		scaleGo(record[in.A], m.a)
	case AddField:
		for l := range m.a {
			m.a[l] += record[in.A]
		}
	case DotFeatures:
		m.dot(m.a, in.A, Half(record[0], in.E))
	case AddFeatures:
		at := Half(record[0], in.E)
		for k, row := range m.Index[at:][:m.Terms] {
			axpyGo(m.Value[at+k], m.a, m.row(in.A+row))
		}
		m.grow(in)
	}
}

func (m *plainMachine) addToEntry(in *Instruction, i int, positions float64) {
	entry := m.entry(in.A, i)
	if in.C != 0 {
		mulGo(&Op{Dst: entry, A: entry, B: m.row(in.C)})
	}
	if in.Op == AddFull {
		axpyGo(m.Value[Half(positions, in.B)+i], m.a, entry)
	} else {
		addProducts(entry, m.a, m.entry(in.B, i))
	}
	if in.F == 1 {
		axpyGo(m.Value[Half(positions, 1)+i], m.row(in.D), entry)
	} else if in.F != 0 {
		addProducts(entry, m.row(in.D), m.entry(in.F, i))
	}
}

// apart runs an instruction in which each lane visits rows of its own.
func (m *plainMachine) apart(in *Instruction, events []Event) {
	memory, width, positions := m.memory[in.A:], m.Width, m.row(in.B)
	switch in.Op {
	case GatherRecords:
		for l, e := range events[:len(m.a)] {
			for i, x := range m.Records[int(e.Outcome)*m.RecordSize:][:m.RecordSize] {
				memory[i*width+l] = x
			}
		}
	case GatherFeatures:
		for l, both := range positions {
			for i, x := range m.Table[Half(both, in.E):][:in.D] {
				memory[i*width+l] = x
			}
		}
	case DotEach:
		for l, sums := 0, m.row(in.C); l < len(positions); l++ {
			at := Half(positions[l], in.E) + int(in.D)
			sum, values := 0.0, m.Value[at:][:m.Terms]
			for k, row := range m.Index[at:][:len(values)] {
				sum += values[k] * memory[int(row)+l]
			}
			sums[l] = sum
		}
	case AddEach:
		for l, a := range m.a {
			at := Half(positions[l], in.E)
			values := m.Value[at:][:m.Terms]
			for k, row := range m.Index[at:][:len(values)] {
				memory[int(row)+l] += values[k] * a
			}
		}
		m.grow(in)
	}
}

func (m *plainMachine) shortcutEach(in *Instruction) {
	rewards, discounts := m.entry(in.B, 1), m.entry(in.B, 2)
	for l, positions := range m.row(in.B) {
		own, from, to := m.memory[int(in.A)+l:], Half(positions, 0), Half(positions, 1)
		rows, x, nextRows, nextX := m.Index[from:][:m.Terms], m.Value[from:][:m.Terms], m.Index[to:][:m.Terms], m.Value[to:][:m.Terms]
		now, next := 0.0, 0.0
		for k, row := range rows {
			now, next = now+x[k]*own[row], next+nextX[k]*own[nextRows[k]]
		}
		scale := (float64(next*discounts[l]) + rewards[l] - now) * m.a[l]
		for k, row := range rows {
			own[row] += x[k] * scale
		}
		m.a[l] = scale
	}
	m.grow(in)
}

// rank returns the largest magnitudes.
func (m *plainMachine) rank(in *Instruction) []float64 {
	bests, sets := m.row(in.B), m.row(in.C)
	for l := range m.a {
		q := m.memory[int(in.A)+l:]
		best, least, set := q[0], q[0], 0
		for i := 1; i < int(in.E); i++ {
			best, least = max(best, q[i*m.Width]), min(least, q[i*m.Width])
		}
		for i := range int(in.E) {
			set |= Count(q[i*m.Width] == best) << i
		}
		bests[l], sets[l], m.a[l] = best, float64(set), max(best, -least)
	}
	return m.a
}

func addProducts(sum, a, b []float64) {
	a, b = a[:len(sum)], b[:len(sum)]
	for l := range sum {
		sum[l] += a[l] * b[l]
	}
}

func (m *plainMachine) grow(in *Instruction) {
	if in.C == 0 {
		return
	}
	bound, largest := m.row(in.C), m.row(in.D)
	for l, a := range m.a {
		bound[l] += math.Abs(a) * largest[l]
	}
}

// dot keeps the sums of four lanes in registers.
func (m *plainMachine) dot(sums []float64, vector uint32, at int) {
	rows := m.Index[at:][:m.Terms]
	values, l := m.Value[at:][:len(rows)], 0
	for ; l+4 <= len(sums); l += 4 {
		var a, b, c, d float64
		for k, row := range rows {
			x, w := values[k], m.memory[int(vector+row)+l:][:4]
			a, b, c, d = a+x*w[0], b+x*w[1], c+x*w[2], d+x*w[3]
		}
		sums[l], sums[l+1], sums[l+2], sums[l+3] = a, b, c, d
	}
	for ; l < len(sums); l++ {
		sums[l] = 0
		for k, row := range rows {
			sums[l] += values[k] * m.memory[int(vector+row)+l]
		}
	}
}

func (m *plainMachine) squaredError(vector uint32, largest []float64) {
	var values [MaxLanes]float64
	clear(m.a)
	clear(largest)
	for point, t := range m.Targets {
		m.dot(values[:len(m.a)], vector, point*m.Terms)
		for l, v := range values[:len(m.a)] {
			miss := (v - t.Value) * t.Factor
			m.a[l], largest[l] = m.a[l]+miss*miss, max(largest[l], math.Abs(v))
		}
	}
}
