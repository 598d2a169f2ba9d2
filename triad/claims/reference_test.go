package claims

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// The expected numbers are in the folder oracle, whose check.py recomputes them with NumPy.

func rowOf(t *testing.T, cell string) result.Row {
	t.Helper()
	fields := strings.Fields(cell)
	e := expected(fields[0], settings{"steps": 1, "seeds": 1})
	for _, assignment := range fields[1:] {
		if err := e.Set(assignment); err != nil {
			t.Fatal(err)
		}
	}
	set, err := triad.Run(t.Context(), e)
	if err != nil {
		t.Fatal(err)
	}
	return set.Results[0]
}

func measures(r result.Row) map[string][]result.Number {
	theory := r.Theory
	var parts []result.Number
	var turn result.Number // the largest imaginary part
	for _, m := range theory.Eigenvalues {
		parts, turn = append(parts, m.Re), max(turn, m.Im)
	}
	return map[string][]result.Number{
		"weights": r.Weights, "norm": {r.WeightNorm.Median}, "start": {r.ValueError.Start, r.ProjectedError.Start},
		"error": {r.ValueError.Median}, "projected-error": {r.ProjectedError.Median}, "max-error": {r.MaxValueError.Median}, "diverged-at": {r.DivergedAt},
		"eigenvalues": parts, "turn": {turn}, "least": {theory.MinEigenvalue},
		"max-alpha": {theory.MaxAlpha}, "mean-square": {theory.MaxAlphaMeanSquare},
		"factor": {result.Number(math.Exp(float64(theory.GrowthRate)))},
		"rest":   theory.FixedPoint, "rest-error": {theory.FixedPointError}, "rest-error²": {theory.FixedPointError * theory.FixedPointError},
	}
}

// matches allows half a unit in the last digit, and nothing about a bare 0. x*n stands for n times x.
func matches(got []result.Number, fields []string) bool {
	var want []string
	for _, field := range fields {
		number, times, _ := strings.Cut(field, "*")
		n, _ := strconv.Atoi(times)
		want = append(want, slices.Repeat([]string{number}, max(n, 1))...)
	}
	return slices.EqualFunc(got, want, func(x result.Number, text string) bool {
		value, err := strconv.ParseFloat(text, 64)
		_, decimals, _ := strings.Cut(text, ".")
		return err == nil && math.Abs(float64(x)-value) <= 0.5*math.Pow10(-len(decimals)) && (text != "0" || x == 0)
	})
}

func eachLine(t *testing.T, path string, visit func(t *testing.T, cell string, facts []string)) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		if parts := strings.Split(line, " | "); len(parts) > 1 {
			t.Run(parts[0], func(t *testing.T) { visit(t, parts[0], parts[1:]) })
		}
	}
}

func TestReferenceNumbers(t *testing.T) {
	eachLine(t, "oracle/references.txt", func(t *testing.T, cell string, facts []string) {
		got := measures(rowOf(t, cell))
		for _, fact := range facts {
			if fields := strings.Fields(fact); !matches(got[fields[0]], fields[1:]) {
				t.Errorf("got %v, want %v", got[fields[0]], fields)
			}
		}
	})
}

func TestEdgesOfStability(t *testing.T) {
	eachLine(t, "oracle/edges.txt", func(t *testing.T, cell string, facts []string) {
		fields := strings.Fields(facts[0])
		for i, unstable := range []bool{false, true} {
			got := rowOf(t, cell+" "+fields[0]+"="+fields[1+i]).Theory
			if got.Verdict == result.Unknown || (got.Verdict == result.Unstable) != unstable {
				t.Errorf("%s = %s: %s, with a least real part of %v", fields[0], fields[1+i], got.Verdict, got.MinEigenvalue)
			}
		}
	})
}
