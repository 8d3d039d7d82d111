package cli

import (
	"math"
	"slices"
	"sync"

	"example.com/nnctl/data"
	"example.com/nnctl/data/tablefile"
	"example.com/nnctl/internal/plain"
	"example.com/nnctl/model"
)

func predictCommand() command {
	return command{
		name: "predict", summary: "write a saved model's answer for each row of a table",
		examples: []string{"nnctl predict --model churn.safetensors --data april.xlsx --keep customer --out risk.xlsx"},
		flags: slices.Concat(flags{modelFlag()}, dataFlags(), flags{
			file("out", "the CSV or xlsx `FILE` to write; standard output if absent"),
			list("keep", "copy a `COL` of the data into the output"),
			threadsFlag(),
		}),
		required: []string{"model", "data"},
		run:      predict,
	}
}

func predict(c call) error {
	if err := c.checkOutputs(outputs{"out": aTable}); err != nil {
		return err
	}
	format, err := c.format(data.Format{})
	if err != nil {
		return err
	}
	m, err := model.Load(c.String("model"))
	if err != nil {
		return err
	}
	var mu sync.Mutex
	var tally data.Tally
	worker := func(batch *data.Table, out *tablefile.Rows) error {
		p, err := m.PredictTable(c.ctx, batch, 1)
		if err != nil {
			return err
		}
		writePredictions(out, m.Encoding, p, batch.Len())
		mu.Lock()
		defer mu.Unlock()
		tally.Add(p.Tally...)
		return nil
	}
	from := tablefile.Source{Path: c.String("data"), Format: format, Schema: m.Encoding.Schema, Keep: c.StringSlice("keep"), Threads: c.Int("threads")}
	to := c.destination("out")
	summary, err := tablefile.Transform(c.ctx, from, to, predictionHeader(m.Encoding), worker)
	if err != nil {
		return err
	}
	c.note(slices.Concat(summary.Notes, tally.Notes())...)
	if to.Path != "" && to.Path != "-" {
		c.note("wrote " + plain.Count(summary.Rows, "row") + " to " + to.Path)
	}
	return nil
}

func predictionHeader(e *data.Encoding) (header []string) {
	if len(e.Targets) > 1 {
		for _, name := range e.Targets {
			header = append(header, "prediction_"+name)
		}
		return header
	}
	header = []string{"prediction"}
	for _, label := range e.Classes {
		header = append(header, "probability_"+label)
	}
	return header
}

func writePredictions(out *tablefile.Rows, e *data.Encoding, p *model.Predictions, rows int) {
	classes, targets := len(e.Classes), len(e.TargetScales)
	for row := range rows {
		if classes > 0 {
			out.Label(e.Classes[p.Classes[row]])
		}
		for _, probability := range p.Probabilities[row*classes:][:classes] {
			out.Float32(probability)
		}
		for target, x := range p.Numbers[row*targets:][:targets] {
			writeNumber(out, x, e.TargetScales[target])
		}
		out.EndRow()
	}
}

// writeNumber leaves out the digits that a float32 network cannot know. A target that lies far from 0 for its
// spread, such as a time in seconds, needs them all.
func writeNumber(out *tablefile.Rows, x float64, scale data.Scale) {
	const spreads = 16
	if size := math.Abs(x); size < 1e30 && size > 1e-30 && math.Abs(scale.Center*scale.Factor) <= spreads {
		out.Float32(float32(x))
	} else {
		out.Number(x)
	}
}
