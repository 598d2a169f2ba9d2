package input

import (
	"bytes"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Limits on a document's shape, which bound the memory and stack that reading it takes.
const (
	MaxValues = 8_000_000
	maxDepth  = 32
)

// ParseTOML reads a document, which Decode has made UTF-8, into a Value that holds a *Table.
// Dates are kept as text. The errors name file and a line.
func ParseTOML(file string, text []byte) (*Value, error) {
	if bytes.Count(text, []byte(",")) > MaxValues {
		return nil, Place{File: file}.Errorf("lists more than %d values, which is the limit", MaxValues)
	}
	p := &parser{
		Lines:   Lines{File: file, Text: text},
		words:   map[string]any{},
		indexes: map[*Table]map[string]int{},
		headed:  map[*Value]bool{},
	}
	root := &Value{Place{File: file}, &Table{}}
	section := root.Data.(*Table)
	p.Reset(text)
	for p.NextExpression() && !p.faults.Full() {
		if node := p.Expression(); node.Kind == unstable.KeyValue {
			p.assign(section, node, 0)
		} else {
			section = p.header(root.Data.(*Table), node)
		}
	}
	if bad, ok := errors.AsType[*unstable.ParserError](p.Error()); ok {
		p.faults.Add(p.syntaxError(bad))
	}
	if p.faults.Any() {
		return nil, p.faults.Err()
	}
	return root, nil
}

// ParseValue reads one value, written at a place, such as a list on the command line.
func ParseValue(text string, at Place) (*Value, error) {
	document, err := ParseTOML("", []byte("value = "+text))
	if err != nil || len(document.Data.(*Table).Values) != 1 {
		return Of(text).At(at), at.Errorf("%s: expected a value as TOML writes it", Of(text))
	}
	return document.Data.(*Table).Values[0].At(at), nil
}

// Lines finds the places of offsets in a text, quickly if they come in order.
type Lines struct {
	File           string
	Text           []byte
	offset, breaks int
}

// At returns the place of a byte.
func (l *Lines) At(offset int) Place {
	offset = min(offset, len(l.Text))
	if offset < l.offset {
		l.offset, l.breaks = 0, 0
	}
	l.breaks += bytes.Count(l.Text[l.offset:offset], []byte("\n"))
	l.offset = offset
	return Place{l.File, l.breaks + 1}
}

// A parser assembles the expressions of go-toml's syntax tree, which alone knows lines, into tables.
type parser struct {
	unstable.Parser
	Lines
	faults  Faults
	words   map[string]any            // one copy of each string
	indexes map[*Table]map[string]int // of long tables
	headed  map[*Value]bool           // defined by a [header] or a [[header]]
}

func (p *parser) word(text []byte) any {
	word, ok := p.words[string(text)]
	if !ok {
		word = string(text)
		p.words[word.(string)] = word
	}
	return word
}

// place returns where node begins. A list has no position of its own, and takes the last one seen.
func (p *parser) place(node *unstable.Node) Place {
	for node.Raw.Length == 0 && node.Child() != nil {
		node = node.Child()
	}
	return p.At(max(int(node.Raw.Offset), p.offset))
}

func (p *parser) lookup(t *Table, key string) *Value {
	const short = 16
	if len(t.Keys) <= short {
		if i := slices.Index(t.Keys, key); i >= 0 {
			return t.Values[i]
		}
		return nil
	}
	if p.indexes[t] == nil {
		p.indexes[t] = map[string]int{}
	}
	index := p.indexes[t]
	for i := len(index); i < len(t.Keys); i++ {
		index[t.Keys[i]] = i
	}
	if i, ok := index[key]; ok {
		return t.Values[i]
	}
	return nil
}

func (t *Table) add(key string, v *Value) *Value {
	t.Keys, t.Values = append(t.Keys, key), append(t.Values, v)
	return v
}

// descend follows all but the last part of node's dotted key from t, making tables on the way.
// After a fault it returns a table that belongs to nothing.
func (p *parser) descend(t *Table, node *unstable.Node, depth int) (*Table, string, Place) {
	for parts := node.Key(); ; depth++ {
		parts.Next()
		key, at := p.word(parts.Node().Data).(string), p.place(parts.Node())
		if parts.IsLast() {
			return t, key, at
		}
		if depth > maxDepth {
			p.faults.Add(at.Errorf("keys are nested more than %d deep", maxDepth))
			return &Table{}, key, at
		}
		v := p.lookup(t, key)
		if v == nil {
			v = t.add(key, &Value{at, &Table{}})
		}
		if list, ok := v.Data.([]*Value); ok && p.headed[v] {
			v = list[len(list)-1]
		}
		var ok bool
		if t, ok = v.Data.(*Table); !ok {
			p.repeated(key, at, v)
			return &Table{}, key, at
		}
	}
}

func (p *parser) repeated(key string, at Place, first *Value) {
	p.faults.Add(at.Errorf("%s is already set on line %d: keep one of the two", Of(key), first.Line))
}

func (p *parser) assign(t *Table, node *unstable.Node, depth int) {
	t, key, at := p.descend(t, node, depth)
	if first := p.lookup(t, key); first != nil {
		p.repeated(key, at, first)
		return
	}
	t.add(key, p.value(node.Value(), at, depth))
}

// header returns the table that a [header] or a [[header]] opens.
func (p *parser) header(root *Table, node *unstable.Node) *Table {
	t, key, at := p.descend(root, node, 0)
	opened := &Table{}
	v := p.lookup(t, key)
	switch {
	case v == nil && node.Kind == unstable.ArrayTable:
		p.headed[t.add(key, &Value{at, []*Value{{at, opened}}})] = true
		return opened
	case v == nil:
		p.headed[t.add(key, &Value{at, opened})] = true
		return opened
	}
	if list, ok := v.Data.([]*Value); ok && p.headed[v] && node.Kind == unstable.ArrayTable {
		v.Data = append(list, &Value{at, opened})
	} else if implied, ok := v.Data.(*Table); ok && !p.headed[v] && node.Kind == unstable.Table {
		p.headed[v], opened = true, implied
	} else {
		p.repeated(key, at, v)
	}
	return opened
}

func (p *parser) value(node *unstable.Node, at Place, depth int) *Value {
	v := &Value{Place: at}
	if depth > maxDepth {
		p.faults.Add(at.Errorf("values are nested more than %d deep", maxDepth))
		return v
	}
	children := 0
	for child := node.Child(); child != nil; child = child.Next() {
		children++
	}
	var err error
	switch node.Kind {
	case unstable.Array:
		list := make([]*Value, 0, children)
		for child := node.Child(); child != nil; child = child.Next() {
			list = append(list, p.value(child, p.place(child), depth+1))
		}
		v.Data = list
	case unstable.InlineTable:
		t := &Table{make([]string, 0, children), make([]*Value, 0, children)}
		for child := node.Child(); child != nil; child = child.Next() {
			p.assign(t, child, depth+1)
		}
		v.Data = t
	case unstable.Bool:
		v.Data = node.Data[0] == 't'
	case unstable.Integer:
		if v.Data, err = strconv.ParseInt(string(node.Data), 0, 64); err != nil {
			v.Data, err = parseFloat(string(node.Data))
		}
	case unstable.Float:
		v.Data, err = parseFloat(string(node.Data))
	default:
		v.Data = p.word(node.Data)
	}
	if err != nil {
		p.faults.Add(at.Errorf("%.40s: too large: expected a finite number", node.Data))
	}
	return v
}

func parseFloat(text string) (float64, error) {
	if strings.HasSuffix(text, "nan") {
		text = "nan" // TOML allows it a sign
	}
	return strconv.ParseFloat(strings.ReplaceAll(text, "_", ""), 64)
}
