// Package export writes a model for use without nnctl: as ONNX, or as a workbook of live formulas.
//
// The whole model is first described as formulas, in a plan. Each format then writes the plan out,
// and knows nothing of layers or encodings.
package export

import (
	"example.com/nnctl/data"
	"example.com/nnctl/layer"
	"example.com/nnctl/layer/formula"
	"example.com/nnctl/model"
)

// A plan is a model as formulas, in three stages: inputs, networks and outputs.
type plan struct {
	*data.Encoding
	columns []column
	// inputs is what the columns are encoded as.
	inputs *formula.Array
	// networks holds each member's output.
	networks []*formula.Array
	// prediction is a class's index, or a number for each target. Only classes have probabilities.
	prediction, probabilities *formula.Array
}

func newPlan(m *model.Model) (*plan, error) {
	p := &plan{Encoding: m.Encoding}
	p.describeInputs()
	for _, member := range m.Members {
		output, err := describeNetwork(m, member, p.inputs)
		if err != nil {
			return nil, err
		}
		p.networks = append(p.networks, output)
	}
	last, ok := m.Spec.Layers[len(m.Spec.Layers)-1].(layer.Probabilistic)
	p.describeOutputs(ok && (last.SumsToOne() || p.Outputs == 1))
	return p, p.prediction.Err
}

func describeNetwork(m *model.Model, member *model.Member, x *formula.Array) (*formula.Array, error) {
	net, err := layer.NewNetwork(m.Spec.Layers, m.Config(layer.Config{MaxRows: 1, Values: member.Values}))
	if err != nil {
		return nil, err
	}
	last := len(net.Layers) - 1
	x = net.Formula(x.Named("inputs"), 0, last)
	if m.Temperature != 1 {
		x = x.Div(formula.Const(m.Temperature).Named("temperature")).Named("divided by the temperature")
	}
	x = net.Formula(x, last, last+1)
	return x, x.Err
}
