package model

import (
	"cmp"

	"example.com/nnctl/data"
	"example.com/nnctl/layer"
	"example.com/nnctl/loss"
	"example.com/nnctl/optim"
)

// Effort trades the default recipe's time for its quality.
type Effort string

// The efforts.
const (
	Quick    Effort = "quick"
	Standard Effort = "standard"
	Thorough Effort = "thorough"
)

// withRecipe fills in what a spec without layers leaves open. The result is an ordinary spec.
func withRecipe(s Spec, p *data.Problem) Spec {
	rows := len(p.Rows)
	p.Spec.Scale = cmp.Or(s.Data.Scale, data.Robust)
	if p.Spec.Scale != data.Unscaled {
		p.Spec.Clip, p.Spec.Bins = cmp.Or(s.Data.Clip, 3), cmp.Or(s.Data.Bins, min(16, rows/200))
		p.Spec.BinScale = cmp.Or(s.Data.BinScale, 0.3)
	}
	s.Data = p.Spec

	s.Layers = []layer.Layer{&layer.Scale{}}
	for range 3 {
		s.Layers = append(s.Layers, &layer.Dense{Units: 96, Init: layer.Normal{}, BiasInit: layer.Normal{Std: 1}}, layer.SiLU{})
	}
	if p.Spec.Task == data.Classification {
		s.Layers = append(s.Layers, &layer.Dense{Units: len(p.Classes), Init: layer.Zeros{}}, layer.Softmax{})
		s.Loss = cmp.Or[loss.Loss](s.Loss, loss.CrossEntropy{LabelSmoothing: 0.05})
		s.Training.Calibrate = true
	} else {
		s.Layers = append(s.Layers, &layer.Dense{Units: len(p.Spec.Target), Init: layer.Zeros{}})
	}
	t := &s.Training
	if s.Optimizer == nil {
		s.Optimizer = &optim.AdamW{LearningRate: 0.1, Moments: optim.Moments{Beta2: 0.95}, WeightDecay: new(0.02)}
		t.Groups = append(t.Groups, Group{Match: "factor", Rate: new(6.0)}, Group{Match: "weight", ByFanIn: true}, Group{Match: "bias", Rate: new(0.1), Decay: new(0.0)})
	}
	t.Schedule = cmp.Or[optim.Schedule](t.Schedule, &optim.Cycles{})
	t.BatchSize = cmp.Or(t.BatchSize, min(128, max(rows/8, 8)))
	steps := rows*4/5/t.BatchSize + 1
	length := map[Effort]int{Quick: 1, Standard: 4, Thorough: 16}[cmp.Or(s.Effort, Standard)]
	t.MaxEpochs = cmp.Or(t.MaxEpochs, min(max(48, 1200/steps), 6000/steps)*length/4+1)
	s.Effort = ""
	s.Ensemble = cmp.Or(s.Ensemble, &Ensemble{Folds: min(5, max(rows, 2))})
	return s
}
