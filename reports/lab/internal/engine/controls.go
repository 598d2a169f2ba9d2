package engine

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/learn"
	"example.com/triadlab.git/triad/result"
)

// A control sets one key of the link. It is a slider if it has Stops, a menu if it has Options,
// a check box if it is a Flag, and else a line of text.
type control struct {
	Key, Symbol, Label, Doc string
	Value                   string
	Unused                  bool   // by the chosen cell, though another uses it
	Clears                  string // the keys that a change makes pointless; * stands for any ending

	Stops   stops
	Options []option
	Flag    bool

	role  string
	first bool // it is shown without opening "More settings"
}

type option struct{ Value, Label string }

func menu(options []option, value string) markup {
	return each(options, func(o option) markup {
		return h(`<option value="%s"%s>%s</option>`, o.Value, when(o.Value == value, " selected"), o.Label)
	})
}

func (c control) view() markup {
	name := h(`name="%s" data-clear="%s"`, c.Key, c.Clears)
	field := h(`<input type="text" %s value="%s" placeholder="unset" autocomplete="off" spellcheck="false">`, name, c.Value)
	if c.Options != nil {
		field = h(`<select %s>%s</select>`, name, menu(c.Options, c.Value))
	} else if c.Flag {
		field = h(`<input type="checkbox" %s%s>`, name, when(c.Value == "true", " checked"))
	}
	var track markup
	if c.Stops != nil {
		x, _ := input.Of(c.Value).Number()
		track = h(`<div class="track"><input %s %s aria-label="%s" aria-valuetext="%s" aria-describedby="%s"><div class="edge" id="%[5]s" data-part></div>%s</div>`,
			c.Stops.slider(x), name, c.Label, c.Value, c.edgeID(), when(c.Unused, `<small>not used by this cell</small>`))
	}
	return h(`<div class="control%s" id="control-%s" title="%[2]s: %s"><label><span>%s%s</span>%s</label>%s</div>`,
		when(c.Unused, " unused"), c.Key, c.Doc, optional(`<b>%s</b> `, c.Symbol), c.Label, field, track)
}

// edgeID names the part of the page that marks a slider's track.
func (c control) edgeID() string { return "edge-" + c.Key }

// networkTricks come out from under "More settings" when there is a network.
var networkTricks = []string{"hidden", "replay", "target_period", "double"}

// controls derives a control from each setting that one of the eight cells uses, or could be given.
func (s *setup) controls() (list []control) {
	declared := triad.Settings()
	for _, own := range s.experiment.Methods {
		for _, name := range slices.Sorted(maps.Keys(own.Settings)) {
			declared = append(declared, triad.Setting{Name: own.Name + "." + name, Default: own.Settings[name], Role: "learner", Numeric: true, Max: math.Inf(1)})
		}
	}
	for _, d := range declared {
		if d.Name == study.Env || strings.HasPrefix(d.Name, paramsKey) || slices.Contains(switches, d.Name) {
			continue
		}
		value, used := s.row().Settings[d.Name]
		for i := len(s.rows) - 1; i >= 0 && value == nil; i-- {
			value = s.rows[i].Settings[d.Name]
		}
		method, _, isOwn := strings.Cut(d.Name, ".")
		if value == nil && (d.Default != nil || isOwn && method != study.Value(s.fullest(), study.Method)) {
			continue
		}
		c := s.newControl(d, value)
		c.Unused = !used && value != nil
		c.first = d.Name == study.Method || d.Name == "approximator" || d.Numeric && (d.Symbol != "" || d.Name == "off_policy_mix" || isOwn)
		c.first = c.first && (!c.Unused || d.Name != "epsilon") || s.fullest().Settings["hidden"] != nil && slices.Contains(networkTricks, d.Name)
		list = append(list, c)
	}
	return append(list, s.parameters()...)
}

func (s *setup) newControl(d triad.Setting, value any) control {
	c := control{Key: d.Name, Symbol: d.Symbol, Label: strings.NewReplacer("off_", "off-", "_", " ").Replace(d.Name), Doc: d.Doc, role: d.Role}
	if d.Symbol != "" {
		c.Label, _, _ = strings.Cut(strings.TrimPrefix(d.Doc, "the "), ";")
		c.Label, _, _ = strings.Cut(c.Label, ",")
	}
	c.Value = s.link[d.Name]
	if value != nil {
		c.Value = settingText(value)
	}
	_, c.Flag = value.(bool)
	for _, word := range d.Words {
		c.Options = append(c.Options, option{word, word})
	}
	switch {
	case d.Name == study.Method:
		c.Options, c.Clears = s.methodOptions(), ruleKeys
	case d.Name == "task":
		c.Clears = study.Method
	case d.Name == "seeds":
		c.Stops = stopsFor(d.Min, maxSeeds, true, false)
	case d.Numeric && (value != nil || strings.Contains(d.Name, ".")):
		c.Stops = stopsFor(d.Min, d.Max, d.Whole, d.Name == "alpha")
	}
	return c
}

func (s *setup) methodOptions() (options []option) {
	task := learn.Prediction
	if study.IsControl(s.row()) {
		task = learn.Control
	}
	for _, name := range learn.Names() {
		if learn.Lookup(name).Serves(task) {
			options = append(options, option{name, name})
		}
	}
	if s.has(ruleKey) {
		options = append(options, option{typedRule, typedRule + " (typed below)"})
	}
	return options
}

// parameters returns the controls of a built-in environment. They start it afresh, without edits.
func (s *setup) parameters() (list []control) {
	if s.has(textKey) {
		return nil
	}
	for _, p := range builtin(cmp.Or(s.link[study.Env], firstEnv)).Params {
		d := triad.Setting{Name: paramsKey + p.Name, Doc: p.Doc, Role: "problem", Words: p.Choices, Min: p.Min, Max: p.Max}
		_, d.Whole = p.Default.(int)
		_, fractional := p.Default.(float64)
		d.Numeric = (d.Whole || fractional) && p.Min < p.Max
		if d.Whole {
			d.Max = min(d.Max, max(float64(p.Default.(int))*2, 20))
		}
		c := s.newControl(d, p.Default)
		c.Label, c.Value, c.Clears = strings.ReplaceAll(p.Name, "_", " "), cmp.Or(s.link[c.Key], c.Value), editKey+"* "+stateKey
		c.first = fractional && p.Max == 1 && p.Name != "epsilon"
		list = append(list, c)
	}
	return list
}

func (s *setup) sliders() []control {
	return slices.DeleteFunc(s.controls(), func(c control) bool { return c.Stops == nil })
}

func (s *setup) controlsView() markup {
	all := s.controls()
	// Those that every cell has keep their place, whatever comes and goes below them.
	rank := func(c control) int {
		return -slices.Index([]string{"lambda", "off_policy_mix", "alpha", "gamma"}, c.Key)
	}
	slices.SortStableFunc(all, func(a, b control) int { return rank(a) - rank(b) })
	some := func(wanted func(control) bool) markup {
		return each(slices.DeleteFunc(slices.Clone(all), func(c control) bool { return !wanted(c) }), control.view)
	}
	more := each([]string{"learner", "data", "problem", "run"}, func(role string) markup {
		return h(`<fieldset><legend>%s</legend>%s</fieldset>`, role, some(func(c control) bool { return !c.first && c.role == role }))
	})
	hatched := "where theory predicts divergence"
	if study.IsControl(s.row()) {
		hatched = "unstable under one greedy policy"
	}
	return h(`<div class="menus">%s</div><div>%s</div><p class="key"><span class="zone unstable"></span>%s</p>`+
		`<details id="more"><summary>More settings</summary>%s</details>`,
		some(func(c control) bool { return c.first && c.Stops == nil }), some(func(c control) bool { return c.first && c.Stops != nil }), hatched, more)
}

func (s *setup) problemView() markup {
	value, options := cmp.Or(s.link[study.Env], firstEnv), []option{}
	for _, b := range envs.Catalog() {
		options = append(options, option{b.Name, b.Name})
	}
	if s.file != "" {
		value, options = "", append(options, option{"", s.mdp.Name + " (your own)"})
	}
	return h(`<label class="problem"><span>Problem</span><select name="env" data-clear="*" data-keep="%s pin hide">%s</select></label><p class="summary" title="%s">%[3]s</p>`,
		strings.Join(switches, " "), menu(options, value), s.mdp.Summary)
}

// switchesView gives each switch what it stands for, off and on.
func (s *setup) switchesView() markup {
	type toggle struct {
		Key, Title, Now, Meaning string
		On                       bool
	}
	row := s.row()
	toggles := []toggle{
		{study.Approximation, "Function approximation", study.Approximator(row), "each value has its own entry", row.Approximation},
		{study.Bootstrapping, "Bootstrapping", study.RuleName(row), "learns from whole returns", row.Bootstrapping},
		{study.OffPolicy, "Off-policy data", "on-policy", "the learned policy acts", row.OffPolicy},
	}
	if row.Approximation {
		toggles[0].Meaning = "values share weights"
	}
	if row.Bootstrapping {
		toggles[1].Meaning = "learns from its own estimates"
	}
	if row.OffPolicy {
		toggles[2].Now, toggles[2].Meaning = "off-policy", "data from the behavior"
	}
	return each(toggles, func(t toggle) markup {
		return h(`<label class="switch" id="control-%s"><input type="checkbox" role="switch" name="%[1]s"%s><span class="toggle" aria-hidden="true"></span>`+
			`<span><b>%s</b><small>%s: %s</small></span></label>`, t.Key, when(t.On, " checked"), t.Title, t.Now, t.Meaning)
	})
}

// choosing returns the part of a link that chooses a cell.
func choosing(row *result.Row) string {
	l := link{}
	for _, name := range switches {
		l[name] = strconv.FormatBool(row.Settings[name] == true)
	}
	return l.String()
}
