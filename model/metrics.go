package model

import (
	"math"
	"slices"

	"example.com/nnctl/data"
)

// Scores holds "rows", "loss" and metrics by name. A metric that the rows leave undefined is absent.
type Scores map[string]float64

// A Metric is a measure of a model's quality.
type Metric struct {
	// Name is the key in specs and Scores; Title is for people.
	Name, Title string
	// Task is the task that it is for, or "" for any.
	Task           data.Task
	HigherIsBetter bool

	slow bool
	of   func(*Evaluation) float64
}

var metrics = []*Metric{
	{Name: "loss", Title: "loss", of: func(e *Evaluation) float64 { return e.Loss }},
	{Name: "accuracy", Title: "accuracy", Task: data.Classification, HigherIsBetter: true, of: accuracy},
	{Name: "balanced_accuracy", Title: "balanced accuracy", Task: data.Classification, HigherIsBetter: true, of: balancedAccuracy},
	{Name: "f1", Title: "F1", Task: data.Classification, HigherIsBetter: true, of: f1},
	{Name: "auc", Title: "ROC AUC", Task: data.Classification, HigherIsBetter: true, of: auc, slow: true},
	{Name: "log_loss", Title: "log loss", Task: data.Classification, of: logLoss},
	{Name: "rmse", Title: "RMSE", Task: data.Regression, of: rmse},
	{Name: "mae", Title: "MAE", Task: data.Regression, of: mae},
	{Name: "r2", Title: "R²", Task: data.Regression, HigherIsBetter: true, of: r2},
}

// Metrics lists the metrics of a task, the loss first.
func Metrics(task data.Task) []*Metric {
	return slices.DeleteFunc(slices.Clone(metrics), func(m *Metric) bool { return m.Task != "" && m.Task != task })
}

// Headline names the metric that sums a task up.
func Headline(task data.Task) string { return Metrics(task)[1].Name }

func quickMetrics(task data.Task) []*Metric {
	return slices.DeleteFunc(Metrics(task), func(m *Metric) bool { return m.slow })
}

// metricNamed takes a name that the spec's parser has checked.
func metricNamed(name string) *Metric {
	return metrics[slices.IndexFunc(metrics, func(m *Metric) bool { return m.Name == name })]
}

// Of returns the metric's score, which is NaN if the rows leave it undefined.
func (m *Metric) Of(e *Evaluation) float64 { return m.of(e) }

// Cost returns the metric's score, signed so that lower is better.
func (m *Metric) Cost(scores Scores) float64 {
	if m.HigherIsBetter {
		return -scores[m.Name]
	}
	return scores[m.Name]
}

// ClassScore says how well one class is told from the rest. A share of no rows is 0.
type ClassScore struct {
	Label string `json:"label"`
	// Rows counts the rows of the class, and Predicted those that were taken for it.
	Rows      int     `json:"rows"`
	Predicted int     `json:"predicted"`
	Precision float64 `json:"precision"`
	Recall    float64 `json:"recall"`
	F1        float64 `json:"f1"`
}

// ByClass scores each of Labels.
func (e *Evaluation) ByClass() []ClassScore {
	scores, hits := make([]ClassScore, len(e.Labels)), make([]float64, len(e.Labels))
	for i, class := range e.TrueClasses {
		scores[class].Rows++
		scores[e.Classes[i]].Predicted++
		if class == e.Classes[i] {
			hits[class]++
		}
	}
	for class := range scores {
		s := &scores[class]
		s.Label = e.Labels[class]
		s.Precision = hits[class] / float64(max(s.Predicted, 1))
		s.Recall = hits[class] / float64(max(s.Rows, 1))
		s.F1 = 2 * hits[class] / float64(max(s.Rows+s.Predicted, 1))
	}
	return scores
}

// mean averages the values of f that are not NaN.
func mean(n int, f func(i int) float64) float64 {
	sum, count := 0.0, 0.0
	for i := range n {
		if x := f(i); !math.IsNaN(x) {
			sum, count = sum+x, count+1
		}
	}
	return sum / count
}

func accuracy(e *Evaluation) float64 {
	hits := 0
	for i, class := range e.TrueClasses {
		if class == e.Classes[i] {
			hits++
		}
	}
	return float64(hits) / float64(len(e.Rows))
}

// balancedAccuracy is the mean recall of the classes that have rows.
func balancedAccuracy(e *Evaluation) float64 {
	present := slices.DeleteFunc(e.ByClass(), func(s ClassScore) bool { return s.Rows == 0 })
	return mean(len(present), func(i int) float64 { return present[i].Recall })
}

// f1 is that of the second of two classes, or else the mean over the classes that occur.
func f1(e *Evaluation) float64 {
	scores := e.ByClass()
	if e.known() == 2 {
		return scores[1].F1
	}
	scores = slices.DeleteFunc(scores, func(s ClassScore) bool { return s.Rows+s.Predicted == 0 })
	return mean(len(scores), func(i int) float64 { return scores[i].F1 })
}

// logLoss takes no probability as less than float32 can tell from certainty.
func logLoss(e *Evaluation) float64 {
	const least = 1e-7
	known := e.known()
	return mean(len(e.Rows), func(i int) float64 {
		p := least
		if class := e.TrueClasses[i]; class < known {
			p = max(p, float64(e.Probabilities[i*known+class]))
		}
		return -math.Log(p)
	})
}

// auc is that of the second of two classes, or else the mean of each class's against the rest.
func auc(e *Evaluation) float64 {
	if e.known() == 2 {
		return e.ClassAUC(1)
	}
	return mean(e.known(), e.ClassAUC)
}

// ClassAUC is the chance that a row of the class outranks another row, a tie counting half.
func (e *Evaluation) ClassAUC(class int) float64 {
	known := e.known()
	rank := func(i int) uint32 { return math.Float32bits(e.Probabilities[i*known+class]) } // sorts as the probability does
	var inside []uint32
	for i, c := range e.TrueClasses {
		if c == class {
			inside = append(inside, rank(i))
		}
	}
	slices.Sort(inside)
	halves := 0
	for i, c := range e.TrueClasses {
		if c != class {
			below := countBelow(inside, rank(i))
			notAbove := below
			if below < len(inside) && inside[below] == rank(i) {
				notAbove = countBelow(inside, rank(i)+1)
			}
			halves += 2*len(inside) - below - notAbove
		}
	}
	return float64(halves) / (2 * float64(len(inside)) * float64(len(e.Rows)-len(inside)))
}

// countBelow is a binary search without branches, half of which would be mispredicted.
func countBelow(sorted []uint32, x uint32) (count int) {
	for left := len(sorted); left > 0; left /= 2 {
		less := int((int64(sorted[count+left/2]) - int64(x)) >> 63) // all ones or 0
		count += less & (left - left/2)
	}
	return count
}

func squaredError(e *Evaluation) float64 {
	return mean(len(e.Numbers), func(i int) float64 { return square(e.Numbers[i] - e.TrueNumbers[i]) })
}

func square(x float64) float64 { return x * x }

func rmse(e *Evaluation) float64 { return math.Sqrt(squaredError(e)) }

func mae(e *Evaluation) float64 {
	return mean(len(e.Numbers), func(i int) float64 { return math.Abs(e.Numbers[i] - e.TrueNumbers[i]) })
}

// r2 is the share of a target's variance that is explained, averaged over the targets that vary.
func r2(e *Evaluation) float64 {
	return mean(len(e.Numbers)/len(e.Rows), func(target int) float64 {
		one := e.Target(target)
		y := one.TrueNumbers
		if slices.Min(y) == slices.Max(y) {
			return math.NaN()
		}
		centre := mean(len(y), func(i int) float64 { return y[i] })
		return 1 - squaredError(one)/mean(len(y), func(i int) float64 { return square(y[i] - centre) })
	})
}
