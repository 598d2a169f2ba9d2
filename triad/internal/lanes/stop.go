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
		made, guarded := use(m, f).Run(f.memory, events[done*m.Stride:], count-done)
		done += made
		for lane, r := range f.runs {
			switch limit := f.memory[lane]; {
			case guarded && kernel.Exceeds(f.memory[kernel.ScratchRow*m.Width+lane], limit):
				b.stop(r, stepOf(done, lane), true)
			case !guarded && kernel.Exceeds(f.memory[int(b.vectors[equation.W])+lane], limit):
				b.review(r, stepOf(done-1, lane)+1)
			}
		}
	}
}

// review looks at a run whose bound has passed the limit. It makes the bounds exact, and stops the
// run if a weight is past the limit, or if any of its numbers is not finite.
func (b *Block) review(r *run, step int) {
	own, width, finite := r.frame.memory[r.lane:], b.machine.Width, true
	for _, vector := range b.vectors[equation.W:] {
		largest := 0.0
		for row := paddingRow; row < vectorStart+b.machine.Size; row++ {
			largest = max(largest, math.Abs(own[int(vector)+row*width]))
		}
		own[vector], finite = largest, finite && largest <= math.MaxFloat64
	}
	if !finite || own[b.vectors[equation.W]] > b.Limit {
		b.stop(r, step, finite)
	}
}

// stop sets a run's weights aside. Its lane goes on, but raises no alarm and is never read. Which
// weights an infinite step spoils depends on the layout, so unless they are finite they all become NaN.
func (b *Block) stop(r *run, step int, finite bool) {
	w := make([]float64, b.machine.Size)
	b.weights(r, w)
	if !finite {
		kernel.Scale(math.NaN(), w)
	}
	sum := 0.0
	for point, t := range b.measurer.Targets {
		miss := (b.features.Row(point).Dot(w) - t.Value) * t.Factor
		sum += miss * miss
	}
	r.weights, r.err, r.stoppedAt = w, b.Scale*math.Sqrt(sum), max(1, step)
	r.frame.memory[r.lane] = kernel.NoLimit
	r.frame.running--
	b.running--
}
