package cli

import (
	"cmp"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
)

// experimentOn returns the eight cells on some environments, as an experiment named after them.
func experimentOn(names ...string) triad.Experiment {
	var stems []string
	for _, name := range names {
		stems = append(stems, strings.TrimSuffix(filepath.Base(name), filepath.Ext(name)))
	}
	e := triad.Experiment{Name: strings.Join(stems, "+"), Settings: map[string]any{"env": names}}
	if len(names) == 1 {
		e.Settings["env"] = names[0]
	}
	return e
}

// override applies each --set in turn.
func override(e *triad.Experiment, sets []string) error {
	var faults input.Faults
	for _, assignment := range sets {
		faults.Add(e.Set(assignment))
	}
	return faults.Err()
}

// checkEnv refuses a --set that replaced the environment which the command line names.
func checkEnv(e triad.Experiment, name string) error {
	if e.Settings["env"] != name {
		return input.Errorf("--set env: the environment is already given as %s: keep one", name)
	}
	return nil
}

// openEnv returns the environment that ENV and --set describe.
func openEnv(name string, sets []string) (*envs.MDP, error) {
	e := experimentOn(name)
	e.Methods, _ = ownMethods("") // its defaults may name one, and say so if that is missing
	if err := cmp.Or(override(&e, sets), checkEnv(e, name)); err != nil {
		return nil, err
	}
	return e.Environment()
}
