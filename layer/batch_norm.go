package layer

import (
	"gorgonia.org/tensor"

	"example.com/nnctl/internal/kernel"
	"example.com/nnctl/layer/formula"
)

func init() {
	Register("batch_norm", "standardises each input over the batch, then applies a learnt factor and bias", &BatchNorm{})
}

// BatchNorm is the batch normalisation of Ioffe and Szegedy (2015). Outside training it uses
// running averages of the batches' statistics. So does a training batch of one row, which has no
// variance and leaves the averages as they are.
type BatchNorm struct {
	Momentum float64 `json:"momentum" default:"0.1" above:"0" max:"1" doc:"the share of the running statistics that each batch replaces"`
	Epsilon  float64 `json:"epsilon" default:"1e-5" min:"1e-30" doc:"added to the variance, to keep the divisor above 0"`

	norm
	runningMean, runningVariance      *Param
	training                          bool
	mean, variance, inverseStd, spare []float32 // a number for each input
}

// Setup adds the parameters "weight" and "bias", and the state "running_mean" and "running_var".
func (l *BatchNorm) Setup(s *Setup, inputs int) (int, error) {
	l.norm, l.training = newNorm(s, inputs), s.Training()
	l.runningMean = s.State("running_mean", Fill(0), inputs)
	l.runningVariance = s.State("running_var", Fill(1), inputs)
	l.mean, l.variance = kernel.Alloc(inputs), kernel.Alloc(inputs)
	l.inverseStd, l.spare = kernel.Alloc(inputs), kernel.Alloc(inputs)
	return inputs, nil
}

// Forward computes x̂ = (x − mean) / √(variance + ε) down each column, and y = x̂ · weight + bias.
func (l *BatchNorm) Forward(x, y *tensor.Dense) {
	mean, variance := l.runningMean.Value, l.runningVariance.Value
	if rows := float64(Rows(x)); l.training && rows > 1 {
		mean, variance = l.measure(x)
		l.blend(l.runningMean, mean, 1)
		l.blend(l.runningVariance, variance, rows/(rows-1)) // the unbiased estimate
	}
	for i, v := range variance {
		l.inverseStd[i] = inverseStd(float64(v), l.Epsilon)
	}
	for r := range Rows(x) {
		standard := l.row(r)
		kernel.Sub(standard, Row(x, r), mean)
		kernel.Mul(standard, standard, l.inverseStd)
	}
	l.forward(y)
}

// Backward computes dx = (dy − mean(dy) − x̂ · mean(dy · x̂)) · weight / √(variance + ε). The two means
// are the way through the batch's statistics, so one row goes without them.
func (l *BatchNorm) Backward(_, _, dy, dx *tensor.Dense) {
	l.backward(dy)
	if dx == nil {
		return
	}
	copy(Floats(dx), Floats(dy))
	rows := Rows(dy)
	for r := range rows {
		g := Row(dx, r)
		if rows > 1 {
			kernel.Mul(l.spare, l.row(r), l.weight.Grad)
			kernel.Add(l.spare, l.spare, l.bias.Grad)
			kernel.AddScaled(g, l.spare, -1/float32(rows))
		}
		kernel.Mul(g, g, l.weight.Value)
		kernel.Mul(g, g, l.inverseStd)
	}
}

// Formula implements [Exportable].
func (l *BatchNorm) Formula(x *formula.Array) (*formula.Array, Layer) {
	return l.describe(x.Sub(l.runningMean.Const()), l.runningVariance.Const(), l.Epsilon), l
}

func (l *BatchNorm) measure(x *tensor.Dense) (mean, variance []float32) {
	// Summing the gaps to the first row keeps a large, steady column from drowning in rounding.
	first, share := Row(x, 0), 1/float32(Rows(x))
	clear(l.mean)
	for r := range Rows(x) {
		kernel.Sub(l.spare, Row(x, r), first)
		kernel.Add(l.mean, l.mean, l.spare)
	}
	kernel.Scale(l.mean, l.mean, share)
	kernel.Add(l.mean, l.mean, first)
	clear(l.variance)
	for r := range Rows(x) {
		kernel.Sub(l.spare, Row(x, r), l.mean)
		kernel.MulAdd(l.variance, l.spare, l.spare)
	}
	kernel.Scale(l.variance, l.variance, share)
	return l.mean, l.variance
}

// blend moves a running statistic towards factor times the batch's.
func (l *BatchNorm) blend(running *Param, batch []float32, factor float64) {
	kernel.Scale(running.Value, running.Value, float32(1-l.Momentum))
	kernel.AddScaled(running.Value, batch, float32(l.Momentum*factor))
}
