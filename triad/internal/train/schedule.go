package train

import (
	"math"

	"example.com/triadlab.git/triad/internal/cell"
)

// CurveRuns is how many of a cell's first runs have a curve.
const CurveRuns = 100

// A schedule holds the checkpoints of a run: the steps, or episodes, after which it is measured. They are spaced
// geometrically at first, to follow a quick start, and evenly later. Their number is bounded,
// whatever the run's length.
type schedule struct {
	steps  []int     // rising from 0 to the last step
	shares []float64 // each one's weight in a mean over training
	// The checkpoints that curves keep are curveSteps. For each checkpoint, onCurve holds its place
	// among those, or −1.
	curveSteps, onCurve []int
}

// newSchedule measures as often as costs little beside learning. Runs without a curve get fewer
// checkpoints: there are so many of them that their noise averages out.
func newSchedule(c *cell.Cell, withCurve bool) *schedule {
	total, steps := c.Settings.Length(), c.Settings.Steps
	solves := c.Settings.Method.Batch         // at every checkpoint
	cost := max(100, 8*c.Approximator.Points) // the steps that are worth one measurement
	if solves {
		cost = max(cost, 50*c.Approximator.Size())
	}
	switch {
	case c.Settings.Expected:
		return spaced(total, 2048, 0.002)
	case !withCurve && !isControl(c): // control is also watched for soft divergence
		return spaced(total, 16, 0.35)
	case solves && c.Approximator.Size() > 50 || c.Approximator.Points > max(500, steps/50):
		return spaced(total, 24, 0.35)
	}
	return spaced(total, min(max(steps/cost, 128), 2048), 0.2)
}

// spaced returns a schedule whose gaps are a share, growth, of the time so far, until they
// reach about total / even.
func spaced(total, even int, growth float64) *schedule {
	// A gap that is no whole number keeps the checkpoints out of step with any cycle of states.
	widest := math.Ceil(float64(total)/float64(even)) - (math.Phi - 1)
	s := &schedule{steps: []int{0}}
	for t := 0.0; s.steps[len(s.steps)-1] < total; {
		gap := max(1, min(growth*t, widest))
		t += gap
		if t+gap/2 > float64(total) { // leave no sliver at the end
			t = float64(total)
		}
		s.steps = append(s.steps, int(math.Round(t)))
	}
	s.shares = quadrature(s.steps)
	s.chooseCurve()
	return s
}

// chooseCurve keeps the first checkpoint in each 160th of the run, and early ones a fifth apart.
func (s *schedule) chooseCurve() {
	total, kept := s.steps[len(s.steps)-1], 0
	for _, step := range s.steps {
		place := -1
		if 5*step >= 6*kept || step*160/total > kept*160/total {
			place, kept = len(s.curveSteps), step
			s.curveSteps = append(s.curveSteps, step)
		}
		s.onCurve = append(s.onCurve, place)
	}
}

// quadrature returns weights that give a curve's mean over steps 1 to T from its values at the
// checkpoints. Over each gap it integrates the cubic through the four nearest checkpoints, by Gauss's
// two-point rule. A gap of one step hides nothing, and takes the trapezoid rule.
func quadrature(steps []int) []float64 {
	weights, total := make([]float64, len(steps)), float64(steps[len(steps)-1])
	for k := range len(steps) - 1 {
		first, count := min(max(k-1, 0), len(steps)-4), 4
		if steps[k+1]-steps[k] == 1 || len(steps) < 4 {
			first, count = k, 2
		}
		nodes, half := steps[first:first+count], float64(steps[k+1]-steps[k])/2
		for _, side := range []float64{-1, 1} {
			t := float64(steps[k]) + half*(1+side/math.Sqrt(3))
			for i, node := range nodes {
				lagrange := 1.0
				for _, other := range nodes {
					if other != node {
						lagrange *= (t - float64(other)) / float64(node-other)
					}
				}
				weights[first+i] += lagrange * half / total
			}
		}
	}
	// The sum over steps is the integral, less half the first value, plus half the last.
	weights[0] -= 0.5 / total
	weights[len(steps)-1] += 0.5 / total
	return weights
}
