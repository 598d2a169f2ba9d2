package engine

import (
	"strings"
	"time"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
)

// Limits that the engine's host enforces, by ending its process or worker.
const (
	MaxTime   = 60 * time.Second
	MaxMemory = 1 << 30
)

// MaxLink is the length of the longest link, in bytes.
const MaxLink = 200_000

// ErrLongLink refuses a longer one.
var ErrLongLink = faultIn("", "this link is longer than the limit of %d kB: shorten its text, or use the command line", MaxLink/1000)

// Limits that are checked before any training.
const (
	maxCount   = 200 // a parameter that counts states, actions or cells; the width of a layer
	maxLayers  = 4
	maxStates  = 2500
	maxWeights = 20_000
	maxSeeds   = 100
	maxUpdates = 1e8 // of one cell, counting each transition of a batch
)

func tooMuch(key, what string, amount, limit float64) error {
	if amount <= limit {
		return nil
	}
	return faultIn(key, "%s %s: the limit here is %s, and the command line takes more", notation.Count(int(min(amount, 1e18))), what, notation.Count(int(limit)))
}

// checkSizes refuses the settings that would take long even to plan.
func checkSizes(e triad.Experiment) error {
	var faults input.Faults
	for _, p := range builtin(e.Settings[study.Env]).Params {
		size, _ := input.Of(e.Settings[paramsKey+p.Name]).Number()
		if _, counts := p.Default.(int); counts && p.Name != "seed" {
			faults.Add(tooMuch(paramsKey+p.Name, "for "+paramsKey+p.Name, size, maxCount))
		}
	}
	if hidden, given := e.Settings["hidden"]; given {
		widths := strings.FieldsFunc(settingText(hidden), func(r rune) bool { return r < '0' || r > '9' })
		faults.Add(tooMuch("hidden", "layers", float64(len(widths)), maxLayers))
		for _, text := range widths {
			width, _ := input.Of(text).Number()
			faults.Add(tooMuch("hidden", "units in a layer", width, maxCount))
		}
	}
	return faults.Err()
}

func builtin(name any) envs.Builtin {
	for _, b := range envs.Catalog() {
		if b.Name == name {
			return b
		}
	}
	return envs.Builtin{}
}

func checkWork(c triad.Cell) error {
	row := c.Row()
	weights, updates := c.Size()
	var faults input.Faults
	faults.Add(tooMuch("seeds", "seeds", study.Number(&row, "seeds"), maxSeeds))
	faults.Add(tooMuch("", "weights", float64(weights), maxWeights))
	faults.Add(tooMuch("steps", "updates in a cell (seeds × steps × batch)", updates*max(1, study.Number(&row, "batch")), maxUpdates))
	return faults.Err()
}
