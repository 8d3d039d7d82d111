package kernel

import (
	"math"
	"slices"
)

// These work on rows of width numbers.
var (
	subtractMax  = subtractMaxGo
	normalize    = normalizeGo
	softmaxGrad  = softmaxGradGo
	crossEntropy = crossEntropyGo
)

// Softmax turns each row of x, width numbers long, into probabilities.
func Softmax(y, x []float32, width int) {
	checkRows(y, width)
	subtractMax(y, x[:len(y)], width)
	exp(y, y) // all rows in one pass, so that narrow ones fill the vectors too
	normalize(y, width)
}

// SoftmaxGrad sets each row of dx to y·(dy - Σ dy·y).
func SoftmaxGrad(dx, dy, y []float32, width int) {
	checkRows(dx, width)
	softmaxGrad(dx, dy[:len(dx)], y[:len(dx)], width)
}

// CrossEntropy takes rows of logits x, their Softmax y, and targets, which it
// smooths to t = kept·target + spread. It sets each row's loss to -Σ t·ln y, and
// its gradient with respect to x to y - t.
func CrossEntropy(losses []float64, gradient, y, x, target []float32, width int, kept, spread float32) {
	n := len(losses) * width
	checkRows(y[:n], width)
	crossEntropy(losses, gradient[:n], y[:n], x[:n], target[:n], width, kept, spread)
}

func checkRows(s []float32, width int) {
	if width < 1 || len(s)%width != 0 {
		panic("kernel: slice does not hold whole rows")
	}
}

func subtractMaxGo(y, x []float32, width int) {
	for start := 0; start < len(y); start += width {
		top := slices.Max(x[start : start+width])
		for i := start; i < start+width; i++ {
			y[i] = x[i] - top
		}
	}
}

func normalizeGo(y []float32, width int) {
	for row := range slices.Chunk(y, width) {
		total := sumGo(row)
		for i, v := range row {
			row[i] = flush(v / total)
		}
	}
}

func softmaxGradGo(dx, dy, y []float32, width int) {
	for start := 0; start < len(dx); start += width {
		mean := dotGo(dy[start:start+width], y[start:])
		for i := start; i < start+width; i++ {
			dx[i] = flush(y[i] * (dy[i] - mean))
		}
	}
}

// For any class k, -ln yᵢ = (xₖ - xᵢ) - ln yₖ. The likeliest class's y is never tiny.
func crossEntropyGo(losses []float64, gradient, y, x, target []float32, width int, kept, spread float32) {
	for r := range losses {
		start, end := r*width, (r+1)*width
		top, loss := slices.Max(x[start:end]), -math.Log(float64(slices.Max(y[start:end])))
		for i := start; i < end; i++ {
			t := kept*target[i] + spread
			loss += float64(t * (top - x[i]))
			gradient[i] = y[i] - t
		}
		losses[r] = loss
	}
}
