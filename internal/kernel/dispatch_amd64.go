//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var (
	hasAVX2   = cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI1 && cpu.X86.HasBMI2
	hasAVX512 = cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VL
)

func init() {
	if hasAVX2 {
		useAVX2()
	}
	if hasAVX2 && hasAVX512 {
		useAVX512()
	}
}

func useAVX2() {
	add, sub, mul, mulAdd = addAVX2, subAVX2, mulAVX2, mulAddAVX2
	scale, addScaled = scaleAVX2, addScaledAVX2
	sum, dot, sumSquares = sumAVX2, dotAVX2, sumSquaresAVX2

	exp = expAVX2
	sigmoid, sigmoidGrad = sigmoidAVX2, sigmoidGradAVX2
	tanh, tanhGrad = tanhAVX2, tanhGradAVX2
	relu, reluGrad = reluAVX2, reluGradAVX2
	leakyReLU, leakyReLUGrad = leakyReLUAVX2, leakyReLUGradAVX2
	elu, eluGrad = eluAVX2, eluGradAVX2
	silu, siluGrad = siluAVX2, siluGradAVX2
	gelu, geluGrad = geluAVX2, geluGradAVX2
	softplus, softplusGrad = softplusAVX2, softplusGradAVX2
	dropout = dropoutAVX2
	subtractMax, normalize, softmaxGrad = subtractMaxAVX2, normalizeAVX2, softmaxGradAVX2
	crossEntropy = crossEntropyAVX2

	sgd, momentum, adam = sgdAVX2, momentumAVX2, adamAVX2
	rmsProp, rprop = rmsPropAVX2, rpropAVX2

	multiplyStrip, addPanelRows = multiplyStripAVX2, addPanelRowsAVX2
	copyRows, transpose, gather = copyRowsAVX2, transposeAVX2, gatherAVX2
	markNonzeros, multiplyMarked = markNonzerosAVX2, multiplyMarkedAVX2
	forwardFused, backwardFused = forwardFusedAVX2, backwardFusedAVX2
	forwardRow, backwardRow = forwardRowAVX2, backwardRowAVX2
	stripUnit, widestStrip = lanes, stripCols
	sparseStrips = []sparseStrip{{96, 11}, {64, 11}}
}

// useAVX512 replaces the routines that gain from wider vectors.
func useAVX512() {
	add, sub, mul, mulAdd = addAVX512, subAVX512, mulAVX512, mulAddAVX512
	scale, addScaled = scaleAVX512, addScaledAVX512

	exp = expAVX512
	sigmoid, sigmoidGrad = sigmoidAVX512, sigmoidGradAVX512
	tanh, tanhGrad = tanhAVX512, tanhGradAVX512
	relu, reluGrad = reluAVX512, reluGradAVX512
	leakyReLU, leakyReLUGrad = leakyReLUAVX512, leakyReLUGradAVX512
	elu, eluGrad = eluAVX512, eluGradAVX512
	silu, siluGrad = siluAVX512, siluGradAVX512
	gelu, geluGrad = geluAVX512, geluGradAVX512
	softplus, softplusGrad = softplusAVX512, softplusGradAVX512
	dropout = dropoutAVX512

	sgd, momentum, adam = sgdAVX512, momentumAVX512, adamAVX512
	rmsProp, rprop = rmsPropAVX512, rpropAVX512

	multiplyStrip, addPanelRows, multiplyMarked = multiplyStripAVX512, addPanelRowsAVX512, multiplyMarkedAVX512
	stripUnit, widestStrip = 1, 64
	sparseStrips = []sparseStrip{{128, 12}, {96, 17}, {64, 23}}
}
