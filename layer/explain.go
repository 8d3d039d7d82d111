package layer

import (
	"fmt"
	"strings"
)

// This file holds the formulas that `nnctl trace` prints beside a layer's numbers. They are only
// text. A layer that has none is shown by its inputs, outputs and gradients.

// Weighted is a layer of neurons, each of which sums its weighted inputs and its bias.
type Weighted interface {
	// Neurons returns the weights, with a row for each neuron, and the biases or nil.
	Neurons() (weight, bias *Param)
}

// Explained is a layer that can write down what it computes.
type Explained interface {
	// Explain takes names for the inputs and outputs. It returns the formula of output j, and those
	// of its derivatives with respect to each input that it depends on.
	Explain(x, y []string, j int) (value string, slopes map[int]string)
}

// Neurons implements [Weighted].
func (d *Dense) Neurons() (weight, bias *Param) { return d.weight, d.bias }

// elementwise explains an output that depends on one input, by formulas in $x and $y.
func elementwise(x, y []string, j int, value, slope string) (string, map[int]string) {
	named := strings.NewReplacer("$x", x[j], "$y", y[j])
	return named.Replace(value), map[int]string{j: named.Replace(slope)}
}

// Explain implements [Explained].
func (Sigmoid) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "σ($x)", "$y(1 − $y)")
}

// Explain implements [Explained].
func (Tanh) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "tanh($x)", "1 − $y²")
}

// Explain implements [Explained].
func (ReLU) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "max($x, 0)", "1 if $x > 0 else 0")
}

// Explain implements [Explained].
func (l LeakyReLU) Explain(x, y []string, j int) (string, map[int]string) {
	slope := fmt.Sprint(*l.Slope)
	return elementwise(x, y, j, "$x if $x > 0 else "+slope+"·$x", "1 if $x > 0 else "+slope)
}

// Explain implements [Explained].
func (l ELU) Explain(x, y []string, j int) (string, map[int]string) {
	alpha := fmt.Sprint(l.Alpha)
	return elementwise(x, y, j, "$x if $x > 0 else "+alpha+"·(exp($x) − 1)", "1 if $x > 0 else "+alpha+"·exp($x)")
}

// Explain implements [Explained].
func (SELU) Explain(x, y []string, j int) (string, map[int]string) {
	above, below := fmt.Sprintf("%.6f", seluScale), fmt.Sprintf("%.6f", seluScale*seluAlpha)
	return elementwise(x, y, j, above+"·$x if $x > 0 else "+below+"·(exp($x) − 1)", above+" if $x > 0 else "+below+"·exp($x)")
}

// Explain implements [Explained].
func (GELU) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "$x·Φ($x)", "Φ($x) + $x·φ($x)")
}

// Explain implements [Explained].
func (SiLU) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "$x·σ($x)", "σ($x) + $y(1 − σ($x))")
}

// Explain implements [Explained].
func (Softplus) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "ln(1 + exp($x))", "σ($x)")
}

// Explain implements [Explained].
func (*Dropout) Explain(x, y []string, j int) (string, map[int]string) {
	return elementwise(x, y, j, "$x·mask", "mask")
}

// Explain implements [Explained].
func (Softmax) Explain(x, y []string, j int) (string, map[int]string) {
	slopes := map[int]string{}
	for i := range x {
		slopes[i] = "−" + y[j] + "·" + y[i]
	}
	slopes[j] = y[j] + "(1 − " + y[j] + ")"
	return "exp(" + x[j] + ") / (exp(" + strings.Join(x, ") + exp(") + "))", slopes
}
