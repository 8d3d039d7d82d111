package model

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"

	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/internal/safetensors"
)

// Load reads a model from a file.
func Load(path string) (*Model, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("cannot read the model: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	m, err := Read(file)
	if err != nil {
		return nil, fmt.Errorf("cannot read the model %s: %w", path, err)
	}
	return m, nil
}

// Read reads a model that [Model.Write] wrote, in this or any earlier version.
func Read(r io.Reader) (*Model, error) {
	f, err := readFile(r, formatName)
	if err != nil {
		return nil, err
	}
	m := &Model{}
	m.Spec, err = ParseSpec([]byte(f.Metadata["spec"]))
	if lacking, ok := errors.AsType[*part.UnknownError](err); ok {
		return nil, fmt.Errorf("it needs the %s type %q, which this program lacks; use the program that trained it, "+
			"or import the package that registers that type", lacking.Family.Name, lacking.Name)
	} else if err != nil {
		return nil, fmt.Errorf("its spec does not fit this program: %w", err)
	}
	if err := m.restore(f); err != nil {
		return nil, fmt.Errorf("%w: %w", safetensors.ErrDamaged, err)
	}
	m.assemble()
	return m, nil
}

// readFile reads a safetensors file of ours, of the named format.
func readFile(r io.Reader, format string) (safetensors.File, error) {
	f, err := safetensors.Read(r)
	version, _ := strconv.Atoi(f.Metadata["format_version"])
	switch ours := f.Metadata["format_version"] != "" || f.Metadata["format"] == format; {
	case errors.Is(err, safetensors.ErrForeign):
		return f, errors.New("it is not a file that nnctl saved")
	case err != nil && !errors.Is(err, safetensors.ErrChecksum):
		return f, err
	case !ours:
		return f, errors.New("it is a safetensors file, but not one that nnctl saved")
	case version > formatVersion:
		return f, fmt.Errorf("its format version is %d, and this nnctl reads up to %d; use a newer nnctl", version, formatVersion)
	case err == nil && (f.Metadata["format"] != format || version < 1):
		return f, fmt.Errorf("its format is %q, not %q", f.Metadata["format"], format)
	}
	return f, err
}

func (m *Model) restore(f safetensors.File) error {
	var histories []History
	for key, value := range m.metadata(&histories) {
		if err := json.Unmarshal([]byte(f.Metadata[key]), value); err != nil {
			return fmt.Errorf("its %s: %w", key, err)
		}
	}
	if err := m.check(histories); err != nil {
		return err
	}
	for i, history := range histories {
		member, err := m.restoreMember(i, f.Tensors)
		if err != nil {
			return err
		}
		member.History = history
		m.Members = append(m.Members, member)
	}
	return nil
}

func (m *Model) check(histories []History) (err error) {
	members := 1
	if e := m.Spec.Ensemble; e != nil {
		members = e.Folds * e.Repeats
	}
	switch {
	case m.Encoding == nil || m.Fingerprint == nil:
		return errors.New("it has no encoding or no fingerprint")
	case len(histories) != members || slices.ContainsFunc(histories, func(h History) bool { return !h.consistent() }):
		return errors.New("its history does not fit its spec")
	case m.Temperature < minTemperature || m.Temperature > maxTemperature:
		return errors.New("its temperature is out of range")
	case m.ClassWeights != nil && (len(m.ClassWeights) == 0 || len(m.ClassWeights) != len(m.Encoding.Classes)):
		return errors.New("its class weights do not fit its classes")
	}
	m.Spec, err = m.Spec.resolved(m.Encoding.Task, 0)
	return err
}

func (m *Model) restoreMember(i int, tensors map[string]safetensors.Tensor) (*Member, error) {
	net, err := m.newSequential(nil, 1)
	if err != nil {
		return nil, err
	}
	if net.Outputs() != m.Encoding.Outputs {
		return nil, errors.New("its last layer does not fit its targets")
	}
	m.Widths = net.Widths
	for _, p := range net.Params {
		name := m.tensorName(i, p.Name)
		t, found := tensors[name]
		if !found || !slices.Equal(t.Shape, p.Shape) || !numeric.Finite(t.Numbers...) {
			return nil, fmt.Errorf("tensor %q is not %v finite numbers", name, p.Shape)
		}
		for j, x := range t.Numbers {
			p.Value[p.Index(j)] = x
		}
	}
	return &Member{Params: net.Params, Values: net.Values}, nil
}
