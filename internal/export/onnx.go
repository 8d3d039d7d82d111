package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"

	"example.com/nnctl/data"
	"example.com/nnctl/layer/formula"
	"example.com/nnctl/model"
)

const predictionName, probabilitiesName = "prediction", "probabilities"

// ONNX writes a model with an input for each column, and the outputs "prediction" and, for classes,
// "probabilities". Its notes name any input that could not be called as its column is.
func ONNX(w io.Writer, m *model.Model) (notes []string, err error) {
	p, err := newPlan(m)
	if err != nil {
		return nil, err
	}
	g := &graph{tensors: map[*formula.Array]string{}, taken: map[string]int{predictionName: 1}, precision: doubleType}
	if p.Task == data.Classification {
		g.taken[probabilitiesName] = 1
	}
	notes = g.addInputs(p.columns)

	// As in nnctl, columns and targets are scaled in 64 bits, and the networks run in 32.
	g.convert(p.inputs, floatType)
	g.precision = floatType
	for i, output := range p.networks {
		if len(p.networks) > 1 {
			g.prefix = fmt.Sprintf("members.%d.", i)
		}
		g.convert(output, doubleType)
	}
	g.precision, g.prefix = doubleType, ""
	g.addOutputs(p)

	property := func(key string, texts []string) [2]string {
		list, _ := json.Marshal(append([]string{}, texts...)) // strings cannot fail
		return [2]string{key, string(list)}
	}
	file := modelProto(g.graphProto, property("targets", p.Targets), property("classes", p.Classes))
	if int64(len(file)) > math.MaxInt32 {
		return nil, errors.New("the model is larger than the 2 GB that an ONNX file holds")
	}
	_, err = w.Write(file)
	return notes, err
}

func (g *graph) addInputs(columns []column) (notes []string) {
	clashes := map[string]bool{}
	for _, c := range columns {
		clashes[c.Name] = g.taken[c.Name] > 0
		g.taken[c.Name] = 1
	}
	for _, c := range columns {
		name := c.Name
		if clashes[name] {
			name = g.unique(name + "_input")
			notes = append(notes, fmt.Sprintf("the input for column %q is called %q, since an output has its name", c.Name, name))
		}
		t, doc := stringType, "a label; an empty one is missing"
		g.tensors[c.value] = name
		switch c.kind {
		case data.Numeric:
			t, doc = doubleType, "a number; NaN is missing"
		case data.Date:
			t, doc = doubleType, "a date in Unix seconds; NaN is missing"
		}
		g.inputs = append(g.inputs, valueInfoProto(name, doc, t, 1))
		if c.Category != nil {
			g.tensors[c.value] = g.cast(g.numberLabels(name, c.Category), doubleType)
		}
	}
	return notes
}

// numberLabels lists spellings, since ONNX cannot trim text, and changes its case only where a locale is installed.
func (g *graph) numberLabels(input string, c *data.CategoryCode) string {
	texts := knownTexts(c, usualCases, decomposed, padded)
	numbers := make([]int, len(texts))
	for i, text := range texts {
		numbers[i] = labelNumber(c, text)
	}
	output := g.unique("LabelEncoder")
	g.nodes = append(g.nodes, nodeProto(mlDomain, "LabelEncoder", []string{input}, output,
		stringsAttribute("keys_strings", texts), intsAttribute("values_int64s", numbers...), intAttribute("default_int64", unknownLabel)))
	return output
}

func (g *graph) addOutputs(p *plan) {
	prediction := []string{g.tensor(p.prediction)}
	if p.Task == data.Regression {
		g.nodes = append(g.nodes, nodeProto("", "Identity", prediction, predictionName))
		g.outputs = append(g.outputs, valueInfoProto(predictionName, "a number for each target, in its units", doubleType, p.Outputs))
		return
	}
	indexes := make([]int, len(p.Classes))
	for i := range indexes {
		indexes[i] = i
	}
	class, probabilities := []string{g.cast(prediction[0], intType)}, []string{g.tensor(p.probabilities)}
	g.nodes = append(g.nodes,
		nodeProto(mlDomain, "LabelEncoder", class, predictionName, intsAttribute("keys_int64s", indexes...), stringsAttribute("values_strings", p.Classes)),
		nodeProto("", "Cast", probabilities, probabilitiesName, intAttribute("to", int(floatType))))
	g.outputs = append(g.outputs,
		valueInfoProto(predictionName, "the most likely class", stringType, 1),
		valueInfoProto(probabilitiesName, "one for each class, in the order of the property classes", floatType, len(p.Classes)))
}
