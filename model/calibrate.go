package model

import (
	"context"
	"math"
	"slices"

	"example.com/nnctl/internal/kernel"
)

const minTemperature, maxTemperature = 0.1, 8

// averagingBlur is how much too mild the mean of many calibrated members is, as measured on test rows.
// It cannot be fitted, since no training row is new to all of them.
const averagingBlur = 0.12

// calibrate finds the temperature at which the members' logits for their validation rows have the least log loss.
func (r *run) calibrate(ctx context.Context) error {
	m := r.model
	classes := len(m.Encoding.Classes)
	rows := 0
	for _, l := range r.learners {
		rows += len(l.validation)
	}
	logits := make([]float32, 0, rows*classes) // a row for each validation row, less the true class's logit
	weights := make([]float64, 0, rows)
	var rivals float64 // the weighted sum of the largest such logit of a wrong class
	for _, l := range r.learners {
		a := m.averager(1, l.net.Values)
		a.logits = true
		out, err := a.run(ctx, r.examples, l.validation, r.team.Run)
		if err != nil {
			return err
		}
		for i, row := range l.validation {
			class := r.examples.truth.Class(row)
			if class < 0 {
				continue
			}
			z := out.values[i*m.Encoding.Outputs:][:m.Encoding.Outputs]
			if len(z) == 1 {
				z = []float32{0, z[0]}
			}
			rival := float32(-math.MaxFloat32)
			for other, logit := range z {
				if logits = append(logits, logit-z[class]); other != class {
					rival = max(rival, logit-z[class])
				}
			}
			rivals += r.examples.weight(row) * float64(rival)
			weights = append(weights, r.examples.weight(row))
		}
	}
	if len(weights) > 0 {
		sharpening := 1 + averagingBlur*(1-1/float64(len(r.learners)))
		m.Temperature = max(bestTemperature(logits, weights, classes, rivals)/sharpening, minTemperature)
	}
	return nil
}

// bestTemperature bisects on the slope of the log loss, which is convex in 1 / temperature. As in
// Platt's scaling, one row in n + 2 is taken to be of its likeliest wrong class, so that a few rows, all
// predicted rightly, cannot make the model certain.
func bestTemperature(logits []float32, weights []float64, classes int, rivals float64) float64 {
	low, high := float64(minTemperature), float64(maxTemperature)
	p := slices.Clone(logits)
	for high/low > 1.005 {
		middle := math.Sqrt(low * high)
		kernel.Scale(p, logits, float32(1/middle))
		kernel.Softmax(p, p, classes)
		slope := -rivals / float64(len(weights)+2)
		for i, weight := range weights {
			slope += weight * float64(kernel.Dot(p[i*classes:][:classes], logits[i*classes:][:classes]))
		}
		if slope > 0 {
			low = middle
		} else {
			high = middle
		}
	}
	return math.Sqrt(low * high)
}
