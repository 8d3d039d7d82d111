//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

func init() {
	if !cpu.X86.HasAVX2 || !cpu.X86.HasFMA || !cpu.X86.HasBMI1 || !cpu.X86.HasBMI2 {
		return
	}
	add, sub, mul, mulAdd = addAVX2, subAVX2, mulAVX2, mulAddAVX2
	scale, addScaled = scaleAVX2, addScaledAVX2
	sum, dot, sumSquares = sumAVX2, dotAVX2, sumSquaresAVX2

	exp, log = expAVX2, logAVX2
	sigmoid, sigmoidGrad = sigmoidAVX2, sigmoidGradAVX2
	tanh, tanhGrad = tanhAVX2, tanhGradAVX2
	relu, reluGrad = reluAVX2, reluGradAVX2
	leakyReLU, leakyReLUGrad = leakyReLUAVX2, leakyReLUGradAVX2
	elu, eluGrad = eluAVX2, eluGradAVX2
	silu, siluGrad = siluAVX2, siluGradAVX2
	gelu, geluGrad = geluAVX2, geluGradAVX2
	softplus, softplusGrad = softplusAVX2, softplusGradAVX2
	subtractMax, normalize, softmaxGrad = subtractMaxAVX2, normalizeAVX2, softmaxGradAVX2

	sgd, momentum, adam = sgdAVX2, momentumAVX2, adamAVX2
	rmsProp, rprop = rmsPropAVX2, rpropAVX2

	multiplyStrip, addPanelRows = multiplyStripAVX2, addPanelRowsAVX2
	copyRows, transpose = copyRowsAVX2, transposeAVX2
	markNonzeros, multiplyMarked = markNonzerosAVX2, multiplyMarkedAVX2
	forwardFused, backwardFused = forwardFusedAVX2, backwardFusedAVX2
	forwardRow, backwardRow = forwardRowAVX2, backwardRowAVX2
}
