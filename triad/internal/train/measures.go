package train

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/internal/kernel"
	"example.com/triadlab.git/triad/internal/cell"
)

// A measure is a number that describes a run at one moment. It is taken at the start and the end of
// every run. Its summary, curve, column and CSV follow from its name, which is that of a field of result.Row.
type measure struct {
	name    string
	take    func(*snapshot) float64
	applies func(*cell.Cell) bool   // nil for always
	curves  int                     // for how many of the first runs it is also taken along the way
	along   func(*snapshot) float64 // what is taken along the way, if not take
	// partial marks a measure that is NaN where a run has none. Such runs are left out of its summary.
	partial bool
}

var measures = []measure{
	{name: "weight_norm", take: func(s *snapshot) float64 { return norm(s.w) }},
	{name: "value_error", take: func(s *snapshot) float64 { return s.ValueError(s.v, s.scale) }},
	{name: "projected_error", take: (*snapshot).projectedError, curves: 1},
	{name: "max_value_error", take: func(s *snapshot) float64 { return kernel.MaxAbs(floats.SubTo(s.errors, s.v, s.Truth)) }},
	{name: "peak_error", take: func(s *snapshot) float64 { return s.peakError }},
	{name: "regret", take: (*snapshot).regret, applies: isControl},
	{name: "overestimation", take: (*snapshot).overestimation, applies: isControl, curves: CurveRuns},
	{
		name: "episode_return", applies: hasEpisodeReturn, curves: 1000, partial: true,
		take:  func(s *snapshot) float64 { return s.episodes.laterHalf() },
		along: func(s *snapshot) float64 { return s.episodes.recent() },
	},
	{name: "coverage", take: (*snapshot).coverage, applies: isOffline},
	{name: "untaken_value", take: (*snapshot).untakenValue, applies: isOfflineControl, curves: CurveRuns, partial: true},
}

func isControl(c *cell.Cell) bool { return c.Task.Control }

func isOffline(c *cell.Cell) bool        { return c.Task.Dataset != nil }
func isOfflineControl(c *cell.Cell) bool { return isOffline(c) && isControl(c) }

// measuresOf returns the measures that apply to a cell.
func measuresOf(c *cell.Cell, withCurves bool) (list []measure) {
	for _, m := range measures {
		if !withCurves {
			m.curves = 0
		}
		if m.along == nil {
			m.along = m.take
		}
		if m.applies == nil || m.applies(c) {
			list = append(list, m)
		}
	}
	return list
}

// A snapshot is a run at one moment, with working space for its measures.
type snapshot struct {
	*reference
	w, v      []float64 // the weights, and the value of each point
	peakError float64   // the largest value error so far
	episodes  *episodes
	dataset   *cell.Dataset // of this run

	states, errors []float64
	greedy, scored []int   // the latest greedy policy, and the last one whose regret was computed
	scoredRegret   float64 // that regret
}

func (r *reference) newSnapshot() *snapshot {
	return &snapshot{reference: r, states: make([]float64, len(r.MDP.States)), errors: make([]float64, len(r.Visits))}
}

// norm returns ‖w‖, by the slow method only where the squares may overflow or underflow.
func norm(w []float64) float64 {
	if squares := kernel.Dot(w, w); squares > 1e-200 && squares < 1e200 {
		return math.Sqrt(squares)
	}
	return floats.Norm(w, 2)
}

// projectedError returns ‖Π (T v − v)‖ under d: the part of the Bellman error that features can express.
func (s *snapshot) projectedError() float64 {
	if !s.canProject {
		return math.NaN()
	}
	s.next.MulVec(s.errors, s.stateValues(s.states, s.v))
	for point, root := range s.rootVisits {
		s.errors[point] = root * (s.reward[point] + s.errors[point] - s.v[point]) / s.scale
	}
	if s.span == nil {
		return s.scale * math.Sqrt(floats.Dot(s.errors, s.errors))
	}
	sum := 0.0
	for row := range s.span.RawMatrix().Rows {
		part := kernel.Dot(s.errors, s.span.RawRowView(row))
		sum += part * part
	}
	return s.scale * math.Sqrt(sum)
}

// regret returns the optimal return less the exact return of the greedy policy.
func (s *snapshot) regret() float64 {
	s.greedy = s.Greedy(s.greedy, s.v)
	if !slices.Equal(s.greedy, s.scored) {
		s.scored = append(s.scored[:0], s.greedy...)
		s.scoredRegret = max(0, s.bestReturn-s.MDP.Return(s.MDP.EpsilonGreedy(s.greedy, 0)))
	}
	return s.scoredRegret
}

// overestimation returns Σ d(s, a) (q(s, a) − Q*(s, a)).
func (s *snapshot) overestimation() float64 {
	return floats.Dot(s.Visits, floats.SubTo(s.errors, s.v, s.Optimum.Q))
}

// coverage returns the share of the state-action pairs that are in the dataset.
func (s *snapshot) coverage() float64 {
	taken := 0
	for _, share := range s.dataset.Acting {
		taken += kernel.Count(share > 0)
	}
	return float64(taken) / float64(len(s.dataset.Acting))
}

// untakenValue returns the largest q of an action that the dataset never took, or NaN if it took all.
func (s *snapshot) untakenValue() float64 {
	largest := math.NaN()
	for pair, share := range s.dataset.Acting {
		if share == 0 && !(s.v[pair] <= largest) {
			largest = s.v[pair]
		}
	}
	return largest
}
