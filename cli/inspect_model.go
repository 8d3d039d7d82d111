package cli

import (
	"fmt"
	"slices"
	"strings"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/layer"
	"example.com/nnctl/model"
)

// mostShown is the most parameters of a model whose weights are listed.
const mostShown = 400

// A layerView is what inspect tells about a layer.
type layerView struct {
	Type       string `json:"type"`
	Outputs    int    `json:"outputs"`
	Parameters int    `json:"parameters"`
	// Weights holds a small model's parameters by name: a list, or a list for each unit.
	Weights map[string]any `json:"weights,omitempty"`

	params []*layer.Param
}

func inspectModel(c call) error {
	m, err := model.Load(c.String("model"))
	if err != nil {
		return err
	}
	small := len(m.Members) == 1 && m.Parameters() <= mostShown
	layers := viewLayers(m, small)
	if c.Bool("json") {
		return c.printJSON(struct {
			trainingResult
			Spec    model.Spec  `json:"spec"`
			Columns data.Schema `json:"columns"`
			Inputs  []string    `json:"inputs"`
			Layers  []layerView `json:"layers"`
		}{newTrainingResult(m, c.String("model")), m.Spec, m.Encoding.Schema, m.Encoding.InputNames(), layers})
	}
	c.printSummary(m)
	c.print(columnTable(m.Encoding))
	t := &plain.Table{Align: "ll"}
	t.Add("layer", "type", "outputs", "parameters")
	for i, l := range layers {
		t.Add(i, l.Type, l.Outputs, l.Parameters)
	}
	if c.print(t); small {
		printWeights(c, m, layers)
	}
	return nil
}

func viewLayers(m *model.Model, withWeights bool) []layerView {
	views := make([]layerView, len(m.Spec.Layers))
	for i, l := range m.Spec.Layers {
		v, prefix := layerView{Type: layer.Name(l), Outputs: m.Widths[i+1], Weights: map[string]any{}}, fmt.Sprintf("layers.%d.", i)
		for _, p := range m.Members[0].Params {
			name, own := strings.CutPrefix(p.Name, prefix)
			if !own {
				continue
			}
			if v.params = append(v.params, p); p.Learnt {
				v.Parameters += p.Len()
			}
			if withWeights && len(p.Shape) == 2 {
				v.Weights[name] = slices.Collect(slices.Chunk(p.Numbers(), p.Shape[1]))
			} else if withWeights {
				v.Weights[name] = p.Numbers()
			}
		}
		views[i] = v
	}
	return views
}

func columnTable(e *data.Encoding) *plain.Table {
	t, features := &plain.Table{Align: "lll"}, e.Features
	t.Add("column", "kind", "use")
	for _, f := range e.Schema {
		use := string(f.Use)
		if f.Use == data.Input {
			start, end := features[0].Span()
			use, features = plain.Count(end-start, "input"), features[1:]
		} else if f.Use == data.Target && e.Classes != nil {
			use += ": " + strings.Join(e.Classes, ", ")
		}
		t.Add(f.Name, f.Kind, use)
	}
	return t
}

// printWeights lists each layer's parameters, with a column for each unit and a row for each input.
func printWeights(c call, m *model.Model, layers []layerView) {
	inputs := m.Encoding.InputNames()
	for i, l := range layers {
		t, header := &plain.Table{Align: "l"}, []any{fmt.Sprintf("layer %d, %s", i, l.Type)}
		var units []string
		for unit := range l.Outputs {
			units, header = append(units, fmt.Sprint("unit ", unit+1)), append(header, fmt.Sprint("unit ", unit+1))
		}
		t.Add(header...)
		for _, p := range l.params {
			addParam(t, p, strings.TrimPrefix(p.Name, fmt.Sprintf("layers.%d.", i)), inputs)
		}
		if len(l.params) > 0 {
			c.print(t)
		}
		if m.Mixes(i) {
			inputs = units
		}
	}
}

func addParam(t *plain.Table, p *layer.Param, name string, inputs []string) {
	numbers, rows := p.Numbers(), p.Len()/p.Shape[0]
	for i := range rows {
		row := []any{name}
		if len(p.Shape) > 1 && rows == len(inputs) && !strings.Contains(name, ".") {
			row[0] = "from " + inputs[i]
		} else if rows > 1 {
			row[0] = fmt.Sprintf("%s %d", name, i+1)
		}
		for unit := range p.Shape[0] {
			row = append(row, fmt.Sprintf("%.6f", numbers[unit*rows+i]))
		}
		t.Add(row...)
	}
}
