package cli

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	triadlab "example.com/triadlab.git"
	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
)

const defaultFile = "experiments.toml"

// A selection is the part of a command line that decides what is run, as opposed to how.
type selection struct {
	file       string
	envs, only []string
	all        bool
	sets       []string
	engine     string
	methods    string
}

func (s *selection) addFlags(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringArrayVar(&s.envs, "env", nil, "skip the file: run the eight cells on `ENV`; repeatable")
	flags.StringArrayVar(&s.only, "only", nil, "run only the experiment `NAME` of the file; repeatable")
	flags.BoolVar(&s.all, "all", false, "also run the experiments marked optional")
	addSet(cmd, &s.sets)
	addMethods(cmd, &s.methods)
	flags.Var(word{&s.engine}, "engine", "`E` is compiled (default), or tape for gorgonia's own, slow machine")
	_ = cmd.RegisterFlagCompletionFunc("env", completeEnv)
}

// standard reports whether the user left the choice of experiments to the program.
func (s *selection) standard() bool { return s.file == "" && len(s.envs)+len(s.only) == 0 && !s.all }

// experiments returns those to run, and the names of the optional ones that are left out.
func (s *selection) experiments() (chosen []triad.Experiment, optional []string, err error) {
	switch {
	case len(s.envs) > 0 && (s.file != "" || len(s.only) > 0 || s.all):
		return nil, nil, input.Errorf("--env skips the experiment file, so it cannot go with a FILE, --only or --all: " +
			"to run a file's experiments on another environment, use --set env=ENV")
	case len(s.envs) > 0:
		var names []string
		for _, env := range s.envs {
			if _, err := os.Stat(env); err == nil {
				names = append(names, env)
			} else {
				names = append(names, strings.Split(env, ",")...)
			}
		}
		chosen = []triad.Experiment{experimentOn(names...)}
	default:
		if chosen, err = s.read(); err != nil {
			return nil, nil, err
		}
		if chosen, optional, err = s.choose(chosen); err != nil {
			return nil, nil, err
		}
	}
	var methods []triad.Method
	if s.methods != "" || len(s.envs) > 0 {
		if methods, err = ownMethods(s.methods); err != nil {
			return nil, nil, err
		}
	}
	sets := s.sets
	if s.engine != "" {
		sets = append(slices.Clip(sets), "engine="+s.engine)
	}
	var faults input.Faults
	for i := range chosen {
		chosen[i].Methods = slices.Concat(chosen[i].Methods, methods)
		faults.Add(override(&chosen[i], sets))
	}
	return chosen, optional, faults.Err()
}

func (s *selection) read() ([]triad.Experiment, error) {
	if s.file != "" {
		return triad.ReadFile(s.file)
	}
	if _, err := os.Lstat(defaultFile); errors.Is(err, fs.ErrNotExist) {
		return triad.Parse(defaultFile, []byte(triadlab.Experiments))
	}
	return triad.ReadFile(defaultFile)
}

// choose applies --only and --all, and keeps the file's order.
func (s *selection) choose(all []triad.Experiment) (chosen []triad.Experiment, optional []string, err error) {
	var names []string
	for _, e := range all {
		names = append(names, e.Name)
	}
	wanted := map[string]bool{}
	for _, only := range s.only {
		list := []string{only}
		if !slices.Contains(names, only) {
			list = strings.Split(only, ",")
		}
		for _, typed := range list {
			name, ok := input.Match(typed, names)
			if !ok {
				return nil, nil, input.Place{File: "--only"}.Unknown("experiment", typed, names)
			}
			wanted[name] = true
		}
	}
	for _, e := range all {
		switch {
		case len(wanted) > 0 && !wanted[e.Name]:
		case len(wanted) == 0 && e.Optional && !s.all:
			optional = append(optional, e.Name)
		default:
			chosen = append(chosen, e)
		}
	}
	if len(chosen) == 0 {
		return nil, nil, input.Errorf("every experiment is optional: use --all, or --only with one of %s", strings.Join(names, ", "))
	}
	return chosen, optional, nil
}

// command returns a shell line that makes the same selection.
func (s *selection) command() string {
	words := []string{programName(), "run"}
	add := func(flag string, values ...string) {
		for _, value := range values {
			if value != "" {
				words = append(words, flag+escape.Shell(value))
			}
		}
	}
	add("", s.file)
	add("--env ", s.envs...)
	add("--only ", s.only...)
	if s.all {
		words = append(words, "--all")
	}
	add("--methods ", s.methods)
	add("--set ", s.sets...)
	add("--engine ", s.engine)
	return strings.Join(words, " ")
}
