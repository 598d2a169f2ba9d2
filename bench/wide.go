//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Parts of the wide jobs' command lines.
const (
	oneCell  = " --set approximation=true --set bootstrapping=true --set off_policy=true"
	small    = "--env collision" + oneCell
	control  = "--env gridworld --set steps=100000"
	dense    = "--env random --set params.states=1000 --set params.features=100 --set params.branching=10 --set alpha=0.001 --set steps=100000"
	grid     = " --set params.size=100"
	phaseMap = "--env baird" + oneCell + " --set seeds=10 --set steps=10000 --set gamma={from=0.5,to=0.99,count=50}"
	manyRuns = "--env baird --set seeds=10000 --set steps=10000"
)

// wideJobs covers what has no baseline. A job runs on one worker unless it says otherwise.
var wideJobs = []struct{ name, arguments string }{
	{"start-up", "envs"},
	{"standard experiments", "run"},
	{"the same, with a report", "run --out report"},
	{"claims", "claims"},
	{"explain", "explain baird"},
	{"hunt in 100,000 MDPs", "hunt --count 100000"},
	{"TD(0), 3M steps", small},
	{"Monte Carlo, 3M steps", small + " --set bootstrapping=false"},
	{"TD(λ), 3M steps", small + " --set lambda=0.9"},
	{"emphatic TD, 3M steps", small + " --set method=etd"},
	{"TDC, 3M steps", small + " --set method=tdc"},
	{"HTD(λ), 3M steps", small + " --set method=htd --set lambda=0.9"},
	{"8-step TD, 3M steps", small + " --set n=8"},
	{"target network, 3M steps", small + " --set target_period=100"},
	{"Adam, 3M steps", small + " --set optimizer=adam"},
	{"replay of 8, 3M steps", small + " --set replay=1000 --set batch=8"},
	{"Q-learning, 3M steps", control + oneCell},
	{"greedy rollouts, 3M steps", control + oneCell + " --set params.slip=0 --set bootstrapping=false --set returns=rollout"},
	{"expected control, 8 cells", "--env gridworld --set updates=expected"},
	{"dense MDP, 8 cells", dense},
	{"dense MDP, LSTD", dense + oneCell + " --set method=lstd"},
	{"dense MDP, expected TD", dense + oneCell + " --set updates=expected --set steps=10000"},
	{"large grid, solve", "solve gridworld" + grid},
	{"large grid, 8 cells", control + grid},
	{"256-wide network", "--env baird-q" + oneCell + " --set approximator=mlp --set hidden=256x256 --set steps=2000 --set alpha=1e-4"},
	{"phase map, γ × α", phaseMap + " --set alpha={from=1e-4,to=0.1,count=50,log=true}"},
	{"phase map, γ × mix", phaseMap + " --set off_policy_mix={from=0,to=1,count=50}"},
	{"100,000 cells", "--env baird" + oneCell + " --set seeds=3 --set steps=1000 --format csv" +
		" --set gamma={from=0.5,to=0.99,count=100} --set alpha={from=1e-4,to=0.1,count=1000,log=true}"},
	{"10,000 seeds", manyRuns},
	{"10,000 seeds, two workers", manyRuns + " --workers 2"},
}

// runWide times each wide job once.
func runWide(binary string) error {
	const line = "| %-26s | %7s | %7s | %7s |\n"
	fmt.Printf(line, "Job", "CPU s", "Wall s", "Peak MB")
	fmt.Println("|----------------------------|--------:|--------:|--------:|")
	for _, job := range wideJobs {
		if !strings.Contains(job.name, *only) {
			continue
		}
		command, launch := exec.Command(binary, strings.Fields(job.arguments)...), startPinned
		if strings.Contains(job.arguments, "--workers") {
			launch = (*exec.Cmd).Start
		}
		command.Dir = filepath.Dir(binary) // a temporary folder, for what the jobs write
		start := time.Now()
		cpu, err := cpuSeconds(command, launch)
		if err != nil {
			return fmt.Errorf("%s: %w", job.name, err)
		}
		wall, peak := time.Since(start).Seconds(), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
		fmt.Printf(line, job.name, fmt.Sprintf("%.3f", cpu), fmt.Sprintf("%.3f", wall), fmt.Sprint(peak/1024))
	}
	return nil
}
