package cell

import "math"

// HasTrajectories reports that each step of the data follows on from the one before.
func (t *Task) HasTrajectories() bool { return !t.Independent && t.Dataset == nil }

// EpisodeLength returns the mean number of steps in an episode of the Task's data, which in control
// is that of the best policy. It is +Inf if episodes do not end.
func (t *Task) EpisodeLength() float64 {
	ending := 0.0
	for i, pair := range t.MDP.Pairs {
		for _, o := range pair.Outcomes {
			if o.Done {
				ending += t.StateVisits[pair.State] * t.Acting[i] * o.Probability
			}
		}
	}
	if ending == 0 {
		return math.Inf(1)
	}
	return 1 / ending
}
