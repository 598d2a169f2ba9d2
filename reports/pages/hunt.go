package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/escape"
	"example.com/triadlab.git/internal/notation"
	"example.com/triadlab.git/reports"
	"example.com/triadlab.git/triad/hunt"
	"example.com/triadlab.git/triad/result"
)

// Hunt is the page of a hunt that was made with the given options. Paths holds the file of each
// of its Finds, or "" for one that has none and is printed instead; it may be nil. Methods is
// the file of typed rules that the suggested commands must name, if there is one.
func Hunt(r *hunt.Report, o hunt.Options, paths []string, methods string, style reports.Style) Page {
	h := huntPage{r, o, make([]string, len(r.Finds())), methods, style}
	copy(h.paths, paths)
	page := Page{Document: slices.Concat(h.census(), h.search()), Data: h.data(), Notes: reports.Words(r.Notes)}
	for _, path := range paths {
		if path != "" && !style.ForReading() {
			page.Notes = append(page.Notes, "the find is in "+path)
		}
	}
	return page
}

type huntPage struct {
	report  *hunt.Report
	options hunt.Options
	paths   []string
	methods string
	style   reports.Style
}

func (h huntPage) data() any {
	type tally struct {
		hunt.Tally
		Share    result.Number `json:"share"`
		Interval [2]float64    `json:"interval"`
	}
	type file struct {
		Path        string `json:"path,omitempty"`
		Environment string `json:"environment,omitempty"`
	}
	type other struct {
		*hunt.Find
		file
	}
	data := struct {
		*hunt.Report
		Notes  []string `json:"notes"`
		Census []tally  `json:"census,omitempty"`
		file
		Others []other `json:"others,omitempty"`
	}{Report: h.report, Notes: reports.Words(h.report.Notes)}
	for i, find := range h.report.Finds() {
		if f := (file{h.paths[i], string(find.MDP.TOML())}); i == 0 {
			data.file = f
		} else {
			data.Others = append(data.Others, other{find, f})
		}
	}
	for _, t := range h.report.Census {
		low, high := reports.Interval(t.Unstable, t.Count)
		data.Census = append(data.Census, tally{t, result.Number(t.Unstable) / result.Number(t.Count), [2]float64{low, high}})
	}
	return data
}

func (h huntPage) census() reports.Document {
	if h.report.Census == nil {
		return nil
	}
	o := h.options.WithDefaults()
	t := reports.Table{
		Caption: fmt.Sprintf("%s with %s, %s and %s, γ = %v, seed %d", notation.Plural(o.Count, "random MDP"),
			notation.Plural(o.States, "state"), notation.Plural(o.Actions, "action"), notation.Plural(o.Features, "feature"), h.report.Settings["gamma"], o.Seed),
		Header: []string{"approximation", "bootstrapping", "off-policy", "unstable", "out of", "share (%)", "95% interval: from", "to"},
	}
	var skipped reports.List
	for _, c := range h.report.Census {
		names := []string{map[bool]string{false: "table", true: "linear"}[c.Approximation], c.Rule, map[bool]string{false: "no", true: "yes"}[c.OffPolicy]}
		if c.Count == 0 {
			t.Rows = append(t.Rows, texts(append(names, "skipped")...))
			if why := "skipped: " + cmp.Or(c.Skipped, "no MDP's mean update could be found"); !slices.Contains(skipped, why) {
				skipped = append(skipped, why)
			}
			continue
		}
		low, high := reports.Interval(c.Unstable, c.Count)
		t.Rows = append(t.Rows, append(texts(names...), reports.Int(c.Unstable), reports.Int(c.Count),
			reports.Num(100*float64(c.Unstable)/float64(c.Count)), reports.Num(100*low), reports.Num(100*high)))
	}
	text := "Unstable means that the exact mean update grows at every small step size, or with each fit if the method has no step size. " +
		"Each action has two random outcomes, the target takes one random action in each state, and the behavior and the features are random."
	if h.report.Settings["task"] == "control" {
		text += " That target is held as the greedy policy."
	}
	return reports.Document{t, skipped, reports.Paragraph(text)}
}

func (h huntPage) search() reports.Document {
	if !h.style.ForReading() {
		return reports.Document{h.outcome()}
	}
	r, finds := h.report, h.report.Finds()
	search := fmt.Sprintf("for the cell %s, in a search of %s", cellName(r.Settings, r.Rule), notation.Plural(r.Tried, "candidate"))
	if finds == nil {
		sought := "counterexample"
		if kind := h.options.Kind; kind != "" && kind != hunt.Any {
			sought += " of the kind " + string(kind)
		}
		return reports.Document{reports.Paragraph(fmt.Sprintf("No %s was found %s. That is evidence, not proof.", sought, search))}
	}
	meaning := "the growth of the mean's log error in a step of size 1 / max ‖x‖², to first order"
	if r.Settings["alpha"] == nil {
		meaning = "the factor by which a fit multiplies the error, less 1"
	}
	page := reports.Document{reports.Paragraph(fmt.Sprintf("Found %s %s. Instability is %s.", notation.Plural(len(finds), "counterexample"), search, meaning))}
	var list reports.List
	for i, find := range finds {
		list = append(list, fmt.Sprintf("%s: %s %s", cmp.Or(h.paths[i], find.MDP.Name), h.describeFind(find), describeTraining(find)))
	}
	for _, kind := range r.Missing {
		list = append(list, fmt.Sprintf("The search for the kind %s gave no further find.", kind))
	}
	page = append(page, list)

	// The first find that is not a built-in's shape is shown, as is any that has no file.
	const shownLines = 40
	shown := max(slices.IndexFunc(finds, func(f *hunt.Find) bool { return f.Known == nil }), 0)
	for i, find := range finds {
		if file := string(find.MDP.TOML()); h.paths[i] == "" || i == shown && strings.Count(file, "\n") <= shownLines {
			page = append(page, reports.Code(strings.TrimSpace(file)))
		}
	}
	if h.paths[shown] == "" {
		return page
	}
	path := escape.Shell(h.paths[shown])
	if h.methods != "" {
		path += " --methods " + escape.Shell(h.methods)
	}
	return append(page, reports.Paragraph("To go on:"),
		reports.Code(h.style.Command("run --env "+path)+"\n"+h.style.Command("explain "+path)))
}

// describeFind says what a find is, and how it differs from what was there before.
func (h huntPage) describeFind(find *hunt.Find) string {
	instability := notation.Digits(find.Instability, 3)
	if h.report.Census == nil {
		varied := map[bool]string{false: "behavior", true: "weighting"}[h.report.Weighting]
		if given := h.report.Given; given > 0 {
			return fmt.Sprintf("a %s with instability %s. The environment's own is unstable already, at %s.", varied, instability, notation.Digits(given, 3))
		}
		return fmt.Sprintf("a %s with instability %s. None was found under the environment's own.", varied, instability)
	}
	_, features := find.MDP.Features.Dims()
	text := fmt.Sprintf("%s, %s, instability %s.", notation.Plural(len(find.MDP.States), "state"), notation.Plural(features, "feature"), instability)
	text += map[hunt.Kind]string{
		hunt.TwoFeatures: " With either feature alone it is stable.",
		hunt.Spiral:      " Its fastest mode is a complex pair, so the mean spirals outward.",
		hunt.Binary:      " Every feature is 0 or 1.",
	}[find.Kind]
	if known := find.Known; known != nil {
		if slices.Contains(known.Differs, hunt.Features) || slices.Contains(known.Differs, hunt.Transitions) {
			text += " It has the shape of the built-in " + known.Env
		} else {
			text += " It is known: up to naming and scale it is the built-in " + known.Env
		}
		if len(known.Differs) > 0 {
			text += ", but for its " + notation.List(known.Differs)
		}
		text += "."
	}
	return text
}

// outcome is the search as a row for each find, for CSV.
func (h huntPage) outcome() reports.Table {
	r := h.report
	t := reports.Table{Header: []string{"rule", "tried", "found", "states", "instability", "diverged", "runs", "file", "kind", "shape of"}}
	search := []reports.Cell{reports.Text(r.Rule), reports.Int(r.Tried), reports.Text(fmt.Sprint(r.Find != nil))}
	for i, find := range r.Finds() {
		t.Rows = append(t.Rows, append(slices.Clone(search), reports.Int(len(find.MDP.States)), reports.Num(find.Instability),
			reports.Int(find.Training.DivergedRuns), reports.Int(find.Training.Runs),
			reports.Text(h.paths[i]), reports.Text(string(find.Kind)), reports.Text(cmp.Or(find.Known, &hunt.Match{}).Env)))
	}
	if t.Rows == nil {
		t.Rows = append(t.Rows, search)
	}
	return t
}

func describeTraining(find *hunt.Find) string {
	row := find.Training
	runs := notation.Plural(row.Runs, "run")
	switch {
	case find.Confirmed:
		return fmt.Sprintf("Training confirms it: %d of %s diverged, at a median step of %s.", row.DivergedRuns, runs, notation.Count(int(row.DivergedAt)))
	case row.DivergedRuns > 0:
		return fmt.Sprintf("Training does not confirm it: %d of %s diverged, but the cause is %s.", row.DivergedRuns, runs, row.Cause)
	}
	return fmt.Sprintf("Training does not confirm it: in %s none of %s diverged, and the verdict is %s.",
		notation.Plural(int(row.Settings["steps"].(float64)), "step"), runs, row.Verdict)
}
