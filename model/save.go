package model

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"

	"example.com/nnctl/internal/atomicfile"
	"example.com/nnctl/internal/safetensors"
)

// The name and version that a model file carries. A change to what is saved raises the version,
// and adds a model of it to testdata.
const (
	formatName    = "nnctl"
	formatVersion = 1
)

// Save writes the model to a file. If that fails, a file that was there is left as it was.
func (m *Model) Save(path string) error { return atomicfile.Write(path, m.Write) }

// Write writes the model in the safetensors layout. The same model always gives the same bytes.
func (m *Model) Write(w io.Writer) error {
	spec, err := m.Spec.MarshalJSON()
	if err != nil {
		return err
	}
	f := newFile(formatName)
	f.Metadata["spec"] = string(spec)
	var histories []History
	var order []string
	for i, member := range m.Members {
		histories = append(histories, member.History)
		for _, p := range member.Params {
			name := m.tensorName(i, p.Name)
			f.Tensors[name], order = safetensors.Tensor{Shape: p.Shape, Numbers: p.Numbers()}, append(order, name)
		}
	}
	for key, value := range m.metadata(&histories) {
		text, err := json.Marshal(value)
		if err != nil {
			return fmt.Errorf("the model's %s cannot be saved: %w", key, err)
		}
		f.Metadata[key] = string(text)
	}
	return safetensors.Write(w, f, order)
}

func newFile(format string) safetensors.File {
	return safetensors.File{
		Metadata: map[string]string{"format": format, "format_version": strconv.Itoa(formatVersion)},
		Tensors:  map[string]safetensors.Tensor{},
	}
}

// metadata points to what is saved as JSON, by its key in the file.
func (m *Model) metadata(histories *[]History) map[string]any {
	return map[string]any{
		"encoding": &m.Encoding, "temperature": &m.Temperature, "class_weights": &m.ClassWeights,
		"summary": &m.Summary, "history": histories, "fingerprint": &m.Fingerprint,
	}
}

func (m *Model) tensorName(member int, param string) string {
	if m.Spec.Ensemble == nil {
		return param
	}
	return fmt.Sprintf("members.%d.%s", member, param)
}
