package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
)

// The first release wrote testdata/v1, and every later one must open it: never regenerate it.
// The oracle is the file itself, read as plain JSON.
func TestVersion1StillOpens(t *testing.T) {
	var want map[string]any
	check(t, json.Unmarshal([]byte(contents(t, "testdata/v1", resultsFile)), &want))
	delete(want, "version")
	for _, path := range []string{"testdata/v1", "testdata/v1/shards"} {
		var got any
		check(t, json.Unmarshal([]byte(read(t, path)), &got))
		if !includes(got, want) {
			t.Errorf("%s has lost something in reading:\n%v", path, got)
		}
	}
}

func TestResultsSavedOnWindowsOpen(t *testing.T) {
	for _, form := range []encoding.Encoding{unicode.UTF8BOM, unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)} {
		text, err := form.NewEncoder().String(strings.ReplaceAll(contents(t, "testdata/v1", resultsFile), "\n", "\r\n"))
		check(t, err)
		path := filepath.Join(t.TempDir(), resultsFile)
		check(t, os.WriteFile(path, []byte(text), 0o666))
		if read(t, path) != read(t, "testdata/v1") {
			t.Errorf("%v reads differently", form)
		}
	}
}

// includes reports whether two JSON values are equal, but for keys that only got has.
func includes(got, want any) bool {
	switch want := want.(type) {
	case map[string]any:
		got, _ := got.(map[string]any)
		for key := range want {
			if value, ok := got[key]; !ok || !includes(value, want[key]) {
				return false
			}
		}
		return true
	case string: // format 1 stored a note as its sentence
		if note, ok := got.(map[string]any); ok {
			return note["kind"] == "quoted" && note["text"] == want
		}
	case []any:
		got, _ := got.([]any)
		for i := range min(len(got), len(want)) {
			if !includes(got[i], want[i]) {
				return false
			}
		}
		return len(got) == len(want)
	}
	return reflect.DeepEqual(got, want)
}

func TestEveryStoredKeyIsDocumented(t *testing.T) {
	manual := contents(t, "../../docs/results.md")
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice:
			visit(typ.Elem())
		case reflect.Struct:
			for field := range typ.Fields() {
				key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
				if key != "" && key != "-" && !regexp.MustCompile("[`{ ]"+key+"(`|[,}][^`\n]*`)").MatchString(manual) {
					t.Errorf("docs/results.md does not describe the key %q of %v", key, typ)
				}
				visit(field.Type)
			}
		}
	}
	visit(reflect.TypeFor[header]())
}
