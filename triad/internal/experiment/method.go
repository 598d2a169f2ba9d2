package experiment

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/learn"
)

// A Method is an update rule written as its equations, as a [[method]] block gives it.
type Method struct {
	Name     string
	Title    string             // for tables and legends; optional
	Settings map[string]float64 // its own, with their defaults
	Update   string

	place input.Place
	lines []int // the line of the file on which each line of Update stands
}

// MaxMethods is the most methods that one file or experiment may define.
const MaxMethods = 100

var methodName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_-]{0,63}$`)

// Compile checks the equations, and makes a method of them.
func (m Method) Compile() (*learn.Method, error) {
	switch _, taken := input.Match(m.Name, append(learn.Names(), "params", learn.MonteCarlo.Name)); {
	case !methodName.MatchString(m.Name):
		return nil, m.place.Errorf(`name = %q: a method needs a name of up to 64 letters, digits and dashes, as in name = "my-td"`, m.Name)
	case taken:
		return nil, m.place.Errorf("name = %q: that name is taken: try %q", m.Name, "my-"+m.Name)
	}
	compiled, err := learn.Define(m.Name, m.Title, m.Settings, m.Update)
	slip, ok := errors.AsType[*learn.EquationError](err)
	switch {
	case !ok:
		return &compiled, err
	case slip.Line == 0:
		return nil, m.place.Errorf("method %s: %s", m.Name, slip.Message)
	case m.lines == nil:
		return nil, m.place.Errorf("method %s, line %d of its update: %s", m.Name, slip.Line, slip.Message)
	}
	at := input.Place{File: m.place.File, Line: m.lines[min(slip.Line, len(m.lines))-1]}
	return nil, at.Errorf("method %s: %s", m.Name, slip.Message)
}

// TOML writes the method as a block of an experiment file.
func (m Method) TOML() string {
	var b strings.Builder
	fmt.Fprintf(&b, "[[method]]\nname = %s\n", input.Of(m.Name).TOML())
	if m.Title != "" {
		fmt.Fprintf(&b, "title = %s\n", input.Of(m.Title).TOML())
	}
	var own []string
	for _, name := range slices.Sorted(maps.Keys(m.Settings)) {
		own = append(own, bareKey(name)+" = "+input.Of(m.Settings[name]).TOML())
	}
	if own != nil {
		fmt.Fprintf(&b, "settings = { %s }\n", strings.Join(own, ", "))
	}
	b.WriteString("update = \"\"\"\n")
	for line := range strings.Lines(strings.TrimSpace(m.Update)) {
		quoted := input.Of(strings.TrimRight(line, "\r\n")).TOML()
		b.WriteString(quoted[1:len(quoted)-1] + "\n")
	}
	return b.String() + "\"\"\"\n"
}

// bareKey writes a key of TOML, which needs quotes if it has a Greek letter, say.
func bareKey(name string) string {
	if strings.ContainsFunc(name, func(r rune) bool { return r > '~' }) {
		return input.Of(name).TOML()
	}
	return name
}

// MethodLike returns a registered method as one to paste and change. It reports false for a method
// that is written in Go.
func MethodLike(m *learn.Method) (Method, bool) {
	like := Method{Name: "my-" + m.Name, Settings: map[string]float64{}, Update: m.Update}
	for _, own := range m.Own {
		if value, ok := own.Default.(float64); ok && strings.Contains(m.Update, own.Name) {
			like.Settings[own.Name] = value
		}
	}
	return like, m.Update != ""
}

// readMethod reads one [[method]] block of a file with the given lines.
func readMethod(block *input.Value, lines []string) (Method, error) {
	m := Method{place: block.Place}
	table, ok := block.Data.(*input.Table)
	if !ok {
		return m, block.Errorf("method = %s stands before any experiment: put it under an [[experiment]], or define a rule under [[method]]", block)
	}
	var faults input.Faults
	keys := []string{"name", "title", "settings", "update"}
	for i, written := range table.Keys {
		value := table.Values[i]
		key, _ := input.Match(written, keys)
		var err error
		switch key {
		case "name":
			m.Name, err = value.Text()
		case "title":
			m.Title, err = value.Text()
		case "settings":
			m.Settings, err = readDefaults(value)
		case "update":
			m.Update, err = value.Text()
			m.lines = linesOf(m.Update, value.Line, lines)
		default:
			faults.Add(value.Unknown("key of a method", written, keys))
		}
		faults.Add(input.Named(key, err))
	}
	switch {
	case faults.Any():
	case m.lines == nil:
		faults.Add(block.Errorf(`method %s has no equations: add them, as in update = "w += alpha*rho*delta*x"`, m.Name))
	default:
		_, err := m.Compile()
		faults.Add(err)
	}
	return m, faults.Err()
}

func readDefaults(value *input.Value) (map[string]float64, error) {
	table, ok := value.Data.(*input.Table)
	if !ok {
		return nil, value.Errorf("%s: give each setting its default, as in settings = { beta = 1 }", value)
	}
	defaults := map[string]float64{}
	for i, name := range table.Keys {
		number, err := table.Values[i].Number()
		if err != nil {
			return nil, table.Values[i].Errorf("{ %s = %s }: a default is one number; sweep it in an experiment, as METHOD.%[1]s = [...]", name, table.Values[i])
		}
		defaults[name] = number
	}
	return defaults, nil
}

// linesOf finds each line of a string that begins on some line of a file. TOML drops a line break
// that comes right after the opening quotes.
func linesOf(text string, first int, lines []string) []int {
	_, rest, _ := strings.Cut(lines[first-1], "=")
	rest = strings.TrimLeft(strings.TrimSuffix(rest, "\r"), " \t")
	switch {
	case !strings.HasPrefix(rest, `"""`) && !strings.HasPrefix(rest, "'''"):
		return []int{first}
	case len(rest) == 3:
		first++
	}
	numbers := make([]int, strings.Count(text, "\n")+1)
	for i := range numbers {
		numbers[i] = first + i
	}
	return numbers
}

// Specs returns the settings that an experiment with some methods of its own may give.
func Specs(own []Method) (setting.Specs, error) {
	if len(own) > MaxMethods {
		return setting.All(), own[MaxMethods].place.Errorf("there are more than the limit of %d methods: give a rule settings, and sweep those", MaxMethods)
	}
	var faults input.Faults
	var methods []*learn.Method
	for i, m := range own {
		earlier := slices.IndexFunc(own[:i], func(other Method) bool { return input.Key(other.Name) == input.Key(m.Name) })
		switch {
		case earlier < 0:
			compiled, err := m.Compile()
			faults.Add(err)
			if err == nil {
				methods = append(methods, compiled)
			}
		case own[earlier].TOML() != m.TOML(): // the experiments of stored results each repeat theirs
			faults.Add(m.place.Errorf("two methods are named %q: rename one", m.Name))
		}
	}
	return setting.All(methods...), faults.Err()
}

// definition returns the block that defines a method, or "" if the method is a registered one.
func (e *Experiment) definition(name string) string {
	for _, m := range e.Methods {
		if m.Name == name {
			return m.TOML()
		}
	}
	return ""
}
