package export

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/nnctl/layer/formula"
	"example.com/nnctl/model"
)

// maxWorkbookParameters keeps a workbook quick to open and to recalculate.
const maxWorkbookParameters = 500_000

// A book is a workbook in the making.
type book struct {
	sheets []*sheet
	// places says where each array stands, and matrices where the weights of each Linear start.
	places, matrices map[*formula.Array]place
	uses             map[*formula.Array]int
	// values are those of an example row. They are saved beside the formulas, for viewers that compute nothing.
	values formula.Values
}

// Workbook writes a model as an xlsx file, whose formulas take a typed row to its prediction.
func Workbook(w io.Writer, m *model.Model) error {
	if n := m.Parameters(); n > maxWorkbookParameters {
		return fmt.Errorf("the model has %d parameters, and a workbook takes up to %d; export it as .onnx", n, maxWorkbookParameters)
	}
	p, err := newPlan(m)
	if err != nil {
		return err
	}
	b := &book{places: map[*formula.Array]place{}, matrices: map[*formula.Array]place{}, uses: map[*formula.Array]int{}, values: formula.Values{}}
	answer := cmp.Or(p.probabilities, p.prediction)
	b.countUses(p.prediction)
	b.countUses(answer)

	f := &form{
		sheet:  b.newSheet("Predict", "Predict "+strings.Join(p.Targets, ", "), "Type a row into the yellow cells. Leave a cell empty if its value is not known."),
		inputs: b.newSheet("Inputs", "From columns to inputs", "Each value from the Predict sheet becomes numbers for the network."),
	}
	networks := make([]*sheet, len(p.networks))
	for i := range networks {
		name := "Network"
		if len(networks) > 1 {
			name = fmt.Sprint("Network ", i+1)
		}
		networks[i] = b.newSheet(name, name+": "+m.Shape(), "Read from the top down. Blue cells hold what was learnt: change one, and the prediction follows.")
	}
	output := b.newSheet("Output", "From outputs to the prediction", "The Predict sheet shows the result.")

	f.ask(p.columns)
	if slices.ContainsFunc(b.values.Of(answer), math.IsNaN) {
		return errors.New("the network's output for a typical row is not a number")
	}
	f.inputs.show(p.inputs)
	for i, s := range networks {
		s.show(p.networks[i])
	}
	output.show(answer)
	output.show(p.prediction)
	f.answer(p)
	return b.write(w)
}

func (b *book) newSheet(name, title, advice string) *sheet {
	s := &sheet{book: b, name: name, widths: []float64{38}}
	s.add(cell{style: titleStyle, value: title})
	s.add(cell{style: noteStyle, value: advice})
	s.add()
	b.sheets = append(b.sheets, s)
	return s
}

// countUses counts, for each array that a needs, the arrays that are made from it.
func (b *book) countUses(a *formula.Array) {
	b.uses[a]++
	if b.uses[a] == 1 {
		for _, arg := range a.Args {
			b.countUses(arg)
		}
	}
}
