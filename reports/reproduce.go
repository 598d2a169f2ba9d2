package reports

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad/result"
)

const (
	reproduceFolder = "reproduce/"
	experimentFile  = "experiments.toml"
)

// A recipe is the files from which a set of results can be made again, all in one folder.
type recipe struct {
	files     []sourceFile // the experiment file first; none if the results do not hold it
	lacking   []string     // the paths of files that the experiments read, and that the results do not hold
	unlisted  bool         // the results are from before they listed their files
	asWritten bool         // some file is as its author wrote it, and so may name others
}

type sourceFile struct{ name, text string }

func recipeOf(set *result.Set) (r recipe) {
	names, byText := fileNames{"experiments": 1}, map[string]string{}
	environments := map[string]string{}
	for _, env := range set.Environments {
		environments[env.Key] = env.File
	}
	var blocks []string
	for _, e := range set.Experiments {
		r.unlisted = r.unlisted || e.ByEnv == nil
		var renames []string
		for _, in := range e.Inputs {
			text := cmp.Or(in.Text, environments[in.Environment])
			if text == "" {
				r.lacking = append(r.lacking, in.Path)
				continue
			}
			base := path.Base(strings.ReplaceAll(in.Path, `\`, "/"))
			stem := escape.FileName(strings.TrimSuffix(base, path.Ext(base)))
			if key := stem + "/" + text; byText[key] == "" {
				byText[key] = names.claim(stem) + ".toml"
				r.files = append(r.files, sourceFile{byText[key], text})
			}
			renames = append(renames, input.Of(in.Path).TOML(), input.Of(byText[stem+"/"+text]).TOML())
			r.asWritten = r.asWritten || in.Text != ""
		}
		if e.Source != "" {
			blocks = append(blocks, withEnvs(e.Source, strings.NewReplacer(renames...)))
			for _, v := range e.Views {
				blocks = append(blocks, strings.TrimSpace(v.Source))
			}
		}
	}
	if blocks != nil {
		r.files = slices.Insert(r.files, 0, sourceFile{experimentFile, strings.Join(blocks, "\n\n") + "\n"})
	}
	r.lacking = slices.Compact(slices.Sorted(slices.Values(r.lacking)))
	return r
}

// withEnvs returns an experiment's source, which has a setting a line, with other paths for its environments.
func withEnvs(source string, paths *strings.Replacer) string {
	lines := strings.Split(strings.TrimSpace(source), "\n")
	if i := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "env = ") }); i >= 0 {
		lines[i] = paths.Replace(lines[i])
	}
	return strings.Join(lines, "\n")
}

// reproduction says what made the results, and how to make them again from the recipe's files.
func (e *edition) reproduction() Document {
	var d Document
	if e.set.Program != "" {
		d = append(d, Paragraph("Made by triad "+e.set.Program+"."))
	}
	program := "triad"
	if e.set.Command != "" {
		d = append(d, Code(e.set.Command))
		program, _, _ = strings.Cut(e.set.Command, " run")
	}
	d = append(d, Paragraph("Beside this report, results.csv holds every setting of every cell, and results.json the environments as they were run."))
	if e.recipe.files == nil {
		return d
	}
	text := "To run it again, put the files below in one folder, as they are in " + reproduceFolder + " beside this report."
	if e.recipe.lacking != nil {
		text += " The run also reads " + notation.List(e.recipe.lacking) + ", which the report does not hold."
	}
	if e.recipe.unlisted {
		text += " Add any environment file that the experiments name; results.json has the text of each."
	}
	if e.recipe.asWritten {
		text += " Add any file that an environment file names."
	}
	return append(d, Paragraph(text+" Then run there:"), Code(program+" run "+experimentFile+" --out report"))
}

// unfinished says what the results lack of their plan, or nothing if they are whole.
func unfinished(set *result.Set, rows study.Rows) Document {
	type place struct{ experiment, env string }
	stored := map[place]int{}
	for _, row := range rows {
		stored[place{row.Experiment, row.Env}]++
		stored[place{experiment: row.Experiment}]++
	}
	var missing List
	lacking, planned := 0, 0
	for _, e := range set.Experiments {
		planned += e.Cells
		absent := e.Cells - stored[place{experiment: e.Name}]
		if absent <= 0 {
			continue
		}
		lacking += absent
		var where []string
		for _, env := range e.ByEnv {
			if n := env.Cells - stored[place{e.Name, env.Env}]; n > 0 {
				where = append(where, notation.Count(n)+" of "+notation.Count(env.Cells)+" on "+env.Env)
			}
		}
		text := e.Name + " lacks " + notation.Count(absent) + " of its " + notation.Plural(e.Cells, "cell")
		if where != nil {
			text += ": " + notation.List(where)
		}
		missing = append(missing, text+".")
	}
	if lacking == 0 {
		return nil
	}
	for _, gap := range set.Gaps {
		missing = append(missing, notation.Capital(gap)+".")
	}
	return Document{Paragraph("This run is unfinished: it holds " + notation.Count(planned-lacking) + " of " + notation.Plural(planned, "cell") +
		". Verdicts, best settings and figures cover only those, and may change."), missing}
}
