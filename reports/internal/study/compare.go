package study

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/triad/result"
)

// A Comparison holds the best setting of each method.
type Comparison struct {
	Keys    []Factor // the method, and whatever changes the problem
	Tuned   []Factor // what was chosen
	Entries []Entry
	HasRuns bool // whether the results hold each seed's error; if not, the score is the final error
}

// An Entry is one method on one problem.
type Entry struct {
	Rows Rows        // the settings that ran, or the skipped ones if none did
	Best *result.Row // nil if every setting blew up or collapsed

	// The mean value error over training at Best, with its 95% interval, on seeds that took no part
	// in choosing it. The interval is NaN with fewer than two such seeds.
	Score, Low, High float64
	Scored           int // how many such seeds there were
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
	c.HasRuns = g.Rows.HasRuns()
	for _, rows := range g.Rows.By(Names(c.Keys)...) {
		c.Entries = append(c.Entries, c.choose(rows))
	}
	return c
}

// choose picks a setting on the first half of the seeds and scores it on the second, since the
// least of many noisy means is biased low. A single run has to serve for both.
func (c *Comparison) choose(rows Rows) Entry {
	e := Entry{Rows: rows, Score: math.NaN(), Low: math.NaN(), High: math.NaN()}
	ran := rows.Where(Ran)
	if len(ran) == 0 {
		return e
	}
	e.Rows = ran
	least := math.Inf(1)
	for _, row := range ran {
		choosing, _ := c.split(row)
		if mean, _ := meanError(choosing); mean < least && !slices.ContainsFunc(choosing, failed) {
			least, e.Best = mean, row
		}
	}
	if e.Best != nil {
		_, scoring := c.split(e.Best)
		mean, margin := meanError(scoring)
		e.Score, e.Low, e.High = mean, max(mean-margin, 0), mean+margin
		e.Scored = len(scoring)
	}
	return e
}

func (c *Comparison) split(row *result.Row) (choosing, scoring []result.Run) {
	if !c.HasRuns {
		summary := []result.Run{{MeanError: row.ValueError.Median, DivergedAt: Failed(row)}}
		return summary, summary
	}
	runs := row.Record.Runs
	if len(runs) == 1 {
		return runs, runs
	}
	return runs[:len(runs)/2], runs[len(runs)/2:]
}

func failed(run result.Run) bool { return run.DivergedAt > 0 || run.Collapsed }

// meanError returns the mean over runs and the half-width t s / √n of its 95% Student interval.
func meanError(runs []result.Run) (mean, margin float64) {
	n := float64(len(runs))
	for _, run := range runs {
		mean += float64(run.MeanError) / n
	}
	if !notation.Finite(mean) {
		return math.NaN(), math.NaN()
	}
	if n < 2 {
		return mean, math.NaN()
	}
	spread := 0.0
	for _, run := range runs {
		spread = math.Hypot(spread, float64(run.MeanError)-mean)
	}
	// P(|T| > t) = I(ν/(ν+t²); ν/2, 1/2) for Student's T with ν degrees of freedom.
	nu := n - 1
	t := math.Sqrt(nu/mathext.InvRegIncBeta(nu/2, 0.5, 0.05) - nu)
	return mean, t * spread / math.Sqrt(nu*n)
}

// Finding names the method with the least error, and says whether the intervals bear that out.
// It is "" where the entries are on different problems.
func (c *Comparison) Finding() string {
	if len(c.Keys) > 1 {
		return ""
	}
	ranked := slices.DeleteFunc(slices.Clone(c.Entries), func(e Entry) bool { return !notation.Finite(e.Score) })
	if len(ranked) == 0 {
		return "No method has a setting with a finite score."
	}
	slices.SortStableFunc(ranked, func(a, b Entry) int { return cmp.Compare(a.Score, b.Score) })
	best := ranked[0]
	text := fmt.Sprintf("At its best setting, %s has the least error (%s)", Label(best.Best, c.Keys), notation.Number(best.Score))
	var near []string
	for _, e := range ranked[1:] {
		if e.Low <= best.High || e.Score == best.Score {
			near = append(near, Label(e.Best, c.Keys))
		}
	}
	if len(near) > 0 {
		text += ", but these runs do not set it apart from " + notation.List(near)
	} else if len(ranked) > 1 && !notation.Finite(best.High) && !Expected(best.Best) {
		text += ", but there are too few seeds to say that it is not by chance"
	}
	return text + "."
}

// AtLimit reports whether row has the least or the greatest α of a range, past which it might do better.
func (c *Comparison) AtLimit(row *result.Row) bool {
	return slices.ContainsFunc(c.Tuned, func(f Factor) bool {
		level := f.Level(row)
		return f.Name == "alpha" && len(f.Levels) > 2 && (level == 0 || level == len(f.Levels)-1)
	})
}
