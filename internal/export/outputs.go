package export

import (
	"example.com/nnctl/data"
	"example.com/nnctl/layer/formula"
)

// describeOutputs averages the networks, and decodes the result as [model.Model.Predict] does.
// Outputs that are probabilities already need no holding in range.
func (p *plan) describeOutputs(areProbabilities bool) {
	y := p.networks[0]
	for _, other := range p.networks[1:] {
		y = y.Add(other)
	}
	if n := len(p.networks); n > 1 {
		y = y.Div(formula.Const(float64(n))).Named("mean of the networks")
	} else {
		y = y.Named("the network's output")
	}
	if p.Task == data.Regression {
		var factors, centers []float64
		for _, scale := range p.TargetScales {
			factors, centers = append(factors, scale.Factor), append(centers, scale.Center)
		}
		p.prediction = y.Div(formula.Const(factors...)).Add(formula.Const(centers...)).Named("in the target's units", p.Targets...)
		return
	}
	const chosen = "the class chosen, from 0"
	held := y
	if !areProbabilities {
		held = clamp(y, 0, 1).Named("held between 0 and 1")
	}
	p.prediction, p.probabilities = y.ArgMax().Named(chosen), held
	if p.Outputs == 1 {
		p.prediction, p.probabilities = y.IfLess(formula.Const(0.5), zero, one).Named(chosen), formula.Join(one.Sub(held), held)
	} else if !areProbabilities {
		sum := held.Sum().Named("sum")
		p.probabilities = sum.IfEqual(zero, p.prediction.IfEqual(upTo(p.Outputs), one, zero), held.Div(sum))
	}
	p.probabilities = p.probabilities.Named("probabilities", p.Classes...)
}
