package experiment

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/triadlab.git/internal/input"
	"example.com/triadlab.git/triad/internal/setting"
	"example.com/triadlab.git/triad/result"
)

// A request is an [[experiment.figure]] or [[experiment.table]] block. Its View holds the names of
// settings as they were typed, until they are checked against the cells.
type request struct {
	result.View
	place  input.Place
	values map[string]*input.Value // by key
}

// maxRequests is the most figures and tables of one experiment.
const maxRequests = 100

var (
	tableKeys  = []string{"name", "title", "measure", "rows", "columns", "only", "average", "best_by"}
	figureKeys = []string{
		"name", "title", "measure", "action", "x", "lines", "panels", "only", "average", "best_by",
		"scale", "y_scale", "x_scale", "y_range", "x_range", "y_label", "x_label", "width", "height", "columns",
	}
)

// takeRequests reads the figures and tables among an experiment's keys, and returns the other keys.
func (e *Experiment) takeRequests(table *input.Table, faults *input.Faults) *input.Table {
	rest := &input.Table{}
	for i, written := range table.Keys {
		key, asked := input.Match(written, []string{"figure", "figures", "table", "tables"})
		if !asked {
			rest.Keys, rest.Values = append(rest.Keys, written), append(rest.Values, table.Values[i])
			continue
		}
		for _, block := range table.Values[i].List() {
			r, err := readRequest(strings.TrimSuffix(key, "s"), block)
			sameName := func(o request) bool { return o.Table == r.Table && strings.EqualFold(o.Name, r.Name) }
			switch {
			case err != nil:
				faults.Add(err)
			case len(e.requests) == maxRequests:
				faults.Add(block.Errorf("an experiment may ask for at most %d figures and tables", maxRequests))
				return rest
			case r.values["name"] != nil && slices.ContainsFunc(e.requests, sameName):
				faults.Add(r.values["name"].Errorf("name = %q: the experiment has another of that name: rename one", r.Name))
			default:
				e.requests = append(slices.Clip(e.requests), r) // copies of e keep theirs
			}
		}
	}
	return rest
}

func readRequest(kind string, block *input.Value) (request, error) {
	r := request{View: result.View{Table: kind == "table", Name: kind}, place: block.Place, values: map[string]*input.Value{}}
	table, ok := block.Data.(*input.Table)
	if !ok {
		return r, block.Errorf("%s = %s: begin each %[1]s with the line [[experiment.%[1]s]], after the experiment's settings", kind, block)
	}
	keys := figureKeys
	if r.Table {
		keys = tableKeys
	}
	var faults input.Faults
	r.Source = fmt.Sprintf("[[experiment.%s]]\n", kind)
	for i, written := range table.Keys {
		value := table.Values[i]
		key, known := input.Match(written, keys)
		if key == "y_scale" {
			key = "scale"
		}
		switch {
		case !known && isSetting(written):
			faults.Add(value.Errorf("%s is a setting, but it stands in a %s: move it above the line [[experiment.%[2]s]], or pick values with only = { %[1]s = … }", written, kind))
		case !known:
			faults.Add(value.Unknown(kind+" key", written, keys))
		case r.values[key] != nil:
			faults.Add(value.Errorf("%s is set twice: keep one", key))
		default:
			r.values[key], r.Source = value, r.Source+key+" = "+value.TOML()+"\n"
			faults.Add(input.Named(key, r.read(key, value)))
		}
	}
	return r, faults.Err()
}

func isSetting(key string) bool {
	_, err := setting.All().Name(key, input.Place{})
	return err == nil
}

// read takes in one key. Those that name measures and settings wait for check.
func (r *request) read(key string, v *input.Value) (err error) {
	axis := &r.YAxis
	if strings.HasPrefix(key, "x_") {
		axis = &r.XAxis
	}
	switch key {
	case "name":
		r.Name, err = v.Text()
	case "title":
		r.Title, err = v.Text()
	case "x_label", "y_label":
		axis.Label, err = v.Text()
	case "scale", "x_scale":
		axis.Scale, err = oneOf(v, result.Log, result.Linear)
	case "x_range", "y_range":
		axis.Range, err = ends(v)
	case "average":
		r.Average, err = oneOf(v, result.Mean, result.Median)
	case "width":
		r.Width, err = length(v)
	case "height":
		r.Height, err = length(v)
	case "columns":
		if r.Table {
			break
		}
		r.Columns, err = v.Int()
		if err != nil || r.Columns < 1 || r.Columns > 8 {
			return v.Errorf("%s: give the number of panels side by side, from 1 to 8", v)
		}
	}
	return err
}

func oneOf(v *input.Value, a, b string) (string, error) {
	text, _ := v.Text()
	if word, ok := input.Match(text, []string{a, b}); ok {
		return word, nil
	}
	return "", v.Errorf("%s: write %q or %q", v, a, b)
}

func ends(v *input.Value) ([]float64, error) {
	if items := v.List(); len(items) == 2 {
		low, errLow := items[0].Number()
		high, errHigh := items[1].Number()
		size := max(-low, high)
		if errLow == nil && errHigh == nil && high-low > max(1e-9*size, 1e-300) && size <= 1e300 {
			return []float64{low, high}, nil
		}
	}
	return nil, v.Errorf("%s: give the lower end and then the upper, as in [0, 10]", v)
}

const inch = 72.0 // points

var (
	lengthPattern = regexp.MustCompile(`^(\d+\.?\d*|\.\d+) *(in|cm|mm|pt)$`)
	// pt is TeX's point, as \the\columnwidth prints it.
	lengthUnits = map[string]float64{"in": inch, "cm": inch / 2.54, "mm": inch / 25.4, "pt": inch / 72.27}
	// These are a column and the whole line of a paper with two columns.
	namedLengths = map[string]string{"column": "3.25in", "page": "6.75in"}
)

// length reads a size such as "8.5cm", in points.
func length(v *input.Value) (float64, error) {
	text, _ := v.Text()
	text = strings.ToLower(strings.TrimSpace(text))
	if named, ok := namedLengths[text]; ok {
		text = named
	}
	parts := lengthPattern.FindStringSubmatch(text)
	if parts == nil {
		return 0, v.Errorf(`%s: write "column", "page", or a number with in, cm, mm or pt, as in "8.5cm"`, v)
	}
	number, _ := strconv.ParseFloat(parts[1], 64) // too many digits give +Inf
	points := number * lengthUnits[parts[2]]
	if points < 1.5*inch || points > 20*inch {
		return 0, v.Errorf("%s: a figure's side is from 1.5in to 20in (3.9cm to 50cm)", v)
	}
	return points, nil
}
