//go:build linux

// Command bench times the triad binary beside tuned numba and JAX scripts, on one core, and
// prints the ratios. Run it from the repository's root, on Linux:
//
//	go run ./bench -python path/to/python
//
// That Python needs the packages of bench/baselines/requirements.txt. With -wide it needs none.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sys/unix"
)

var (
	python = flag.String("python", "python3", "an interpreter that has numba and jax")
	core   = flag.Int("core", 0, "the processor that both sides are pinned to")
	only   = flag.String("only", "", "run only the workloads whose name contains this")
	wide   = flag.Bool("wide", false, "time other methods, commands and large inputs, which have no baseline")
	seed   = flag.Uint("seed", 1, "of the random tasks")
	rounds = flag.Uint("rounds", 7, "timings of each side, of which the median counts")
)

func main() {
	log.SetFlags(0)
	flag.Parse()
	if *rounds == 0 {
		log.Fatal("bench: -rounds must be at least 1")
	}
	if err := run(); err != nil {
		log.Fatal("bench: ", err)
	}
}

func run() error {
	dir, err := os.MkdirTemp("", "triad-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary := filepath.Join(dir, "triad")
	if output, err := exec.Command("go", "build", "-o", binary, "./cmd/triad").CombinedOutput(); err != nil {
		return fmt.Errorf("building triad, which needs the repository's root as the directory: %w\n%s", err, output)
	}
	if *wide {
		return runWide(binary)
	}
	return runRaces(binary)
}

// startPinned starts a command on the one core. A process inherits that from the thread that
// starts it, which ends with its goroutine.
func startPinned(command *exec.Cmd) error {
	started := make(chan error)
	go func() {
		runtime.LockOSThread()
		var cores unix.CPUSet
		cores.Set(*core)
		if err := unix.SchedSetaffinity(0, &cores); err != nil {
			started <- fmt.Errorf("-core %d: %w", *core, err)
			return
		}
		started <- command.Start()
	}()
	return <-started
}

// cpuSeconds runs a command, and returns the time of the whole process: start-up and output included.
func cpuSeconds(command *exec.Cmd, start func(*exec.Cmd) error) (float64, error) {
	var messages strings.Builder
	command.Stderr = &messages
	if err := start(command); err != nil {
		return 0, err
	}
	if err := command.Wait(); err != nil {
		return 0, fmt.Errorf("%w\n%s", err, &messages)
	}
	return (command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds(), nil
}
