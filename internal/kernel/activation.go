package kernel

import (
	"math"
	"slices"
)

func slopeAt(v, below float64) float64 {
	if v > 0 {
		return 1
	}
	return below
}

// Exp sets y = eˣ.
func Exp(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(math.Exp(v))
	}
}

// Log sets y = ln x.
func Log(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(math.Log(v))
	}
}

// Sigmoid sets y = 1/(1+e⁻ˣ).
func Sigmoid(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(1 / (1 + math.Exp(-v)))
	}
}

// SigmoidGrad sets dx to dy times the slope of Sigmoid.
func SigmoidGrad(dx, dy, y []float32) {
	for i := range dx {
		v := float64(y[i])
		dx[i] = dy[i] * float32(v*(1-v))
	}
}

// Tanh sets y = tanh x.
func Tanh(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(math.Tanh(v))
	}
}

// TanhGrad sets dx to dy times the slope of Tanh.
func TanhGrad(dx, dy, y []float32) {
	for i := range dx {
		v := float64(y[i])
		dx[i] = dy[i] * float32(1-v*v)
	}
}

// ReLU sets y = max(x, 0).
func ReLU(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(max(v, 0))
	}
}

// ReLUGrad sets dx to dy times the slope of ReLU.
func ReLUGrad(dx, dy, y []float32) {
	for i := range dx {
		v := float64(y[i])
		dx[i] = dy[i] * float32(slopeAt(v, 0))
	}
}

// SiLU sets y = x·sigmoid(x).
func SiLU(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(v / (1 + math.Exp(-v)))
	}
}

// SiLUGrad sets dx to dy times the slope of SiLU.
func SiLUGrad(dx, dy, x []float32) {
	for i := range dx {
		v := float64(x[i])
		dx[i] = dy[i] * float32((1+v/(1+math.Exp(v)))/(1+math.Exp(-v)))
	}
}

// GELU sets y = x·Φ(x).
func GELU(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(v * math.Erfc(-v/math.Sqrt2) / 2)
	}
}

// GELUGrad sets dx to dy times the slope of GELU.
func GELUGrad(dx, dy, x []float32) {
	for i := range dx {
		v := float64(x[i])
		dx[i] = dy[i] * float32(math.Erfc(-v/math.Sqrt2)/2+v*math.Exp(-v*v/2)/math.Sqrt(2*math.Pi))
	}
}

// Softplus sets y = ln(1+eˣ).
func Softplus(y, x []float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(max(v, 0) + math.Log1p(math.Exp(-math.Abs(v))))
	}
}

// SoftplusGrad sets dx to dy times the slope of Softplus.
func SoftplusGrad(dx, dy, x []float32) {
	for i := range dx {
		v := float64(x[i])
		dx[i] = dy[i] * float32(1/(1+math.Exp(-v)))
	}
}

// LeakyReLU sets y = x, or slope·x below 0.
func LeakyReLU(y, x []float32, slope float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(v * slopeAt(v, float64(slope)))
	}
}

// LeakyReLUGrad sets dx to dy times the slope of LeakyReLU.
func LeakyReLUGrad(dx, dy, x []float32, slope float32) {
	for i := range dx {
		v := float64(x[i])
		dx[i] = dy[i] * float32(slopeAt(v, float64(slope)))
	}
}

// ELU sets y = scale·x, or scale·alpha·(eˣ-1) below 0.
func ELU(y, x []float32, alpha, scale float32) {
	for i := range y {
		v := float64(x[i])
		y[i] = float32(float64(scale) * (max(v, 0) + float64(alpha)*math.Expm1(min(v, 0))))
	}
}

// ELUGrad sets dx to dy times the slope of ELU.
func ELUGrad(dx, dy, x []float32, alpha, scale float32) {
	for i := range dx {
		v := float64(x[i])
		dx[i] = dy[i] * float32(float64(scale)*slopeAt(v, float64(alpha)*math.Exp(v)))
	}
}

// Softmax turns each row of x, width long, into probabilities.
func Softmax(y, x []float32, width int) {
	for i := 0; i < len(y); i += width {
		y, x := y[i:i+width], x[i:i+width]
		top := slices.Max(x)
		for j := range y {
			y[j] = x[j] - top
		}
		Exp(y, y)
		Scale(y, y, 1/Sum(y))
	}
}

// SoftmaxGrad sets each row of dx to y·(dy - Σ dy·y).
func SoftmaxGrad(dx, dy, y []float32, width int) {
	for i := 0; i < len(dx); i += width {
		mean := Dot(dy[i:i+width], y[i:i+width])
		for j := i; j < i+width; j++ {
			dx[j] = y[j] * (dy[j] - mean)
		}
	}
}
