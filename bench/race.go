//go:build linux

package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"example.com/triadlab.git/internal/kernel"
)

// runRaces times the workloads beside the baselines, and prints a table for each family.
func runRaces(binary string) error {
	dir := filepath.Dir(binary)
	peer, err := startPeer(dir)
	if err != nil {
		return err
	}
	defer peer.requests.Close()

	fmt.Printf("Million updates per CPU second, median of %d, %v kernels\n", *rounds, kernel.Level)
	for _, family := range [][]workload{randomTasks(dir), classics(1), classics(10)} {
		family = slices.DeleteFunc(family, func(w workload) bool { return !strings.Contains(w.name, *only) })
		if len(family) == 0 {
			continue
		}
		const line = "| %-24s | %14s | %8s | %8s | %6s |\n"
		fmt.Printf("\n"+line, "Workload", "Seeds × steps", "triad", "Baseline", "Ratio")
		fmt.Println("|--------------------------|---------------:|---------:|---------:|-------:|")
		var ratios []float64
		for _, w := range family {
			ours, theirs, err := race(w, binary, peer)
			if err != nil {
				return fmt.Errorf("%s: %w", w.name, err)
			}
			ratios = append(ratios, ours/theirs)
			fmt.Printf(line, w.name, fmt.Sprint(w.seeds, " × ", w.steps), figures(ours/1e6), figures(theirs/1e6), fmt.Sprintf("%.2f", ours/theirs))
		}
		fmt.Printf(line, "Geometric mean", "", "", "", fmt.Sprintf("%.2f", stat.GeometricMean(ratios, nil)))
	}
	return nil
}

// figures writes at least three significant figures, and no exponent.
func figures(x float64) string {
	return fmt.Sprintf("%.*f", max(0, 2-int(math.Floor(math.Log10(x)))), x)
}

// race returns each side's median updates per CPU second. They take turns, so that other load falls on both.
func race(w workload, binary string, p *peer) (ours, theirs float64, err error) {
	a, b := make([]float64, *rounds), make([]float64, *rounds)
	for i := range a {
		b[i], err = p.time(w) // first, because the peer writes the tasks
		if err == nil {
			a[i], err = timeTriad(w, binary)
		}
		if err != nil {
			return 0, 0, err
		}
	}
	slices.Sort(a)
	slices.Sort(b)
	return w.updates(w.cells) / a[len(a)/2], w.baseline.updates(w.cells) / b[len(b)/2], nil
}

func timeTriad(w workload, binary string) (float64, error) {
	command, output := exec.Command(binary, w.arguments()...), &bytes.Buffer{}
	command.Stdout = output
	seconds, err := cpuSeconds(command, startPinned)
	if err != nil {
		return 0, err
	}
	return seconds, w.verify(output.Bytes())
}

// A peer is the Python process that runs the baselines. It ends when its requests are closed.
type peer struct {
	requests io.WriteCloser
	answers  *bufio.Reader
}

func startPeer(dir string) (*peer, error) {
	command := exec.Command(*python, "-B", "bench/baselines/serve.py", dir, fmt.Sprint(*seed))
	command.Stderr = os.Stderr
	requests, err := command.StdinPipe()
	if err != nil {
		return nil, err
	}
	answers, err := command.StdoutPipe()
	if err != nil {
		return nil, err
	}
	return &peer{requests, bufio.NewReader(answers)}, startPinned(command)
}

func (p *peer) time(w workload) (seconds float64, err error) {
	if _, err = fmt.Fprintln(p.requests, w.name, w.baseline.seeds, w.baseline.steps); err == nil {
		_, err = fmt.Fscanln(p.answers, &seconds)
	}
	if err != nil {
		return 0, fmt.Errorf("no answer from the baselines (%w): give -python an interpreter that has bench/baselines/requirements.txt", err)
	}
	return seconds, nil
}
