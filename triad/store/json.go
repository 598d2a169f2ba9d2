package store

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/triadlab.git/triad/result"
)

// Encode writes results.json, with a line for each row, and never holds more than one row's text.
func (r Stored) Encode(w io.Writer) error {
	outline := *r.Set
	outline.Results = []result.Row{}
	text, err := json.Marshal(Stored{r.Run, &outline})
	if err != nil {
		return err
	}
	text = bytes.TrimSuffix(text, []byte("]}")) // the rows are the last field
	separator := "\n"
	for i := range r.Results {
		if _, err := w.Write(append(text, separator...)); err != nil {
			return err
		}
		text, err = json.Marshal(&r.Results[i])
		if err != nil {
			return err
		}
		separator = ",\n"
	}
	_, err = w.Write(append(text, "\n]}\n"...))
	return err
}

// decodeResults reads what Encode wrote, a row at a time. Unknown keys are ignored.
// It follows a byte-order mark, since Windows PowerShell redirects output as UTF-16.
func decodeResults(r io.Reader) (Stored, error) {
	decoder := json.NewDecoder(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	fields, rows := map[string]json.RawMessage{}, []result.Row(nil)
	if err := expect(decoder, '{'); err != nil {
		return Stored{}, errors.New("it is not a JSON object: name a results.json, or a folder that --out wrote")
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return Stored{}, err
		}
		var value json.RawMessage
		if key == "results" {
			rows, err = decodeRows(decoder)
		} else {
			err = decoder.Decode(&value)
			fields[fmt.Sprint(key)] = value
		}
		if err == nil && key == "version" {
			err = checkVersion(string(value))
		}
		if err != nil {
			return Stored{}, err
		}
	}
	if err := expect(decoder, '}'); err != nil {
		return Stored{}, err
	}
	if fields["version"] == nil || rows == nil {
		return Stored{}, errors.New(`it needs the keys "version" and "results"`)
	}
	text, err := json.Marshal(fields)
	if err != nil {
		return Stored{}, err
	}
	results := Stored{Set: new(result.Set)}
	err = json.Unmarshal(text, &results)
	results.Results = rows
	return results, err
}

func decodeRows(decoder *json.Decoder) ([]result.Row, error) {
	if err := expect(decoder, '['); err != nil {
		return nil, err
	}
	rows := []result.Row{}
	for decoder.More() {
		var row result.Row
		if err := decoder.Decode(&row); err != nil {
			return nil, fmt.Errorf("row %d: %w", len(rows)+1, err)
		}
		if row.ID == "" || row.Verdict == "" {
			return nil, fmt.Errorf("row %d has no id or no verdict", len(rows)+1)
		}
		rows = append(rows, row)
	}
	return rows, expect(decoder, ']')
}

func expect(decoder *json.Decoder, want json.Delim) error {
	token, err := decoder.Token()
	if err != nil || token != want {
		return fmt.Errorf("expected %v at byte %d", want, decoder.InputOffset())
	}
	return nil
}

func checkVersion(version string) error {
	if number, err := strconv.Atoi(version); err != nil || number < 1 || number > result.Version {
		return fmt.Errorf("its format has version %s and this program reads up to version %d: use a newer program",
			version, result.Version)
	}
	return nil
}
