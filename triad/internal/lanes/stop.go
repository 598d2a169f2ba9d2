package lanes

import (
	"math"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/equation"
)

// train runs a frame through so many events of each lane, and attends to the alarms. stepOf gives
// the number of steps that a lane had made before one of its events.
func (b *Block) train(m *kernel.Machine, f *frame, events []kernel.Event, count int, stepOf func(event, lane int) int) {
	for done := 0; done < count && f.running > 0; {
		made, alarm := use(m, f).Run(f.memory, events[done*m.Stride:], count-done)
		done += made
		if alarm == kernel.NoAlarm {
			continue
		}
		var raised [MaxLanes]float64
		copy(raised[:], f.memory[kernel.ScratchRow*m.Width:][:m.Width])
		b.show(f)
		for lane, r := range f.runs {
			switch {
			case !kernel.Exceeds(raised[lane], f.memory[lane]):
			case alarm == kernel.WithinStep:
				b.stop(r, stepOf(done, lane), true)
			default:
				b.review(r, stepOf(done-1, lane)+1)
			}
		}
	}
}

// review looks at a run whose bound has passed the limit. It makes the bounds exact, and stops the
// run if a weight is past the limit, or if any of its numbers is not finite.
func (b *Block) review(r *run, step int) {
	own, width, finite := r.frame.memory[r.lane:], b.machine.Width, true
	for i := equation.W; i < len(b.vectors); i++ {
		vector, largest := b.vectors[i], 0.0
		if i == equation.W {
			vector = b.shown
		}
		for row := paddingRow; row < vectorStart+b.size; row++ {
			largest = max(largest, math.Abs(own[int(vector)+row*width]))
		}
		if i == trace && b.reveal != nil {
			largest *= math.Abs(own[b.scale])
		}
		own[b.vectors[i]], finite = largest, finite && largest <= math.MaxFloat64
	}
	if !finite || own[b.vectors[equation.W]] > b.Limit {
		b.stop(r, step, finite)
	}
}

// stop sets a run's weights aside. Its lane goes on from zeros, but raises no alarm and is never read. Which
// weights an infinite step spoils depends on the layout, so unless they are finite they all become NaN.
func (b *Block) stop(r *run, step int, finite bool) {
	w := make([]float64, b.size)
	b.weights(r, w)
	if !finite {
		kernel.Scale(math.NaN(), w)
	}
	sum, largest := 0.0, 0.0
	for point, slot := range b.slots[:b.points] {
		v, t := b.features.Row(point).Dot(w), b.machine.Targets[slot]
		miss := (v - t.Value) * t.Factor
		sum, largest = sum+miss*miss, max(largest, math.Abs(v))
	}
	r.weights, r.err, r.largest, r.stoppedAt = w, b.Scale*math.Sqrt(sum), largest, max(1, step)
	for i := r.lane; i < len(r.frame.memory); i += b.machine.Width {
		r.frame.memory[i] = 0
	}
	r.frame.memory[r.lane] = kernel.NoLimit
	r.frame.running--
	b.running--
}
