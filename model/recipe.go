package model

import (
	"cmp"
	"math"

	"example.com/nnctl/data"
	"example.com/nnctl/internal/numeric"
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

// A budget is what an effort buys for a table of ordinary size.
type budget struct {
	units, folds int
	length       float64 // multiplies the number of epochs
}

var budgets = map[Effort]budget{
	Quick:    {units: 64, folds: 4, length: 0.4},
	Standard: {units: 128, folds: 6, length: 1},
	Thorough: {units: 192, folds: 10, length: 1.5},
}

const (
	fewestToHoldOut = 12 // rows; with fewer, a fold says nothing and each row is needed
	fewRows         = 1500
	manyRows        = 100000 // from here on, width pays better than members
)

// A recipe chooses a network and its training by the size of the table. docs/recipe.md gives the reasons.
type recipe struct {
	budget
	*data.Problem
	rows                    float64 // to train on
	columns, numeric, depth int
	errors                  float64 // their usual size at the start, which penalties must keep in proportion to
}

// withRecipe fills in what a spec without layers leaves open. The result is an ordinary spec.
func withRecipe(s Spec, p *data.Problem) Spec {
	r := newRecipe(p, cmp.Or(s.Effort, Standard))
	r.encode(s.Data)
	s.Effort, s.Data, s.Layers = "", p.Spec, r.layers()
	reach, spread := p.Bulk()
	if s.Loss == nil && spread < 0.25 && s.Data.Scale != data.Unscaled { // a few wild targets would drown the rest
		s.Loss, r.errors = loss.Huber{Delta: rounded(reach)}, spread
	}
	if s.Optimizer == nil {
		s.Optimizer = &optim.AdamW{LearningRate: 0.1, Moments: optim.Moments{Beta2: 0.95}, WeightDecay: new(r.decay())}
		s.Training.Groups = append(r.groups(), s.Training.Groups...)
	}
	if r.Classes != nil {
		s.Loss = cmp.Or[loss.Loss](s.Loss, loss.CrossEntropy{LabelSmoothing: 0.02})
	}
	r.pace(&s.Training, s.Optimizer)
	if r.rows < fewestToHoldOut && s.Ensemble == nil {
		r.holdNothingOut(&s.Data)
		return s
	}
	s.Ensemble = cmp.Or(s.Ensemble, &Ensemble{Folds: r.folds})
	s.Training.EarlyStopping = cmp.Or(s.Training.EarlyStopping, &EarlyStopping{Patience: max(s.Training.MaxEpochs/3, 5), Tolerance: 0.02})
	s.Training.Calibrate = s.Training.Calibrate || r.Classes != nil
	return s
}

func newRecipe(p *data.Problem, effort Effort) *recipe {
	r := &recipe{budget: budgets[effort], Problem: p, errors: 1, depth: 2}
	share := cmp.Or(cmp.Or(p.Spec.Split, &data.Split{}).Train, 1)
	r.rows = math.Ceil(float64(len(p.Rows)) * share)
	for _, field := range p.Schema.With(data.Input) {
		if r.columns++; field.Kind == data.Numeric || field.Kind == data.Date {
			r.numeric++
		}
	}
	switch {
	case r.rows < fewRows:
		r.folds = r.folds / 3 * 4 // so that each member has more of them
	case r.rows >= manyRows:
		r.units, r.depth, r.folds = r.units*3/2, 3, max(r.folds/4*2, 4)
	case r.rows >= 5000 && len(r.Classes) >= 10:
		r.units = r.units * 3 / 2
	}
	r.folds = max(min(r.folds, int(float64(p.Groups())*share)), 2)
	return r
}

// encode sets what the given data section leaves open.
func (r *recipe) encode(given data.Spec) {
	d := &r.Spec
	if d.Scale = cmp.Or(given.Scale, data.Robust); d.Scale == data.Unscaled {
		return
	}
	d.Clip = cmp.Or(d.Clip, 3)
	// A class says less than a number about where a curve bends, so a few rows of classes get no curves.
	if bins := int(min(r.rows/20, max(16, r.rows/100), 128)); bins > 1 && r.numeric > 0 && (r.Classes == nil || r.rows >= fewRows) {
		d.Bins = cmp.Or(d.Bins, bins)
	}
}

func (r *recipe) layers() (layers []layer.Layer) {
	if r.Spec.Bins > 0 {
		layers = append(layers, &layer.Curves{Units: min(max(128/max(r.numeric, 1), 1), 4), Pieces: r.Spec.Bins})
	}
	layers = append(layers, &layer.Scale{})
	dropout := min(max(7/math.Sqrt(r.rows), 0.05), 0.25)
	if r.Classes == nil {
		dropout = min(dropout, 0.1)
	}
	for range r.depth {
		layers = append(layers, &layer.Dense{Units: r.units, Init: layer.Normal{}, BiasInit: layer.Normal{Std: 1}}, layer.SiLU{})
		if r.rows < manyRows {
			layers = append(layers, &layer.Dropout{Rate: new(rounded(dropout))})
		}
	}
	if r.Classes == nil {
		return append(layers, &layer.Dense{Units: len(r.Spec.Target), Init: layer.Zeros{}})
	}
	return append(layers, &layer.Dense{Units: len(r.Classes), Init: layer.Zeros{}}, layer.Softmax{})
}

// decay is stronger for fewer rows, but less so in a regression, which may have next to no noise.
func (r *recipe) decay() float64 {
	most := 0.08
	if r.Classes == nil {
		most = 0.02
	}
	return rounded(min(2/math.Sqrt(r.rows), most))
}

// groups has the inputs' factors learn fast, under a penalty that grows with the columns that might
// be noise. The curves learn slowly unless there are rows enough to place their bends.
func (r *recipe) groups() []Group {
	groups := []Group{
		{Match: "factor", Rate: new(6.0), L1: rounded(3e-4 * r.errors * float64(min(r.columns, 60)) / math.Sqrt(r.rows+300))},
		{Match: "weight", ByFanIn: true},
		{Match: "bias", Rate: new(0.1), Decay: new(0.0)},
	}
	if r.Spec.Bins > 0 {
		groups = append(groups, Group{Match: "rise", Rate: new(rounded(min(max(r.rows/1500, 0.2), 1.2)))})
	}
	return groups
}

// pace sets the batches, the epochs and the schedule. Epochs grow fewer with the rows, but more
// slowly than the rows grow, so a larger table always gets more work.
func (r *recipe) pace(t *Training, o optim.Optimizer) {
	stepsInEpoch := 1.0
	if _, ok := o.(optim.FullBatch); !ok {
		size := min(max(int(r.rows)/8, 8), 128)
		if r.rows >= manyRows {
			size = 512
		}
		t.BatchSize = cmp.Or(t.BatchSize, size)
		stepsInEpoch = math.Ceil(r.rows * (1 - 1/float64(r.folds)) / float64(t.BatchSize))
	}
	epochs := max(min(40*math.Pow(20000/r.rows, 0.4), 150), 1000/stepsInEpoch)
	t.MaxEpochs = cmp.Or(t.MaxEpochs, int(math.Ceil(epochs*r.length)))
	t.Schedule = cmp.Or[optim.Schedule](t.Schedule, optim.Cosine{WarmupEpochs: float64(t.MaxEpochs) / 20, Floor: 0.1})
	t.AverageEpochs = cmp.Or(t.AverageEpochs, float64(t.MaxEpochs)/10)
}

// holdNothingOut has one network learn from all the rows, unless the spec shares them out itself.
func (r *recipe) holdNothingOut(d *data.Spec) {
	if d.Split = cmp.Or(d.Split, &data.Split{}); d.Split.Train+d.Split.Validation+d.Split.Test == 0 {
		d.Split.Train = 1
		r.Notes = append(r.Notes, "there are too few rows to hold any out, so the score says nothing about new rows")
	}
}

// rounded keeps two digits, for a spec that reads well.
func rounded(x float64) float64 { return numeric.Rounded(x, 2) }
