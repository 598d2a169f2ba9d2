package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// A Comparison holds the best setting of each method.
type Comparison struct {
	Tuning
	Keys    []Factor // the method, and whatever changes the problem
	Entries []Entry
}

// An Entry is one method on one problem.
type Entry struct {
	Rows  Rows        // the settings that ran, or the skipped ones if none did
	Best  *result.Row // nil if every setting blew up
	Score Estimate    // at Best, on seeds that took no part in choosing it
}

// Compare returns nil unless g sweeps the method and some setting of the learner.
func (g *Group) Compare() *Comparison {
	c := &Comparison{}
	for _, f := range g.Factors {
		if f.tunable() {
			c.Tuned = append(c.Tuned, f)
		} else {
			c.Keys = append(c.Keys, f)
		}
	}
	if len(c.Tuned) == 0 || !slices.Contains(Names(c.Keys), Method) {
		return nil
	}
	c.Tuning = newTuning(g.Rows, c.Tuned, result.MeanError)
	for _, rows := range g.Rows.By(Names(c.Keys)...) {
		c.Entries = append(c.Entries, c.Enter(rows, c.By, c.HasRuns))
	}
	return c
}

// Finding names the method with the least error, and says whether the intervals bear that out.
// It is "" where the entries are on different problems.
func (c *Comparison) Finding() string {
	if len(c.Keys) > 1 {
		return ""
	}
	ranked := slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return !notation.Finite(e.Score.Mid) })
	if len(ranked) == 0 {
		return "No method has a setting with a finite score."
	}
	slices.SortStableFunc(ranked, func(a, b Entry) int { return cmp.Compare(a.Score.Mid, b.Score.Mid) })
	best := ranked[0]
	text := fmt.Sprintf("At its best setting, %s has the least error (%s)", Label(best.Best, c.Keys), notation.Number(best.Score.Mid))
	var near []string
	for _, e := range ranked[1:] {
		if e.Score.Mid == best.Score.Mid || c.HasRuns && e.Score.Overlaps(best.Score) {
			near = append(near, Label(e.Best, c.Keys))
		}
	}
	if len(near) > 0 {
		text += ", but these runs do not set it apart from " + notation.List(near)
	} else if len(ranked) > 1 && !(c.HasRuns && notation.Finite(best.Score.High)) && !Expected(best.Best) {
		text += ", but there are too few seeds to say that it is not by chance"
	}
	return text + "."
}

// A Tuning chooses among the settings of a learner. It chooses on the first half of the seeds and
// scores on the second, since the least of many noisy means is biased low.
type Tuning struct {
	Tuned   []Factor // what is chosen; with none, all seeds score
	By      string   // the measure by which it is chosen
	HasRuns bool     // whether the results hold that for each seed; if not, its median chooses
}

func newTuning(rows Rows, tuned []Factor, by string) Tuning {
	t := Tuning{Tuned: tuned, By: by}
	t.HasRuns = rows.Any(func(row *result.Row) bool { return len(row.Record.ByRun(by)) > 0 }) && rows.HasRuns()
	if !t.HasRuns && by == result.MeanError {
		t.By = "value_error"
	}
	return t
}

// Enter chooses among rows, and scores the choice by the mean or the median of a measure.
func (t Tuning) Enter(rows Rows, measure string, mean bool) Entry {
	e := Entry{Rows: rows, Score: noEstimate}
	if ran := rows.Where(Ran); len(ran) > 0 {
		e.Rows, e.Best = ran, t.choose(ran)
	}
	if e.Best != nil {
		_, from := t.split(e.Best)
		e.Score = estimate(e.Best, measure, from, mean)
	}
	return e
}

// choose returns the best of the rows in which no choosing seed failed, or nil if there is none.
func (t Tuning) choose(rows Rows) (best *result.Row) {
	if len(t.Tuned) == 0 {
		return rows[0]
	}
	least := math.Inf(1)
	for _, row := range rows {
		score, failed := summaryOf(row, t.By).Median, Failed(row) > 0
		if values := row.Record.ByRun(t.By); t.HasRuns && len(values) > 0 {
			n, _ := t.split(row)
			score, failed = result.Number(meanOf(samples(values[:n], t.By))), slices.ContainsFunc(row.Record.Runs[:n], runFailed)
		}
		if loss := Loss(t.By, float64(score)); loss < least && !failed {
			least, best = loss, row
		}
	}
	return best
}

// split returns how many of the first seeds choose, and the first that scores. A single run does both.
func (t Tuning) split(row *result.Row) (choosing, firstScoring int) {
	if !t.HasRuns || len(t.Tuned) == 0 {
		return 0, 0
	}
	half := len(row.Record.Runs) / 2
	return max(half, 1), half
}

func runFailed(run result.Run) bool { return run.DivergedAt > 0 || run.Collapsed }

// Loss turns a measure into a number that is better the lower it is. A return is best when it is
// highest, and any other measure when it is nearest to 0.
func Loss(measure string, x float64) float64 {
	if measure == "episode_return" {
		return -x
	}
	return math.Abs(x)
}

// AtLimit reports whether an entry's α is the least or the greatest that it tried, past which it might do better.
func (t Tuning) AtLimit(e Entry) bool {
	alpha := NewFactor(e.Rows, "alpha")
	if e.Best == nil || !slices.Contains(Names(t.Tuned), "alpha") || len(alpha.Levels) < 3 {
		return false
	}
	return alpha.Level(e.Best) == 0 || alpha.Level(e.Best) == len(alpha.Levels)-1
}
