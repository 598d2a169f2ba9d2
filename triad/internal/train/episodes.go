package train

import (
	"math"
	"slices"
	"sync/atomic"

	"gonum.org/v1/gonum/floats"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/triad/internal/cell"
)

const (
	// keptTotals bounds the memory of a run's episodes.
	keptTotals = 4096
	// A run that is counted in episodes gives up on one that lasts both longestEpisode steps and 100 times the mean.
	longestEpisode = 1 << 20
	// The actions of the start state are counted if it has at most so many.
	mostStartActions = 16
)

// hasEpisodes reports whether a cell's runs follow trajectories that can end.
func hasEpisodes(c *cell.Cell) bool {
	ends := func(p envs.Pair) bool {
		return slices.ContainsFunc(p.Outcomes, func(o envs.Outcome) bool { return o.Done })
	}
	return !c.Settings.Expected && c.Task.HasTrajectories() && slices.ContainsFunc(c.Task.MDP.Pairs, ends)
}

func hasEpisodeReturn(c *cell.Cell) bool { return isControl(c) && hasEpisodes(c) }

// episodes holds the undiscounted returns of a run's finished episodes.
type episodes struct {
	count int
	total float64
	// totals[i] is the total after (i + 1) × 2^halvings episodes.
	totals   []float64
	halvings int

	// The state of the method recent, as of its last call:
	seenCount       int
	seenTotal, mean float64
}

// Add records an episode.
func (e *episodes) Add(sum float64) {
	e.count++
	e.total += sum
	if e.count&(1<<e.halvings-1) != 0 {
		return
	}
	e.totals = append(e.totals, e.total)
	if len(e.totals) == keptTotals {
		for i := range keptTotals / 2 {
			e.totals[i] = e.totals[2*i+1]
		}
		e.totals, e.halvings = e.totals[:keptTotals/2], e.halvings+1
	}
}

// laterHalf returns the mean over the later half of the episodes, or NaN if there are none.
func (e *episodes) laterHalf() float64 {
	skipped, before := e.count/2>>e.halvings, 0.0
	if skipped > 0 {
		before = e.totals[skipped-1]
	}
	return (e.total - before) / float64(e.count-skipped<<e.halvings)
}

// recent returns the mean over the episodes since it was last called, or else what it returned then.
func (e *episodes) recent() float64 {
	if e.count == 0 {
		return math.NaN()
	}
	if e.count > e.seenCount {
		e.mean = (e.total - e.seenTotal) / float64(e.count-e.seenCount)
		e.seenCount, e.seenTotal = e.count, e.total
	}
	return e.mean
}

// countEpisodes has the learner report its episodes to a recorder. Under the setting episodes they
// are also its clock.
func (l *learner) countEpisodes(r *recorder) {
	s := &l.cell.Settings
	l.stream.CountEpisodes()
	l.episodes = &r.episodes
	if s.Episodes == 0 {
		return
	}
	l.clock, l.patience = &r.episodes.count, max(longestEpisode, 100*(s.Steps/s.Episodes))
	if a := r.outcome.StartActions; a != nil {
		l.stream.Observer = func(pair, _ int) {
			if action := pair - a.FirstPair; 0 <= action && action < len(a.Counts) {
				a.Counts[action][r.nextOnCurve].Add(1)
			}
		}
	}
}

// followEpisode is called after each step.
func (l *learner) followEpisode() {
	if sum, ended := l.stream.EndedEpisode(); ended {
		l.episodes.Add(sum)
		l.episodeStart = l.step
	} else if l.step-l.episodeStart == l.patience {
		l.stuck = true
	}
}

// StartActions counts how often each action is taken in the likeliest start state, over all runs.
type StartActions struct {
	FirstPair int
	// Counts is by action, then by checkpoint of the curves: it covers the episodes since the one before.
	Counts [][]atomic.Int64
}

// newStartActions returns nil for a cell that is not counted in episodes, or has no choice to count.
func newStartActions(c *cell.Cell, checkpoints int) *StartActions {
	m := c.Task.MDP
	start := floats.MaxIdx(m.Start)
	actions := m.First[start+1] - m.First[start]
	if c.Settings.Episodes == 0 || !isControl(c) || actions < 2 || actions > mostStartActions {
		return nil
	}
	return &StartActions{m.First[start], slices.Collect(slices.Chunk(make([]atomic.Int64, actions*checkpoints), checkpoints))}
}
