package loss

import "fmt"

// Explained is a loss that can write down what it computes, for `nnctl trace` to print.
type Explained interface {
	// Explain takes names for one of a row's targets and its output, and the number of outputs. It
	// returns their term of the loss, and the formula of the Gradient at that place.
	Explain(target, output string, outputs int) (term, slope string)
}

// Explain implements [Explained].
func (HalfSquaredError) Explain(target, output string, _ int) (term, slope string) {
	return "½ (" + target + " − " + output + ")²", output + " − " + target
}

// Explain implements [Explained].
func (MeanSquaredError) Explain(target, output string, outputs int) (term, slope string) {
	return over("("+target+" − "+output+")²", outputs), over("2·("+output+" − "+target+")", outputs)
}

// Explain implements [Explained].
func (MeanAbsoluteError) Explain(target, output string, outputs int) (term, slope string) {
	return over("abs("+target+" − "+output+")", outputs), over("sign("+output+" − "+target+")", outputs)
}

// Explain implements [Explained].
func (h Huber) Explain(target, output string, outputs int) (term, slope string) {
	gap := output + " − " + target
	term = fmt.Sprintf("(%[2]v·(abs(%[1]s) − %[3]v) if abs(%[1]s) > %[2]v else ½ (%[1]s)²)", gap, h.Delta, h.Delta/2)
	return over(term, outputs), over(fmt.Sprintf("min(max(%s, −%v), %[2]v)", gap, h.Delta), outputs)
}

// Explain implements [Explained].
func (c CrossEntropy) Explain(target, output string, outputs int) (term, slope string) {
	if s := c.LabelSmoothing; s > 0 {
		target = fmt.Sprintf("(%.6g·%s + %.6g)", 1-s, target, s/float64(max(outputs, 2)))
	}
	term = "−" + target + "·ln(" + output + ")"
	if outputs == 1 {
		term += " − (1 − " + target + ")·ln(1 − " + output + ")"
	}
	return term, output + " − " + target
}

// over writes one output's share of a mean.
func over(formula string, outputs int) string {
	if outputs == 1 {
		return formula
	}
	return fmt.Sprint(formula, " / ", outputs)
}
