package layer

import (
	"math"

	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

// A norm is what [LayerNorm] and [BatchNorm] share: once x is standardised to x̂, y = x̂ · weight + bias.
type norm struct {
	weight, bias *Param
	width        int
	standard     []float32 // x̂, kept for Backward
}

func newNorm(s *Setup, width int) norm {
	return norm{s.Param("weight", Fill(1), width), s.Param("bias", Fill(0), width), width, s.Scratch(width)}
}

func (n *norm) row(r int) []float32 { return n.standard[r*n.width:][:n.width] }

func (n *norm) forward(y *tensor.Dense) {
	for r := range Rows(y) {
		out := Row(y, r)
		kernel.Mul(out, n.row(r), n.weight.Value)
		kernel.Add(out, out, n.bias.Value)
	}
}

// backward computes ∂E/∂weight = Σ dy · x̂ and ∂E/∂bias = Σ dy.
func (n *norm) backward(dy *tensor.Dense) {
	clear(n.weight.Grad)
	clear(n.bias.Grad)
	for r := range Rows(dy) {
		gradient := Row(dy, r)
		kernel.MulAdd(n.weight.Grad, gradient, n.row(r))
		kernel.Add(n.bias.Grad, n.bias.Grad, gradient)
	}
}

func inverseStd(variance, epsilon float64) float32 { return float32(1 / math.Sqrt(variance+epsilon)) }

// describe is the formula for y, from x less its mean.
func (n *norm) describe(centred, variance *formula.Array, epsilon float64) *formula.Array {
	return centred.Div(variance.Add(formula.Const(epsilon)).Sqrt()).Mul(n.weight.Const()).Add(n.bias.Const())
}
