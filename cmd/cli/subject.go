package cli

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad"
)

// A subject is the part of a command line that picks the one cell that explain or hunt studies.
type subject struct {
	sets          []string
	methods, only string
}

func (s *subject) addFlags(cmd *cobra.Command) {
	addSet(cmd, &s.sets)
	addMethods(cmd, &s.methods)
	cmd.Flags().Var(word{&s.only}, "only", "of an experiment file, take the experiment `NAME`")
}

func addMethods(cmd *cobra.Command, file *string) {
	cmd.Flags().Var(word{file}, "methods", "know the [[method]] blocks of `FILE` (default: those of ./"+defaultFile+")")
}

// experiment returns what the argument names, with --set applied: an environment, an experiment
// file, or with no argument an experiment that has no environment.
func (s *subject) experiment(args []string) (e triad.Experiment, err error) {
	name := strings.Join(args, "")
	isEnv := name != "" && !hasBlock(name, "experiment") && !hasBlock(name, "method")
	switch {
	case hasBlock(name, "experiment"):
		e, err = s.fromFile(name)
	case s.only != "":
		err = input.Errorf("--only picks an experiment of a file, and there is none: leave it out")
	case isEnv:
		e = experimentOn(name)
		e.Methods, err = ownMethods(s.methods)
	default:
		e.Methods, err = ownMethods(cmp.Or(name, s.methods))
	}
	if err == nil {
		err = override(&e, s.sets)
	}
	if err == nil && isEnv {
		err = checkEnv(e, name)
	}
	return e, err
}

func (s *subject) fromFile(file string) (triad.Experiment, error) {
	from := selection{file: file, methods: s.methods}
	if s.only != "" {
		from.only = []string{s.only}
	}
	chosen, _, err := from.experiments()
	if err != nil {
		return triad.Experiment{}, err
	}
	if len(chosen) > 1 {
		return triad.Experiment{}, input.Place{File: file}.Errorf("this takes one experiment, and there are %d: add --only %s, say", len(chosen), chosen[0].Name)
	}
	return chosen[0], nil
}

// hasBlock reports whether a path is a file with a line such as [[method]].
func hasBlock(path, kind string) bool {
	if !strings.HasSuffix(strings.ToLower(path), ".toml") {
		return false
	}
	data, _ := input.ReadFile(path) // whoever opens it next says why it cannot be read
	text, _ := input.Decode(path, data)
	return regexp.MustCompile(`(?mi)^\s*\[\[?\s*` + kind + `s?\s*\]`).Match(text)
}

// ownMethods returns the methods that a file defines. Without a file they are those of
// ./experiments.toml, if it has any.
func ownMethods(file string) ([]triad.Method, error) {
	if file == "" && !hasBlock(defaultFile, "method") {
		return nil, nil
	}
	file = cmp.Or(file, defaultFile)
	data, err := input.ReadFile(file)
	if err != nil {
		return nil, err
	}
	methods, err := triad.ParseMethods(file, data)
	if err == nil && methods == nil {
		err = input.Place{File: file}.Errorf("no methods: begin one with the line [[method]]; triad methods td prints one to start from")
	}
	return slices.Clip(methods), err
}
