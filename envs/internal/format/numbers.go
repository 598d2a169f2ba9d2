package format

import (
	"example.com/triadlab.git/envs/internal/data"
	"example.com/triadlab.git/internal/input"
)

// ReadNumbers returns the numbers of a list, or of the file that v names, row by row.
func ReadNumbers(v *input.Value) ([]float64, error) {
	if _, isText := v.Data.(string); isText && !namesArray(v) {
		return nil, v.Errorf("%s: give a list of numbers, or the path of a .npy, .csv, .tsv or .txt file of them", v)
	}
	a, err := readArray("path", v, -1)
	if err != nil {
		return nil, err
	}
	if len(a.Numbers) == 0 {
		return nil, v.Errorf("%s: holds no numbers", v)
	}
	return a.Numbers, nil
}

// readArray reads a block of numbers, written out or in the file that v names. A sheet is expected
// to have so many rows.
func readArray(key string, v *input.Value, rows int) (*data.Array, error) {
	if !namesArray(v) {
		return data.ArrayOf(v)
	}
	path, contents, err := named(key, v)
	if err != nil {
		return nil, err
	}
	if extension(path) == ".npy" {
		return data.ReadNPY(path, contents)
	}
	contents, err = input.Decode(path, contents)
	if err != nil {
		return nil, err
	}
	return data.ReadMatrix(path, contents, rows)
}
