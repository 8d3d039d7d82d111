// Package model trains networks on tables, saves and loads them, and predicts with them.
//
// [Train] takes a [Spec] and a table to a [Model]. On the way the table is split and encoded, and a
// [Sequential] network learns from it until early stopping ends the run. [Model.Save] writes the
// result to one file, and [Load] brings it back to [Model.Predict] or [Model.Evaluate].
package model

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
)

// A Model is a trained network, or an ensemble of them, with all that it needs to predict from a
// table's own columns. It is safe for concurrent use. Its fields are there to be read.
type Model struct {
	// Spec has every default filled in.
	Spec     Spec
	Encoding *data.Encoding
	// Widths holds the number of inputs, then that of each layer's outputs.
	Widths []int
	// Members holds one network, unless the spec asks for an ensemble. Their outputs are averaged.
	Members []*Member
	// Temperature divides the input of the last layer. It is 1 unless the model is calibrated.
	Temperature float64
	// ClassWeights holds each class's weight in the loss, or is nil.
	ClassWeights []float64
	Summary      Summary
	Fingerprint  *data.Fingerprint
	// Notes are what a user should know about the training, beyond [Job.Notes]. They are not saved.
	Notes []string

	all *averager
}

// A Member is one trained network.
type Member struct {
	// Params are views of Values, a flat vector that [layer.Config] takes.
	Params  []*layer.Param
	Values  []float32
	History History
}

// The parts of the rows, as a [Summary] names them.
const (
	TrainPart      = "train"
	ValidationPart = "validation"
	// OutOfFoldPart is the training rows of an ensemble, each scored by the members that held it out.
	OutOfFoldPart = "out_of_fold"
	TestPart      = "test"
)

// A Summary tells how training went. Its maps are by part, and leave out a part with no rows.
type Summary struct {
	Rows map[string]int `json:"rows"`
	// For an ensemble, Outcome is that of the member that trained longest, and Members lists all.
	Outcome
	Members []Outcome `json:"members,omitempty"`
	// Initial scores the untrained network, and Final the saved one.
	Initial map[string]Scores `json:"initial"`
	Final   map[string]Scores `json:"final"`
	// Baseline scores always guessing the training rows' commonest class, or their mean.
	Baseline map[string]Scores `json:"baseline"`
	// Further is set if training started from the weights of an earlier model.
	Further bool `json:"further,omitempty"`
}

// Parameters returns how many numbers the model has learnt.
func (m *Model) Parameters() int {
	n := 0
	for _, p := range m.Members[0].Params {
		if p.Learnt {
			n += p.Len()
		}
	}
	return n * len(m.Members)
}

// Config completes a config with what the model's layers must know of their inputs.
func (m *Model) Config(c layer.Config) layer.Config {
	if c.Inputs = m.Encoding.Width(); m.Spec.Data.Bins > 0 {
		c.Ranks = m.Encoding.Ranks()
	}
	return c
}

// Shape names the network by its widths, as in "2-3-1". Layers that mix no inputs do not count.
func (m *Model) Shape() string {
	shape := fmt.Sprint(m.Widths[0])
	for i, width := range m.Widths[1:] {
		if m.Mixes(i) {
			shape += fmt.Sprint("-", width)
		}
	}
	return shape
}

// Mixes reports whether layer i makes new units of its inputs, as a dense layer does and an activation does not.
func (m *Model) Mixes(i int) bool {
	return m.Widths[i+1] != m.Widths[i] || slices.ContainsFunc(m.Members[0].Params, func(p *layer.Param) bool {
		return len(p.Shape) > 1 && strings.HasPrefix(p.Name, fmt.Sprintf("layers.%d.", i))
	})
}

// Only returns a model that predicts with one of its members. In an ensemble, Members[i] held out fold i.
func (m *Model) Only(member *Member) *Model {
	only := *m
	only.Members, only.Spec.Ensemble = []*Member{member}, nil
	only.assemble()
	return &only
}

// HoldingOut returns the member that held out a fold, as it scored that fold in training. Roles tell what
// each row of the training table was. Unlike [Model.Only], it keeps the fold's targets out of the encoding.
func (m *Model) HoldingOut(fold int, t *data.Table, roles []data.Role) (*Model, error) {
	member := m.Only(m.Members[fold])
	if !m.Encoding.HasEffects() || m.Summary.Further {
		return member, nil
	}
	p, err := m.Encoding.Problem(t, data.Spec{})
	if err != nil {
		return nil, err
	}
	train := slices.DeleteFunc(slices.Clone(p.Rows), func(row int) bool { return roles[row] < data.Trained })
	held := slices.DeleteFunc(slices.Clone(train), func(row int) bool {
		of, ok := roles[row].Fold()
		return !ok || of != fold
	})
	member.Encoding = m.Encoding.Without(p, train, held)
	return member, nil
}

// assemble readies the model to predict, once its members and temperature are set.
func (m *Model) assemble() {
	var values [][]float32
	for _, member := range m.Members {
		values = append(values, member.Values)
	}
	m.all = m.averager(m.Temperature, values...)
}
