package engine

import (
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/reports/internal/study"
	"example.com/triadlab.git/triad"
	"example.com/triadlab.git/triad/result"
)

// A link is the state of the page. Each key is a setting, as --set takes it, or one of those below.
type link map[string]string

const (
	textKey  = "text"  // an environment file, in place of env
	editKey  = "edit." // begins a change to one number of the environment
	ruleKey  = "rule"  // a rule's equations, in place of method
	ownKey   = "own"   // that rule's own settings, as in "beta = 1"
	pinKey   = "pin"   // another link, to compare with
	atKey    = "at"    // the step that is shown
	stateKey = "state" // the number of the state that is selected
	tourKey  = "tour"  // the stop of the tour, from 1
	hideKey  = "hide"  // controls and sections that the page leaves out
)

// viewKeys change what is shown, and not what is run.
var viewKeys = []string{pinKey, atKey, stateKey, tourKey, hideKey}

// In a link the switches choose among the eight cells, all of which are run.
var switches = []string{study.Approximation, study.Bootstrapping, study.OffPolicy}

func parseLink(text string) (link, error) {
	if len(text) > MaxLink {
		return nil, ErrLongLink
	}
	values, err := url.ParseQuery(text)
	if err != nil {
		return nil, faultIn("", "this link is damaged, perhaps cut short when it was copied (%v)", err)
	}
	l := link{}
	for key, list := range values {
		l[key] = list[len(list)-1]
	}
	return l, nil
}

func (l link) String() string {
	values := url.Values{}
	for key, value := range l {
		values.Set(key, value)
	}
	return values.Encode()
}

func (l link) has(key string) bool {
	_, has := l[key]
	return has
}

// run returns the keys that decide what is run.
func (l link) run() link {
	rest := maps.Clone(l)
	maps.DeleteFunc(rest, func(key, _ string) bool { return slices.Contains(viewKeys, key) })
	return rest
}

// number returns a whole number from 0 to most, and 0 for anything that is no number.
func (l link) number(key string, most int) int {
	n, _ := strconv.Atoi(l[key])
	return max(0, min(n, most))
}

// settings lists the keys that go to the experiment as they are.
func (l link) settings() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(l.run())), func(key string) bool {
		return slices.Contains([]string{study.Env, textKey, ruleKey, ownKey}, key) || slices.Contains(switches, key) || strings.HasPrefix(key, editKey)
	})
}

// chosen returns the number of the cell that the switches choose. They are on unless turned off.
func (l link) chosen() (int, error) {
	var row result.Row
	for i, on := range []*bool{&row.Approximation, &row.Bootstrapping, &row.OffPolicy} {
		var err error
		*on, err = strconv.ParseBool(l[switches[i]])
		if !l.has(switches[i]) {
			*on = true
		} else if err != nil {
			return 0, faultIn(switches[i], "%s = %q: must be true or false", switches[i], l[switches[i]])
		}
	}
	return study.CellIndex(&row), nil
}

// LinkTo returns the link that opens an experiment on one environment, which it reads if that is a
// file. A list gives its first value; the names of such settings are returned.
func LinkTo(e triad.Experiment) (text string, lists []string, err error) {
	l := link{}
	given := e.Settings
	e.Settings = map[string]any{study.Env: firstEnv}
	maps.Copy(e.Settings, given)
	for _, key := range slices.Sorted(maps.Keys(e.Settings)) {
		value := e.Settings[key]
		if list, ok := value.([]any); ok && len(list) > 0 {
			if len(list) > 1 && slices.Contains(switches, key) {
				continue
			}
			if len(list) > 1 {
				lists = append(lists, key)
			}
			value = list[0]
		} else if span, ok := value.(map[string]any); ok && span["from"] != nil {
			value, lists = span["from"], append(lists, key)
		}
		e.Settings[key], l[key] = value, settingText(value)
	}
	m, err := e.Environment()
	if err != nil {
		return "", nil, err
	}
	own := builtin(l[study.Env])
	mayNameFile := func(key string) bool {
		name, isParam := strings.CutPrefix(key, paramsKey)
		return isParam && !slices.Contains(own.ParamNames(), name)
	}
	if own.Name == "" || slices.ContainsFunc(l.settings(), mayNameFile) {
		maps.DeleteFunc(l, func(key, _ string) bool { return key == study.Env || strings.HasPrefix(key, paramsKey) })
		l[textKey] = string(m.TOML())
	}
	for _, method := range e.Methods {
		if method.Name == l[study.Method] {
			l.takeRule(method)
		}
	}
	if len(l.String()) > MaxLink {
		return "", nil, input.Errorf("%s is too large for the live page, whose state is limited to %d kB: run it with --env", m.Name, MaxLink/1000)
	}
	return l.String(), lists, nil
}

func (l link) takeRule(method triad.Method) {
	delete(l, study.Method)
	l[ruleKey], l[ownKey] = method.Update, ownText(method.Settings)
	for _, key := range l.settings() {
		if own, ok := strings.CutPrefix(key, method.Name+"."); ok {
			l[typedRule+"."+own] = l[key]
			delete(l, key)
		}
	}
}

// settingText writes a value as --set reads it.
func settingText(value any) string {
	if word, ok := value.(string); ok {
		return word
	}
	return input.Of(value).TOML()
}

func ownText(settings map[string]float64) string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		parts = append(parts, fmt.Sprint(name, " = ", settings[name]))
	}
	return strings.Join(parts, ", ")
}

func parseOwn(text string) (map[string]float64, error) {
	settings := map[string]float64{}
	for part := range strings.SplitSeq(text, ",") {
		if strings.TrimSpace(part) == "" {
			continue
		}
		name, value, _ := strings.Cut(part, "=")
		x, err := input.Of(strings.TrimSpace(value)).Number()
		if err != nil {
			return nil, faultIn(ownKey, "%q: give each setting a number, as in beta = 1, kappa = 0.5", strings.TrimSpace(part))
		}
		settings[strings.TrimSpace(name)] = x
	}
	return settings, nil
}
