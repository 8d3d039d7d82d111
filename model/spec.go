package model

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/part"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

// A Spec describes a network and how to train it. The zero Spec asks for the default recipe.
type Spec struct {
	Schema    string          `json:"$schema" doc:"where an editor finds the JSON Schema; nnctl does not read it"`
	Data      data.Spec       `json:"data" doc:"what to predict, and how columns become inputs"`
	Effort    Effort          `json:"effort" enum:"quick,standard,thorough" doc:"how long the default recipe trains; standard if absent"`
	Layers    []layer.Layer   `json:"layers" doc:"the network, from input to output; the default recipe if absent"`
	Loss      loss.Loss       `json:"loss" doc:"if absent, cross_entropy for classes after a softmax or sigmoid, or else half_squared_error"`
	Optimizer optim.Optimizer `json:"optimizer" doc:"adam if absent"`
	Training  Training        `json:"training" doc:"batches, epochs and when to stop"`
	Ensemble  *Ensemble       `json:"ensemble" doc:"trains several networks and averages them"`
	Seed      uint64          `json:"seed" doc:"decides the split, the start weights and the order of the rows"`
}

// Training holds the settings of the training loop.
type Training struct {
	BatchSize     int            `json:"batch_size" min:"1" doc:"rows for each update; if absent, 32, or all for an optimizer that needs them"`
	MaxEpochs     int            `json:"max_epochs" min:"1" max:"10000000" doc:"the most passes over the training rows; 200 if absent"`
	Shuffle       *bool          `json:"shuffle" default:"true" doc:"false visits the training rows in file order"`
	EarlyStopping *EarlyStopping `json:"early_stopping" doc:"reasons to stop before max_epochs; they need validation rows"`
	Schedule      optim.Schedule `json:"schedule" doc:"changes the learning rate as training goes on"`
	ClipNorm      float64        `json:"clip_norm" min:"0" doc:"scales a gradient longer than this down to it; 0 is off"`
	Groups        []Group        `json:"groups" doc:"other learning rates or weight decay for some parameters"`
	AverageEpochs float64        `json:"average_epochs" min:"0" doc:"validates and keeps a running mean of the weights over about this many epochs; 0 is off"`
	ClassWeights  *ClassWeights  `json:"class_weights" doc:"\"balanced\", or a weight for each named class"`
	Calibrate     bool           `json:"calibrate" doc:"fits a temperature for the probabilities on the validation rows"`
}

// Ensemble asks for several networks, whose outputs are averaged.
type Ensemble struct {
	Folds   int `json:"folds" default:"5" min:"2" max:"100" doc:"each member holds out one fold of the training rows, and learns from the rest"`
	Repeats int `json:"repeats" default:"1" min:"1" max:"20" doc:"how many times the rows are cut into folds"`
}

const maxSpecBytes = 32 << 20

// ParseSpec reads a spec from JSON. An unknown key or type is an error that names its path.
func ParseSpec(text []byte) (Spec, error) {
	var s Spec
	err := part.Decode(text, &s)
	return s, err
}

// ReadSpec reads a spec from a JSON file.
func ReadSpec(path string) (Spec, error) {
	file, err := os.Open(path)
	if err != nil {
		return Spec{}, fmt.Errorf("cannot read the spec: %w", err)
	}
	defer file.Close() //nolint:errcheck // only read
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSpecBytes+1))
	if err != nil {
		return Spec{}, fmt.Errorf("cannot read the spec: %w", err)
	}
	if len(text) > maxSpecBytes {
		return Spec{}, fmt.Errorf("%s is larger than %d MB, the limit for a spec", path, maxSpecBytes>>20)
	}
	s, err := ParseSpec(text)
	if err != nil {
		return Spec{}, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

// Set returns a copy of the spec changed by assignments such as "layers.0.units=4".
// A value is JSON, or else a string; null removes a key.
func (s Spec) Set(assignments ...string) (Spec, error) { return part.Set(s, assignments...) }

// JSON returns the spec as a file would hold it, laid out for reading.
func (s Spec) JSON() ([]byte, error) {
	text, err := s.MarshalJSON()
	if err != nil {
		return nil, err
	}
	return part.Indent(text)
}

// MarshalJSON implements json.Marshaler.
func (s Spec) MarshalJSON() ([]byte, error) { return part.Encode(s) }

func (s *Spec) lastLayer() layer.Layer { return s.Layers[len(s.Layers)-1] }
