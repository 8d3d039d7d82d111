//go:build !purego

package kernel

// Every arm64 CPU has NEON.
func init() {
	add, sub, mul, mulAdd = addNEON, subNEON, mulNEON, mulAddNEON
	scale, addScaled = scaleNEON, addScaledNEON
	sum, dot, sumSquares = sumNEON, dotNEON, sumSquaresNEON

	exp = expNEON
	sigmoid, sigmoidGrad = sigmoidNEON, sigmoidGradNEON
	tanh, tanhGrad = tanhNEON, tanhGradNEON
	relu, reluGrad = reluNEON, reluGradNEON
	leakyReLU, leakyReLUGrad = leakyReLUNEON, leakyReLUGradNEON
	elu, eluGrad = eluNEON, eluGradNEON
	silu, siluGrad = siluNEON, siluGradNEON
	gelu, geluGrad = geluNEON, geluGradNEON
	softplus, softplusGrad = softplusNEON, softplusGradNEON
	dropout = dropoutNEON
	subtractMax, normalize, softmaxGrad = subtractMaxNEON, normalizeNEON, softmaxGradNEON
	crossEntropy = crossEntropyNEON

	sgd, momentum, adam = sgdNEON, momentumNEON, adamNEON
	rmsProp, rprop = rmsPropNEON, rpropNEON

	multiplyStrip, addPanelRows = multiplyStripNEON, addPanelRowsNEON
	copyRows, transpose = copyRowsNEON, transposeNEON
	forwardRow, backwardRow = forwardRowNEON, backwardRowNEON
}

func addNEON(dst, a, b []float32)
func subNEON(dst, a, b []float32)
func mulNEON(dst, a, b []float32)
func mulAddNEON(dst, a, b []float32)
func scaleNEON(dst, a []float32, k float32)
func addScaledNEON(dst, a []float32, k float32)
func sumNEON(a []float32) float32
func dotNEON(a, b []float32) float32
func sumSquaresNEON(a []float32) float64

func expNEON(y, x []float32)
func sigmoidNEON(y, x []float32)
func sigmoidGradNEON(dx, dy, y []float32)
func tanhNEON(y, x []float32)
func tanhGradNEON(dx, dy, y []float32)
func reluNEON(y, x []float32)
func reluGradNEON(dx, dy, y []float32)
func leakyReLUNEON(y, x []float32, slope float32)
func leakyReLUGradNEON(dx, dy, x []float32, slope float32)
func eluNEON(y, x []float32, alpha, scale float32)
func eluGradNEON(dx, dy, x []float32, alpha, scale float32)
func siluNEON(y, x []float32)
func siluGradNEON(dx, dy, x []float32)
func geluNEON(y, x []float32)
func geluGradNEON(dx, dy, x []float32)
func softplusNEON(y, x []float32)
func softplusGradNEON(dx, dy, x []float32)
func dropoutNEON(y, x []float32, seed uint32, limit, factor float32)
func subtractMaxNEON(y, x []float32, width int)
func normalizeNEON(y []float32, width int)
func softmaxGradNEON(dx, dy, y []float32, width int)
func crossEntropyNEON(losses []float64, gradient, y, x, target []float32, width int, kept, spread float32)

func sgdNEON(w, g []float32, rate, decay float32)
func momentumNEON(w, g, velocity []float32, o MomentumStep)
func adamNEON(w, g, m, v []float32, o AdamStep)
func rmsPropNEON(w, g, square, velocity []float32, o RMSPropStep)
func rpropNEON(w, g, previous, step []float32, o RpropStep)

func multiplyStripNEON(s *strip)
func addPanelRowsNEON(sums []float32, s *strip)
func copyRowsNEON(dst, src []float32, dstStride, srcStride, rows, cols int)
func transposeNEON(dst, src []float32, dstStride, srcStride, rows, cols int)
func forwardRowNEON(f *Affine, x, y *float32)
func backwardRowNEON(f *Affine, x, dy, dx *float32)
