package safetensors

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// byHand lays a file out from the format's description. Its header has %s for the checksum.
func byHand(header, data string) []byte {
	with := func(checksum string) []byte {
		text := strings.Replace(header, "%s", checksum, 1)
		return append(binary.LittleEndian.AppendUint64(nil, uint64(len(text))), text+data...)
	}
	return with(fmt.Sprintf("%x", sha256.Sum256(with(blankChecksum))))
}

const (
	header       = `{"__metadata__":{"a":"\"checksum\":\"","checksum":"%s"},"w":{"dtype":"F32","shape":[1,2],"data_offsets":[0,8]}}   `
	oneAndMinus2 = "\x00\x00\x80\x3f\x00\x00\x00\xc0"
)

func TestLayout(t *testing.T) {
	f := File{Metadata: map[string]string{"a": `"checksum":"`}, Tensors: map[string]Tensor{"w": {[]int{1, 2}, []float32{1, -2}}}}
	var written bytes.Buffer
	if err := Write(&written, f, []string{"w"}); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(string(byHand(header, oneAndMinus2)), written.String()); diff != "" || written.Len()%8 != 0 {
		t.Errorf("%d bytes\n%s", written.Len(), diff)
	}
	read, err := Read(&written)
	if diff := cmp.Diff(f, read); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

// FuzzRead changes the header under a right checksum.
func FuzzRead(f *testing.F) {
	f.Add(header)
	f.Add(strings.Replace(header, "[1,2]", "[4294967296,4294967296]", 1))
	f.Add(strings.Replace(header, "[0,8]", "[8,16]", 1))
	f.Fuzz(func(t *testing.T, header string) {
		file, _ := Read(bytes.NewReader(byHand(header, oneAndMinus2)))
		numbers := 0
		for _, tensor := range file.Tensors {
			numbers += len(tensor.Numbers)
		}
		if numbers > 2 {
			t.Errorf("8 bytes gave %d numbers", numbers)
		}
	})
}
