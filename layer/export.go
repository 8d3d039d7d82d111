package layer

import (
	"errors"
	"fmt"
	"reflect"

	"example.com/nnctl/layer/formula"
)

// Exportable is a layer that `nnctl export` can write, both as ONNX and as a spreadsheet.
type Exportable interface {
	// Formula describes what Forward makes of one row outside training. It also returns its
	// receiver, so that a layer that embeds another is never taken to compute the same.
	Formula(x *formula.Array) (y *formula.Array, receiver Layer)
}

// ErrNotExportable says that a layer has no Formula of its own.
var ErrNotExportable = errors.New("the layer cannot be exported, since it has no Formula method of its own; see layer.Exportable")

// Formula describes layers from..to-1. The result's Err names any that is not [Exportable].
func (c *Chain) Formula(x *formula.Array, from, to int) *formula.Array {
	for i := from; i < to && x.Err == nil; i++ {
		name := fmt.Sprintf("%s.%d (%s)", c.setup.path, i, Name(c.Layers[i]))
		if x = describe(c.Layers[i], x).Named(name); x.Err == nil && x.Width != c.Widths[i+1] {
			x.Err = fmt.Errorf("its Formula gives %d numbers, and its Setup %d", x.Width, c.Widths[i+1])
		}
		if _, named := errors.AsType[setupError](x.Err); x.Err != nil && !named {
			x.Err = setupError{fmt.Errorf("%s: %w", name, x.Err)}
		}
	}
	return x
}

func describe(l Layer, x *formula.Array) *formula.Array {
	kind := func(l Layer) reflect.Type { return reflect.Indirect(reflect.ValueOf(l)).Type() }
	if exportable, ok := l.(Exportable); ok {
		if y, receiver := exportable.Formula(x); receiver != nil && kind(receiver) == kind(l) {
			return y
		}
	}
	return formula.Fail(ErrNotExportable)
}

// Const returns the parameter's numbers for a formula, row by row.
func (p *Param) Const() *formula.Array {
	numbers := make([]float64, p.Len())
	for i := range numbers {
		numbers[i] = float64(p.Value[p.Index(i)])
	}
	return formula.Const(numbers...).Named(p.Name)
}
