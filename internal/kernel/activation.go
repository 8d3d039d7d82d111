package kernel

import "math"

var (
	exp                      = expGo
	sigmoid, sigmoidGrad     = sigmoidGo, sigmoidGradGo
	tanh, tanhGrad           = tanhGo, tanhGradGo
	relu, reluGrad           = reluGo, reluGradGo
	leakyReLU, leakyReLUGrad = leakyReLUGo, leakyReLUGradGo
	elu, eluGrad             = eluGo, eluGradGo
	silu, siluGrad           = siluGo, siluGradGo
	gelu, geluGrad           = geluGo, geluGradGo
	softplus, softplusGrad   = softplusGo, softplusGradGo
)

// Exp sets y = eˣ, or 0 where x is below -87.
func Exp(y, x []float32) { exp(y, x[:len(y)]) }

func expGo(y, x []float32) {
	for i, v := range x {
		if v < -87 {
			y[i] = 0
		} else {
			y[i] = float32(math.Exp(float64(v)))
		}
	}
}

// Sigmoid sets y = 1/(1+e⁻ˣ).
func Sigmoid(y, x []float32) { sigmoid(y, x[:len(y)]) }

// SigmoidGrad sets dx to dy times the slope of Sigmoid where its output is y.
func SigmoidGrad(dx, dy, y []float32) { sigmoidGrad(dx, dy[:len(dx)], y[:len(dx)]) }

func sigmoidGo(y, x []float32) { apply(y, x, logistic) }

func sigmoidGradGo(dx, dy, y []float32) {
	chain(dx, dy, y, func(y float64) float64 { return y * (1 - y) })
}

// Tanh sets y = tanh x.
func Tanh(y, x []float32) { tanh(y, x[:len(y)]) }

// TanhGrad sets dx to dy times the slope of Tanh where its output is y.
func TanhGrad(dx, dy, y []float32) { tanhGrad(dx, dy[:len(dx)], y[:len(dx)]) }

func tanhGo(y, x []float32) { apply(y, x, math.Tanh) }

func tanhGradGo(dx, dy, y []float32) {
	chain(dx, dy, y, func(y float64) float64 { return 1 - y*y })
}

// ReLU sets y = max(x, 0).
func ReLU(y, x []float32) { relu(y, x[:len(y)]) }

// ReLUGrad sets dx to dy times the slope of ReLU where its output is y.
func ReLUGrad(dx, dy, y []float32) { reluGrad(dx, dy[:len(dx)], y[:len(dx)]) }

func reluGo(y, x []float32) {
	for i, v := range x {
		y[i] = max(v, 0)
	}
}

func reluGradGo(dx, dy, y []float32) {
	chain(dx, dy, y, func(y float64) float64 { return kink(y, 0) })
}

// LeakyReLU sets y = x, or slope·x below 0.
func LeakyReLU(y, x []float32, slope float32) { leakyReLU(y, x[:len(y)], slope) }

// LeakyReLUGrad sets dx to dy times the slope of LeakyReLU at x.
func LeakyReLUGrad(dx, dy, x []float32, slope float32) {
	leakyReLUGrad(dx, dy[:len(dx)], x[:len(dx)], slope)
}

func leakyReLUGo(y, x []float32, slope float32) {
	apply(y, x, func(x float64) float64 { return x * kink(x, float64(slope)) })
}

func leakyReLUGradGo(dx, dy, x []float32, slope float32) {
	chain(dx, dy, x, func(x float64) float64 { return kink(x, float64(slope)) })
}

// ELU sets y = scale·x, or scale·alpha·(eˣ-1) below 0.
func ELU(y, x []float32, alpha, scale float32) { elu(y, x[:len(y)], alpha, scale) }

// ELUGrad sets dx to dy times the slope of ELU at x.
func ELUGrad(dx, dy, x []float32, alpha, scale float32) {
	eluGrad(dx, dy[:len(dx)], x[:len(dx)], alpha, scale)
}

func eluGo(y, x []float32, alpha, scale float32) {
	apply(y, x, func(x float64) float64 {
		return float64(scale) * (max(x, 0) + float64(alpha)*math.Expm1(min(x, 0)))
	})
}

func eluGradGo(dx, dy, x []float32, alpha, scale float32) {
	chain(dx, dy, x, func(x float64) float64 {
		return float64(scale) * kink(x, float64(alpha)*math.Exp(x))
	})
}

// SiLU sets y = x·sigmoid(x).
func SiLU(y, x []float32) { silu(y, x[:len(y)]) }

// SiLUGrad sets dx to dy times the slope of SiLU at x.
func SiLUGrad(dx, dy, x []float32) { siluGrad(dx, dy[:len(dx)], x[:len(dx)]) }

func siluGo(y, x []float32) {
	apply(y, x, func(x float64) float64 { return x * logistic(x) })
}

func siluGradGo(dx, dy, x []float32) {
	chain(dx, dy, x, func(x float64) float64 {
		s := logistic(x)
		return s * (1 + x*(1-s))
	})
}

// GELU sets y = x·Φ(x), where Φ is the normal distribution function.
func GELU(y, x []float32) { gelu(y, x[:len(y)]) }

// GELUGrad sets dx to dy times the slope of GELU at x.
func GELUGrad(dx, dy, x []float32) { geluGrad(dx, dy[:len(dx)], x[:len(dx)]) }

func geluGo(y, x []float32) {
	apply(y, x, func(x float64) float64 { return x * normalBelow(x) })
}

func geluGradGo(dx, dy, x []float32) {
	chain(dx, dy, x, func(x float64) float64 {
		return normalBelow(x) + x*math.Exp(-x*x/2)/(math.Sqrt2*math.SqrtPi)
	})
}

// Softplus sets y = ln(1+eˣ).
func Softplus(y, x []float32) { softplus(y, x[:len(y)]) }

// SoftplusGrad sets dx to dy times the slope of Softplus at x.
func SoftplusGrad(dx, dy, x []float32) { softplusGrad(dx, dy[:len(dx)], x[:len(dx)]) }

func softplusGo(y, x []float32) {
	apply(y, x, func(x float64) float64 { return max(x, 0) + math.Log1p(math.Exp(-math.Abs(x))) })
}

func softplusGradGo(dx, dy, x []float32) { chain(dx, dy, x, logistic) }

// apply sets y = f(x).
func apply(y, x []float32, f func(float64) float64) {
	for i, v := range x {
		y[i] = flush(float32(f(float64(v))))
	}
}

// chain is the chain rule: dx = dy·slope(at).
func chain(dx, dy, at []float32, slope func(float64) float64) {
	for i, v := range at {
		dx[i] = flush(dy[i] * float32(slope(float64(v))))
	}
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

func normalBelow(x float64) float64 { return math.Erfc(-x/math.Sqrt2) / 2 }

// kink returns a slope that is 1 above 0 and below elsewhere.
func kink(x, below float64) float64 {
	switch {
	case x > 0:
		return 1
	case x <= 0:
		return below
	}
	return math.NaN()
}
