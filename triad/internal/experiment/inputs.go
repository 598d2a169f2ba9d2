package experiment

import (
	"maps"
	"path/filepath"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// maxInputText is the size of the largest file that results keep as it was written.
const maxInputText = 1 << 20

// Inputs lists the files that the experiment names. Call it after Expand.
func (o *Opened) Inputs() (inputs []result.Input) {
	listed := map[string]bool{"": true}
	var builtIn []string
	for _, b := range envs.Catalog() {
		builtIn = append(builtIn, b.Name)
	}
	for _, env := range o.Environments {
		if _, isBuiltIn := input.Match(env.ref, builtIn); isBuiltIn || listed[env.ref] {
			continue
		}
		listed[env.ref] = true
		file := result.Input{Path: env.ref, Environment: env.Record.Key}
		if len(o.params()) > 0 { // the MDP as it was run has no parameters left to set
			file.Environment = ""
			text, _ := input.ReadFile(input.Resolve(env.ref, folder(o.Choices[setting.Env].Place)))
			if strings.EqualFold(filepath.Ext(env.ref), ".toml") && len(text) <= maxInputText {
				text, _ = input.Decode(env.ref, text)
				file.Text = string(text)
			}
		}
		inputs = append(inputs, file)
	}
	for _, name := range o.InOrder(maps.Keys(o.written)) {
		for _, item := range o.written[name].List() {
			path, _ := item.Data.(string)
			if !listed[path] && filepath.Ext(path) != "" && input.Exists(input.Resolve(path, folder(item.Place))) {
				listed[path], inputs = true, append(inputs, result.Input{Path: path})
			}
		}
	}
	return inputs
}

// CellsByEnv counts cells by their environment.
func CellsByEnv(cells []*Planned) (counts []result.EnvCells) {
	for _, c := range cells {
		i := len(counts) - 1
		if i < 0 || counts[i].Env != c.Environment.Name {
			i, counts = i+1, append(counts, result.EnvCells{Env: c.Environment.Name})
		}
		counts[i].Cells++
	}
	return counts
}
