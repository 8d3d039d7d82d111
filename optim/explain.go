package optim

import "fmt"

// Explained is an optimizer that can write down its step, for `nnctl trace` to print.
type Explained interface {
	// Explain returns formulas for what becomes of a weight w, whose gradient is ∂E/∂w.
	Explain() []string
}

// Explain implements [Explained].
func (o *SGD) Explain() []string {
	rate, direction := fmt.Sprint("η = ", o.LearningRate), "∂E/∂w"
	if o.WeightDecay > 0 {
		direction = fmt.Sprintf("(∂E/∂w + %v·w)", o.WeightDecay)
	}
	if o.Momentum == 0 {
		return []string{"w ← w − η · " + direction, rate}
	}
	velocity := fmt.Sprintf("%v·v + %s", o.Momentum, direction)
	if o.Nesterov {
		return []string{"v ← " + velocity, "w ← w − η · (" + velocity + ")", rate}
	}
	return []string{"v ← " + velocity, "w ← w − η · v", rate}
}
