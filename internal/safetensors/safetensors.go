// Package safetensors reads and writes float32 tensors in the safetensors layout, under a checksum.
//
// A file is the length of a JSON header in 8 little-endian bytes, the header, and the tensors' data.
package safetensors

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"strings"
)

// MaxBytes is the size of the largest file that is read.
const MaxBytes = 4 << 30

// A File is named tensors with text about them.
type File struct {
	Metadata map[string]string
	Tensors  map[string]Tensor
}

// A Tensor holds its numbers row by row.
type Tensor struct {
	Shape   []int
	Numbers []float32
}

// The ways in which reading fails.
var (
	ErrForeign  = errors.New("it is not a safetensors file")
	ErrDamaged  = errors.New("the file is damaged")
	ErrChecksum = fmt.Errorf("%w: its checksum does not match", ErrDamaged)
)

type entry struct {
	Type    string `json:"dtype"`
	Shape   []int  `json:"shape"`
	Offsets [2]int `json:"data_offsets"`
}

const (
	metadataKey = "__metadata__"
	checksumKey = "checksum"
	lengthBytes = 8
)

var blankChecksum = strings.Repeat("0", 2*sha256.Size)

// Write writes the file with its tensors in the given order. It adds the key "checksum" to the
// metadata: the SHA-256 of the whole file, taken with zeros in place of its own digits.
func Write(w io.Writer, f File, order []string) error {
	metadata := map[string]string{checksumKey: blankChecksum}
	maps.Copy(metadata, f.Metadata)
	header, size := map[string]any{metadataKey: metadata}, 0
	for _, name := range order {
		t := f.Tensors[name]
		header[name] = entry{"F32", t.Shape, [2]int{size, size + 4*len(t.Numbers)}}
		size += 4 * len(t.Numbers)
	}
	text, err := json.Marshal(header)
	if err != nil {
		return err
	}
	text = append(text, "       "[:-len(text)&7]...) // readers map the data in place, so it is aligned
	if size += lengthBytes + len(text); int64(size) > MaxBytes {
		return fmt.Errorf("the file would be larger than the limit of %d GB", MaxBytes>>30)
	}
	content := append(binary.LittleEndian.AppendUint64(make([]byte, 0, size), uint64(len(text))), text...)
	for _, name := range order {
		for _, x := range f.Tensors[name].Numbers {
			content = binary.LittleEndian.AppendUint32(content, math.Float32bits(x))
		}
	}
	sum := sha256.Sum256(content)
	hex.Encode(digits(content), sum[:])
	_, err = w.Write(content)
	return err
}

// digits finds the checksum in a file. Quotes inside other values are escaped, so none can pass for it.
func digits(content []byte) []byte {
	_, after, _ := bytes.Cut(content, []byte(`"`+checksumKey+`":"`))
	return after[:min(len(after), len(blankChecksum))]
}

// Read reads a file that Write wrote. With [ErrChecksum] it still returns the metadata, which
// may show that the file is another program's or a newer version's.
func Read(r io.Reader) (File, error) {
	content, err := readAll(r)
	if err != nil {
		return File{}, err
	}
	length := binary.LittleEndian.Uint64(content)
	if length > uint64(len(content)-lengthBytes) {
		return File{}, fmt.Errorf("%w: it is cut short", ErrDamaged)
	}
	var header map[string]json.RawMessage
	f := File{Tensors: map[string]Tensor{}}
	if json.Unmarshal(content[lengthBytes:][:length], &header) != nil ||
		header[metadataKey] != nil && json.Unmarshal(header[metadataKey], &f.Metadata) != nil {
		return File{}, fmt.Errorf("%w: its header is not valid JSON", ErrDamaged)
	}
	copy(digits(content), blankChecksum)
	if sum := sha256.Sum256(content); hex.EncodeToString(sum[:]) != f.Metadata[checksumKey] {
		return f, ErrChecksum
	}
	delete(header, metadataKey)
	delete(f.Metadata, checksumKey)
	return f, f.readTensors(header, content[lengthBytes+length:])
}

// readAll looks at the start first, so that a large file of another kind is refused at once.
func readAll(r io.Reader) ([]byte, error) {
	var start [lengthBytes + 1]byte
	if _, err := io.ReadFull(r, start[:]); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, fmt.Errorf("%w: it is empty or cut short", ErrDamaged)
	} else if err != nil {
		return nil, err
	}
	if start[lengthBytes] != '{' || binary.LittleEndian.Uint64(start[:]) > MaxBytes {
		return nil, ErrForeign
	}
	content, err := io.ReadAll(io.MultiReader(bytes.NewReader(start[:]), io.LimitReader(r, MaxBytes)))
	if int64(len(content)) > MaxBytes {
		return nil, fmt.Errorf("it is larger than the limit of %d GB", MaxBytes>>30)
	}
	return content, err
}

func (f File) readTensors(header map[string]json.RawMessage, data []byte) error {
	unclaimed := len(data)
	for name, text := range header {
		var e entry
		if json.Unmarshal(text, &e) != nil || !e.fits(len(data)) || e.Offsets[1]-e.Offsets[0] > unclaimed {
			return fmt.Errorf("%w: tensor %q does not match its data", ErrDamaged, name)
		}
		raw := data[e.Offsets[0]:e.Offsets[1]]
		unclaimed -= len(raw)
		numbers := make([]float32, len(raw)/4)
		for i := range numbers {
			numbers[i] = math.Float32frombits(binary.LittleEndian.Uint32(raw[4*i:]))
		}
		f.Tensors[name] = Tensor{e.Shape, numbers}
	}
	return nil
}

func (e entry) fits(available int) bool {
	size := 4.0
	for _, side := range e.Shape {
		size *= float64(max(side, 0))
	}
	start, end := e.Offsets[0], e.Offsets[1]
	return e.Type == "F32" && 0 <= start && start <= end && end <= available && float64(end-start) == size
}
