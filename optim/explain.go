package optim

import "fmt"

// Explained is an optimizer that can write down its step, for `nnctl trace` to print.
type Explained interface {
	// Explain returns formulas for what becomes of a weight w, whose gradient is ∂E/∂w. What the
	// optimizer remembers starts at 0.
	Explain() []string
}

// Explain implements [Explained].
func (o *SGD) Explain() []string {
	rate, gradient := fmt.Sprint("η = ", o.LearningRate), decayed(o.WeightDecay)
	if o.Momentum == 0 {
		return []string{"w ← w − η · " + gradient, rate}
	}
	velocity := fmt.Sprintf("%v·v + %s", o.Momentum, gradient)
	if o.Nesterov {
		return []string{"v ← " + velocity, "w ← w − η · (" + velocity + ")", rate}
	}
	return []string{"v ← " + velocity, "w ← w − η · v", rate}
}

// Explain implements [Explained].
func (o *Adam) Explain() []string { return o.explain(o.LearningRate, decayed(o.WeightDecay), "w") }

// Explain implements [Explained].
func (o *AdamW) Explain() []string {
	return o.explain(o.LearningRate, decayed(0), fmt.Sprintf("(1 − %v·η)·w", *o.WeightDecay))
}

func (m *Moments) explain(rate float64, gradient, kept string) []string {
	return []string{
		"g = " + gradient,
		fmt.Sprintf("m ← %v·m + %.6g·g", *m.Beta1, 1-*m.Beta1),
		fmt.Sprintf("v ← %v·v + %.6g·g²", m.Beta2, 1-m.Beta2),
		fmt.Sprintf("w ← %s − η · (m / (1 − %v^step)) / (√(v / (1 − %v^step)) + %v)", kept, *m.Beta1, m.Beta2, m.Epsilon),
		fmt.Sprint("η = ", rate),
	}
}

func decayed(decay float64) string {
	if decay == 0 {
		return "∂E/∂w"
	}
	return fmt.Sprintf("(∂E/∂w + %v·w)", decay)
}
