package figure

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

// Of five runs, the median is the third lowest, the 95% quantile rests on the highest, and the 5% on the lowest two.
func TestStoppedRunsAreNotCarriedForward(t *testing.T) {
	for _, c := range []struct {
		stops []int
		want  string // low, middle and high from step 0 on, with 9 for beyond the axis
	}{
		{[]int{0, 0, 0, 0, 0}, "[1 1 1 1 1] [2 2 2 2 2] [3 3 3 3 3]"},
		{[]int{0, 15, 0, 25, 0}, "[1 1 1 1 1] [2 2 2 2 2] [3 3 9 9 9]"},
		{[]int{25, 15, 0, 5, 0}, "[1 1 1 1] [2 2 2 9] [3 9 9 9]"},
		{[]int{25, 15, 35, 5, 0}, "[1 1 1 1 NaN] [2 2 2 9] [3 9 9 9 9]"},
	} {
		level := func(y result.Number) []result.Number { return slices.Repeat([]result.Number{y}, 5) }
		row := &result.Row{Record: &result.Record{Curve: result.Curve{
			Runs: 5, Steps: []int{0, 10, 20, 30, 40}, ValueError: result.Band{Q05: level(1), Median: level(2), Q95: level(3)},
		}}}
		for _, stop := range c.stops {
			row.Record.Runs = append(row.Record.Runs, result.Run{DivergedAt: stop})
		}
		s := coursesOf(row, "value_error", false)[0]
		_, mid := s.line()
		got := fmt.Sprint(head(s.low, len(s.x)), mid, head(s.high, len(s.x)))
		if got = strings.ReplaceAll(got, fmt.Sprint(beyond), "9"); got != c.want {
			t.Errorf("stops %v: %s, want %s", c.stops, got, c.want)
		}
	}
}

func TestEveryMethodHasItsOwnPen(t *testing.T) {
	var rows study.Rows
	for i := range 20 {
		rows = append(rows, &result.Row{Settings: map[string]any{"method": fmt.Sprint("mine-", i)}})
	}
	seen := map[string]any{}
	for method, pen := range NewPens(rows).byMethod {
		look := fmt.Sprint(pen.color, pen.dashes)
		if other, taken := seen[look]; taken {
			t.Errorf("%v looks like %v", method, other)
		}
		seen[look] = method
	}
}
