package data

import (
	"archive/zip"
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"example.com/triadlab.git/internal/input"
)

// maxListed bounds the items of the arrays that become lists, which take far more memory.
const maxListed = 2_000_000

// plainType matches NumPy's booleans, integers, floats and strings. Arrays of objects are pickled,
// and never reach the library.
var plainType = regexp.MustCompile(`^'?[<>|=]?(b1|[iu][1248]|f[48]|U\d{1,4})'?$`)

// ReadNPY reads a file that numpy.save wrote.
func ReadNPY(path string, contents []byte) (*Array, error) {
	r := numpyReader{at: input.Place{File: path}}
	v, err := r.read(bytes.NewReader(contents), len(contents), true)
	if err != nil {
		return nil, r.at.Errorf("%v", err)
	}
	return ArrayOf(v)
}

// ReadNPZ reads an archive that numpy.savez wrote, as a table. A member whose name the caller does
// not know is left unread, with nil as its Data. The bulky ones are Arrays, and the others lists.
func ReadNPZ(path string, contents []byte, kind func(name string) (known, bulky bool)) (*input.Value, error) {
	r := numpyReader{at: input.Place{File: path}}
	archive, err := zip.NewReader(bytes.NewReader(contents), int64(len(contents)))
	if err != nil {
		return nil, r.at.Errorf("is not a NumPy archive, or is cut short: write it with numpy.savez(file, P=P, R=R)")
	}
	unpacked := 0.0
	for _, member := range archive.File {
		unpacked += float64(member.UncompressedSize64) // package zip refuses to read more than this
	}
	if unpacked > MaxFileSize {
		return nil, r.at.Errorf("unpacks to %.0f MB, above the limit of %d MB: give the transitions as a CSV file, which leaves out zeros", unpacked/(1<<20), MaxFileSize>>20)
	}
	table := &input.Table{}
	for _, member := range archive.File {
		name, v := strings.TrimSuffix(member.Name, ".npy"), &input.Value{Place: r.at}
		if known, bulky := kind(name); known {
			if v, err = r.readMember(member, bulky); err != nil {
				return nil, r.at.Errorf("%s: %v", input.Key(name), err)
			}
		}
		table.Keys, table.Values = append(table.Keys, name), append(table.Values, v)
	}
	return &input.Value{Place: r.at, Data: table}, nil
}

// A numpyReader counts what the arrays of one file have taken.
type numpyReader struct {
	at              input.Place
	numbers, listed int
}

var errDamaged = errors.New("is not a NumPy array, or is damaged: write it with numpy.save or numpy.savez")

func (r *numpyReader) readMember(member *zip.File, bulky bool) (*input.Value, error) {
	source, err := member.Open()
	if err != nil {
		return nil, errDamaged
	}
	defer source.Close()
	return r.read(source, int(member.UncompressedSize64), bulky)
}

// read takes one array from size bytes. The library allocates whatever a header asks for, panics
// on some headers, and fills a short file with zeros, so those are checked here.
func (r *numpyReader) read(source io.Reader, size int, bulky bool) (v *input.Value, err error) {
	defer func() {
		if recover() != nil {
			v, err = nil, errDamaged
		}
	}()
	rest := &io.LimitedReader{R: source, N: int64(size)}
	buffered := bufio.NewReaderSize(rest, 1<<16)
	if start, err := buffered.Peek(12); err != nil || start[6] != 1 && binary.LittleEndian.Uint32(start[8:]) > 1<<16 {
		return nil, errDamaged
	}
	file, err := npy.NewReader(buffered)
	if err != nil {
		return nil, errDamaged
	}
	header := file.Header.Descr
	match := plainType.FindStringSubmatch(header.Type)
	if match == nil {
		return nil, fmt.Errorf("has the type %.40s, not plain numbers or text, and objects are never unpickled: "+
			"save it as numpy.array(x, dtype=float), after .toarray() for a sparse matrix", header.Type)
	}
	count := 1
	for _, length := range header.Shape {
		if length < 1 {
			return nil, errors.New("is empty")
		}
		count = min(count*min(length, MaxNumbers+1), MaxNumbers+1)
	}
	kind, width := match[1][0], must(strconv.Atoi(match[1][1:]))
	if kind == 'U' {
		width, bulky = 4*width, false
	}
	r.numbers += count
	if !bulky {
		r.listed += count
	}
	if r.numbers > MaxNumbers || r.listed > maxListed {
		return nil, fmt.Errorf("brings the file above the limit of %d numbers, or %d beside the transitions and features", MaxNumbers, maxListed)
	}
	if count*width != int(rest.N)+buffered.Buffered() {
		return nil, errDamaged
	}
	items, err := readItems(file, match[1])
	if _, end := buffered.Peek(1); err != nil || !errors.Is(end, io.EOF) || rest.N > 0 {
		return nil, errDamaged
	}
	position := func(i int) int { return i }
	if header.Fortran {
		position = func(i int) int { return fortranPosition(i, header.Shape) }
	}
	if !bulky {
		list := make([]*input.Value, count)
		for i := range list {
			list[i] = &input.Value{Place: r.at, Data: input.Of(items.Index(position(i)).Interface()).Data}
			if kind == 'f' {
				list[i].Data = number(items.Index(position(i)))
			}
		}
		return nest(list, header.Shape, r.at), nil
	}
	numbers, ready := items.Interface().([]float64)
	if !ready || header.Fortran {
		numbers = make([]float64, count)
		for i := range numbers {
			numbers[i] = number(items.Index(position(i)))
		}
	}
	return &input.Value{Place: r.at, Data: &Array{Shape: header.Shape, Numbers: numbers, at: r.at}}, nil
}

// readItems returns the array's items as a slice of their own type.
func readItems(file *npy.Reader, dtype string) (reflect.Value, error) {
	empty, ok := map[string]any{
		"b1": new([]bool), "f4": new([]float32), "f8": new([]float64),
		"i1": new([]int8), "i2": new([]int16), "i4": new([]int32), "i8": new([]int64),
		"u1": new([]uint8), "u2": new([]uint16), "u4": new([]uint32), "u8": new([]uint64),
	}[dtype]
	if ok {
		return reflect.ValueOf(empty).Elem(), file.Read(empty)
	}
	var texts npy.Array
	err := file.Read(&texts)
	if one, ok := texts.Data().(string); ok {
		return reflect.ValueOf([]string{one}), err
	}
	return reflect.ValueOf(texts.Data()), err
}

// number converts an item. A float32 becomes the decimal that it prints as, so that 0.9 stays 0.9.
func number(item reflect.Value) float64 {
	switch {
	case item.Kind() == reflect.Float32 && item.Float() != 0:
		var digits [32]byte
		return must(strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], item.Float(), 'g', -1, 32)), 64))
	case item.CanFloat():
		return item.Float()
	case item.CanInt():
		return float64(item.Int())
	case item.CanUint():
		return float64(item.Uint())
	case item.Bool():
		return 1
	}
	return 0
}

// must drops the error of parsing a number that is known to be one.
func must[T any](x T, _ error) T { return x }

// fortranPosition returns where item i is stored if the first index runs fastest.
func fortranPosition(i int, shape []int) (position int) {
	for axis := len(shape) - 1; axis >= 0; axis-- {
		position, i = position*shape[axis]+i%shape[axis], i/shape[axis]
	}
	return position
}

// WriteNPZ writes an archive as numpy.savez_compressed would. Each member is a number, a string,
// or nested slices of them.
func WriteNPZ(w io.Writer, names []string, members map[string]any) error {
	archive := zip.NewWriter(w)
	for _, name := range names {
		file, err := archive.Create(name + ".npy")
		if err != nil {
			return err
		}
		buffered := bufio.NewWriterSize(file, 1<<16)
		if err := errors.Join(npy.Write(buffered, members[name]), buffered.Flush()); err != nil {
			return err
		}
	}
	return archive.Close()
}
