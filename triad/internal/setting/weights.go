package setting

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"path/filepath"

	"example.com/triadlab.git/envs"
	"example.com/triadlab.git/internal/input"
)

// givenWeights is a value of the setting network_weights.
type givenWeights struct {
	label   string
	numbers []float64
}

// weights is a list of numbers, or the path of a file of them. Rows and cell ids hold only a label,
// such as "w.npy #1a2b3c4d", whose digest changes with the numbers.
func weights() Field {
	return optional(Field{
		read: func(v *input.Value) (any, error) {
			numbers, err := envs.ReadNumbers(v)
			if err != nil {
				return nil, err
			}
			name := "list"
			if path, isPath := v.Data.(string); isPath {
				name = filepath.Base(path)
			}
			hash := sha256.New()
			err = binary.Write(hash, binary.LittleEndian, numbers)
			return &givenWeights{fmt.Sprintf("%s #%.4x", name, hash.Sum(nil)), numbers}, err
		},
		get: func(s *Settings) any { return s.startLabel },
		set: func(s *Settings, value any) {
			given := value.(*givenWeights)
			s.startLabel, s.Start = given.label, given.numbers
		},
	})
}
