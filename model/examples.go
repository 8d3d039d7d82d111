package model

import (
	"slices"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/internal/numeric"
	"example.com/nnctl/layer"
)

// maxCachedBytes bounds a table together with its encoded copy. A larger one is encoded batch by
// batch, which costs time and no memory.
const maxCachedBytes = 256 << 20

// examples are the rows of a table as a network sees them.
type examples struct {
	table    *data.Table
	encoding *data.Encoding
	binding  *data.Binding
	truth    *data.Truth // nil where there is nothing to score
	weights  []float64   // for each row of the table; nil if all are 1

	inputs, targets []float32 // for each row of the table, once cached
}

func newExamples(e *data.Encoding, t *data.Table, classWeights []float64) (*examples, error) {
	binding, err := e.Bind(t)
	if err != nil {
		return nil, err
	}
	truth, err := e.Truth(t)
	if err != nil {
		return nil, err
	}
	return &examples{table: t, encoding: e, binding: binding, truth: truth, weights: rowWeights(t, truth, classWeights)}, nil
}

// cache encodes the table once, for rows that will be visited many times.
func (e *examples) cache() {
	rows, inputs, outputs := e.table.Len(), e.encoding.Width(), e.encoding.Outputs
	if int64(rows)*int64(4*(inputs+outputs)+8*len(e.table.Columns)) > maxCachedBytes {
		return
	}
	e.inputs, e.targets = kernel.Alloc(rows*inputs), make([]float32, rows*outputs)
	for block := range slices.Chunk(numeric.UpTo(rows), blockRows) {
		e.binding.Inputs(e.inputs[block[0]*inputs:][:len(block)*inputs], block)
	}
	for i, row := range e.truth.Rows {
		e.encoding.EncodeTargets(e.targets[row*outputs:][:outputs], e.truth, e.truth.Rows[i:i+1])
	}
}

// load fills a batch's inputs and targets.
func (e *examples) load(b *Batch, rows []int) {
	e.fill(layer.Floats(b.Input), layer.Floats(b.Target), rows, b.Input.Shape()[1])
}

func (e *examples) fill(inputs, targets []float32, rows []int, width int) {
	if e.inputs != nil {
		kernel.Gather(inputs, e.inputs, rows, width)
		kernel.Gather(targets, e.targets, rows, e.encoding.Outputs)
		return
	}
	e.binding.Inputs(inputs, rows)
	if e.truth != nil {
		e.encoding.EncodeTargets(targets, e.truth, rows)
	}
}

func (e *examples) weight(row int) float64 {
	if e.weights == nil {
		return 1
	}
	return e.weights[row]
}

func (e *examples) meanWeight(rows []int) float64 {
	sum := 0.0
	for _, row := range rows {
		sum += e.weight(row)
	}
	return sum / float64(len(rows))
}
