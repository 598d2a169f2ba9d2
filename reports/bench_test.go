package reports_test

import (
	"fmt"
	"math"
	"testing"

	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/result"
)

func benchmarkFiles(b *testing.B, set *result.Set) {
	var page []byte
	for b.Loop() {
		page = files(b, set)["report.html"]
	}
	b.ReportMetric(float64(len(page))/1e6, "page-MB")
}

// The default run has seven sets of eight cells, with 200 checkpoints a curve.
func BenchmarkFilesDefault(b *testing.B) {
	var rows []result.Row
	for i := range 7 {
		rows = append(rows, eightCells(fmt.Sprint("env-", i))...)
	}
	for _, row := range rows {
		row.Record.Curve = curve(float64(row.ValueError.Median), 200)
	}
	benchmarkFiles(b, setOf(rows))
}

// grid sweeps so many settings, each over the same number of values.
func grid(axes, levels int) *result.Set {
	names := []string{"alpha", "gamma", "lambda", "eta", "ridge"}[:axes]
	rows := make([]result.Row, int(math.Pow(float64(levels), float64(axes))))
	for i := range rows {
		point := settings{}
		for k, rest := 0, i; k < axes; k, rest = k+1, rest/levels {
			point[names[k]] = float64(1+rest%levels) / float64(levels)
		}
		if rows[i] = cell("loop", 7, point); i%levels > levels/2 {
			rows[i] = diverged(rows[i])
			rows[i].Notes = []result.Note{{Kind: result.AboveMeanSquare, Values: map[string]any{"limit": float64(i)}}}
		}
		rows[i].Record.Curve = result.Curve{}
	}
	return setOf(rows, names...)
}

// Five methods on four environments, at more and more step sizes.
func BenchmarkComparison(b *testing.B) {
	for _, cells := range []int{1000, 10_000, 100_000} {
		rows := make([]result.Row, cells)
		for i := range rows {
			method := []string{"td", "tdc", "gtd2", "tdrc", "etd"}[i%5]
			rows[i] = cell(fmt.Sprint("env-", i/5%4), 7, settings{"method": method, "alpha": float64(1+i/20) / float64(cells)})
			rows[i].Record.Curve = curve(0.5, 3)
		}
		b.Run(fmt.Sprint(cells), func(b *testing.B) { benchmarkFiles(b, setOf(rows, "method", "alpha")) })
	}
}

func BenchmarkSweep(b *testing.B) {
	for _, shape := range [][2]int{{1, 10_000}, {1, 100_000}, {2, 100}, {2, 316}, {4, 10}, {5, 10}} {
		b.Run(fmt.Sprintf("%d^%d", shape[1], shape[0]), func(b *testing.B) {
			set := grid(shape[0], shape[1])
			b.Run("terminal", func(b *testing.B) {
				for b.Loop() {
					write(b, set, reports.Terminal)
				}
			})
			b.Run("files", func(b *testing.B) { benchmarkFiles(b, set) })
		})
	}
}
