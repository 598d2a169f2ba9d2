package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/triadlab.git/envs/internal/build"
	"example.com/triadlab.git/internal/input"
)

const dumpHint = "expected {state: {action: [[probability, next, reward, done], ...]}}, " +
	"as written by json.dump(env.unwrapped.P, f, default=lambda x: x.item())"

// A table walks the JSON of a Gymnasium transition table, keeping track of lines.
type table struct {
	*json.Decoder
	lines  input.Lines
	states []tableState
}

type tableState struct {
	name    build.Name
	actions []tableAction
}

type tableAction struct {
	name     build.Name
	outcomes [][]any
}

func (t *table) read() error {
	err := t.each(func(state build.Name) error {
		t.states = append(t.states, tableState{name: state})
		actions := &t.states[len(t.states)-1].actions
		return t.each(func(action build.Name) error {
			*actions = append(*actions, tableAction{name: action})
			return t.Decode(&(*actions)[len(*actions)-1].outcomes)
		})
	})
	if err == nil {
		if _, end := t.Token(); errors.Is(end, io.EOF) {
			return nil
		}
		err = errors.New("there is more after the table")
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return t.lines.At(len(t.lines.Text)).Errorf("the file ends before the table does: %s", dumpHint)
	}
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		err = fmt.Errorf("found a JSON %s", bad.Value)
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok && (strings.Contains(bad.Error(), "'N'") || strings.Contains(bad.Error(), "'I'")) {
		return t.place().Errorf("found NaN, Infinity or None: every number in the table must be finite")
	}
	return t.place().Errorf("not a Gymnasium table: %v: %s", err, dumpHint)
}

func (t *table) place() input.Place { return t.lines.At(int(t.InputOffset())) }

// each visits the members of an object by key, or those of an array by position.
// visit must consume the member's value.
func (t *table) each(visit func(name build.Name) error) error {
	opening, err := t.Token()
	if err != nil {
		return err
	}
	if opening != json.Delim('{') && opening != json.Delim('[') {
		return fmt.Errorf("found %s", input.Of(opening))
	}
	for position := 0; t.More(); position++ {
		var name json.Token = position
		if opening == json.Delim('{') {
			if name, err = t.Token(); err != nil {
				return err
			}
		}
		if err := visit(build.Name{Text: fmt.Sprint(name), At: t.place()}); err != nil {
			return err
		}
	}
	_, err = t.Token()
	return err
}
