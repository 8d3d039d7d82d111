//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

TEXT dot<>(SB), NOSPLIT, $0
	TOTAL(PRODUCTS)
	RET

TEXT scale<>(SB), NOSPLIT, $0
	SWEEP(MAP, FMUL(X, K, X))
	RET

#define REST   R7
#define AFFINE R8
#define STRIDE R9
#define CURSOR R10

// One row's gradients are a dot product and a scaled dy for each input.
TEXT ·backwardRowNEON(SB), NOSPLIT, $0-32
	MOVD f+0(FP), AFFINE
	MOVD dy+16(FP), R1
	MOVD Affine_Out(AFFINE), COUNT
	ADD  $(const_lanes-1), COUNT, STRIDE
	AND  $-const_lanes, STRIDE

	MOVD dx+24(FP), CURSOR
	CBZ  CURSOR, parameters
	MOVD Affine_Weights(AFFINE), R2
	MOVD Affine_In(AFFINE), REST

input:
	CALL    dot<>(SB)
	FMOVS.P F(K), 4(CURSOR)
	ADD     STRIDE<<2, R2
	SUBS    $1, REST
	BGT     input

parameters:
	MOVD x+8(FP), CURSOR
	CBZ  CURSOR, done
	MOVD Affine_WeightGrad(AFFINE), R0
	MOVD Affine_In(AFFINE), REST

weights:
	FMOVS.P 4(CURSOR), F(K)
	DUP0(K, K)
	CALL    scale<>(SB)
	ADD     STRIDE<<2, R0
	SUBS    $1, REST
	BGT     weights

	MOVD Affine_BiasGrad(AFFINE), R0
	CBZ  R0, done
	SPLAT($1.0, K)
	CALL scale<>(SB)

done:
	RET
