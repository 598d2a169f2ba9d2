package reports_test

import (
	"bytes"
	"encoding/csv"
	"encoding/xml"
	"errors"
	"fmt"
	"image/png"
	"io"
	"math"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/triadlab.git/triad/result"
)

var (
	infinity  = result.Number(math.Inf(1))
	safePath  = regexp.MustCompile(`^((tables|figures|reproduce)/)?[a-z0-9][a-z0-9-]{0,200}\.[a-z]+$`)
	notNumber = regexp.MustCompile(`NaN|[+-]Inf|%!`)
)

// wellFormed reads every file with a parser of its format.
func wellFormed(t failer, files map[string][]byte) {
	t.Helper()
	for name, content := range files {
		var err error
		switch path.Ext(name) {
		case ".png":
			_, err = png.DecodeConfig(bytes.NewReader(content))
		case ".pdf":
			if !bytes.HasPrefix(content, []byte("%PDF-")) || !bytes.HasSuffix(content, []byte("%%EOF\n")) {
				err = errors.New("no PDF")
			}
		case ".csv":
			_, err = csv.NewReader(bytes.NewReader(content)).ReadAll()
		case ".svg":
			for decoder := xml.NewDecoder(bytes.NewReader(content)); err == nil; {
				_, err = decoder.Token()
			}
		}
		if err != nil && !errors.Is(err, io.EOF) || !safePath.MatchString(name) {
			t.Errorf("%s: %v", name, err)
		}
		if ext := path.Ext(name); ext != ".png" && ext != ".pdf" && notNumber.Match(content) {
			t.Errorf("%s holds %s", name, notNumber.Find(content))
		}
	}
}

var figureKinds = []string{"curves", "weights", "overestimation", "spectrum", "phase", "sensitivity", "diagram"}

// everyFigure returns results that call for each kind of figure.
func everyFigure() *result.Set {
	rows := []result.Row{control(cell("loop", 3, nil)), control(diverged(cell("loop", 7, nil)))}
	for i := range 39 {
		row := cell("loop", 7, settings{"alpha": math.Pow(2, float64(i%13-13)), "lambda": float64(i/13) / 2})
		if row.Experiment = "sweep"; i%13 > 9 {
			row = diverged(row)
		}
		rows = append(rows, row)
	}
	return setOf(rows, "alpha", "lambda")
}

func hasEveryFigure(t *testing.T, all map[string][]byte, but ...string) {
	t.Helper()
	for _, kind := range figureKinds {
		forms := 0
		for name := range all {
			if strings.HasPrefix(name, "figures/") && strings.Contains(name, "-"+kind+".") {
				forms++
			}
		}
		if forms != 3 && !slices.Contains(but, kind) {
			t.Errorf("%d files of %s, want SVG, PNG and PDF", forms, kind)
		}
	}
}

func TestFilesAreCompleteAndRepeatable(t *testing.T) {
	t.Parallel()
	set := everyFigure()
	all := files(t, set)
	wellFormed(t, all)
	hasEveryFigure(t, all)
	sameFiles(t, files(t, readBack(t, set)), all)

	links := regexp.MustCompile(`\]\((.*?)\)`).FindAllSubmatch(all["report.md"], -1)
	for _, link := range links {
		if all[string(link[1])] == nil {
			t.Errorf("report.md links to %s", link[1])
		}
	}
	if len(links) != len(figureKinds)+1 { // and the experiment file
		t.Errorf("report.md shows %d figures", len(links))
	}
	if !bytes.Contains(all["figures/trial-loop-curves.pdf"], []byte("/CreationDate (D:19700101000000)")) {
		t.Error("a PDF holds the time of day")
	}
	says(t, string(all["report.md"]), "## Reproduce", "triad run --only trial")
	says(t, string(all["figures/trial-loop-curves.svg"]), ">mean update<", ">diverges, 4/4 seeds<")
	says(t, string(all["figures/sweep-loop-phase.svg"]), ">predicted edge<")
}

func TestTidyTablesHoldOneObservationALine(t *testing.T) {
	row := cell("loop", 7, nil)
	row.ID, row.Record.Curve = "id", result.Curve{
		Steps: []int{0, 10}, Weights: [][]result.Number{{1, -2}},
		ValueError: result.Band{Q05: []result.Number{1, 2}, Median: []result.Number{3, 4}, Q95: []result.Number{5, infinity}},
	}
	row.Record.Runs = []result.Run{{Seed: 1, FinalError: 0.5, MeanError: 2}, {Seed: 2, DivergedAt: 7, FinalError: infinity, MeanError: 9}}
	all := files(t, setOf([]result.Row{row}))
	for name, want := range map[string]string{
		"curves.csv":  "id,step,measure,median,q05,q95\nid,0,value_error,3,1,5\nid,10,value_error,4,2,\n",
		"weights.csv": "id,step,weight,value\nid,0,1,1\nid,10,1,-2\n",
		"runs.csv":    "id,seed,diverged_at,final_error,mean_error\nid,1,,0.5,2\nid,2,7,,9\n",
	} {
		if got := string(all[name]); got != want {
			t.Errorf("%s:\n%s\nwant:\n%s", name, got, want)
		}
	}
}

// fill replaces every measured and predicted number of set.
func fill(set *result.Set, next func() result.Number) {
	for i := range set.Results {
		row := &set.Results[i]
		c := &row.Record.Curve
		for _, series := range append(c.Weights, c.Predicted, c.ValueError.Q05, c.ValueError.Median, c.ValueError.Q95) {
			for j := range series {
				series[j] = next()
			}
		}
		for j := range row.Theory.Eigenvalues {
			row.Theory.Eigenvalues[j] = result.Eigenvalue{Re: next(), Im: next()}
		}
		for j := range row.Record.Runs {
			row.Record.Runs[j].MeanError = next()
		}
		row.ValueError = result.Summary{Start: next(), Mean: next(), Median: next(), Q05: next(), Q95: next()}
		row.WeightNorm.Median, row.Scale, row.DivergedAt = next(), next(), next()
		t := &row.Theory
		t.GrowthRate, t.MinEigenvalue, t.FixedPointError, t.MaxAlpha, t.MaxAlphaMeanSquare = next(), next(), next(), next(), next()
	}
	for _, e := range set.Environments {
		for j := range e.Diagram.Edges {
			e.Diagram.Edges[j].Reward, e.Diagram.Edges[j].Target = next(), next()
		}
	}
}

var awkwardNumbers = []result.Number{0, 3, 1e300, -1e300, math.MaxFloat64, 5e-324, infinity, -infinity, result.None}

func TestFiguresSurviveDegenerateSeries(t *testing.T) {
	for _, x := range awkwardNumbers {
		t.Run(fmt.Sprint(x), func(t *testing.T) {
			t.Parallel()
			set := everyFigure()
			fill(set, func() result.Number { return x })
			all := files(t, set)
			wellFormed(t, all)
			if x.Finite() {
				hasEveryFigure(t, all)
				return
			}
			hasEveryFigure(t, all, "spectrum")
			sameFiles(t, files(t, readBack(t, set)), all)
		})
	}
}

func TestFiguresSurviveOneSeedAndOneStep(t *testing.T) {
	for _, steps := range [][]int{{0}, {0, 1}} {
		set := everyFigure()
		for i := range set.Results {
			row := &set.Results[i]
			setRuns(row, 1)
			row.Record.Curve.Steps, row.Record.Curve.Runs = steps, 1
			if row.DivergedRuns > 0 {
				row.DivergedRuns, row.DivergedAt, row.Record.Runs[0].DivergedAt = 1, 1, 1
			}
		}
		all := files(t, set)
		wellFormed(t, all)
		hasEveryFigure(t, all)
	}
}
