//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

#define K    5
#define SUMS 8 // the first of eight

#define COMBINE(SIZE, OP, i) LOAD(SIZE, r1, X); LOAD(SIZE, r2, Y); OP(X, Y, X); STORE(SIZE, X, r0)

TEXT ·addNEON(SB), NOSPLIT, $0-72
	SLICES3
	SWEEP(COMBINE, FADD)
	RET

TEXT ·subNEON(SB), NOSPLIT, $0-72
	SLICES3
	SWEEP(COMBINE, FSUB)
	RET

TEXT ·mulNEON(SB), NOSPLIT, $0-72
	SLICES3
	SWEEP(COMBINE, FMUL)
	RET

#define MUL_ADD(SIZE, _, i) LOAD(SIZE, r0, T); LOAD(SIZE, r1, X); LOAD(SIZE, r2, Y); FMLA(X, Y, T); STORE(SIZE, T, r0)

TEXT ·mulAddNEON(SB), NOSPLIT, $0-72
	SLICES3
	SWEEP(MUL_ADD, _)
	RET

TEXT ·scaleNEON(SB), NOSPLIT, $0-52
	SLICES2
	SPLAT(k+48(FP), K)
	B scale<>(SB)

#define ADD_SCALED(SIZE, _, i) LOAD(SIZE, r0, T); LOAD(SIZE, r1, X); FMLA(X, K, T); STORE(SIZE, T, r0)

TEXT ·addScaledNEON(SB), NOSPLIT, $0-52
	SLICES2
	SPLAT(k+48(FP), K)
	SWEEP(ADD_SCALED, _)
	RET

TEXT ·sumNEON(SB), NOSPLIT, $0-28
	SLICES1
	CALL  sum<>(SB)
	FMOVS F(K), ret+24(FP)
	RET

TEXT ·dotNEON(SB), NOSPLIT, $0-52
	SLICES2
	MOVD  R0, R2
	CALL  dot<>(SB)
	FMOVS F(K), ret+48(FP)
	RET

#define CLEAR4(v)    CLEAR(v); CLEAR(v+1); CLEAR(v+2); CLEAR(v+3)
#define FOLD4(OP, v) OP(v, v+1, v); OP(v+2, v+3, v+2); OP(v, v+2, v)

#define ADD_SQUARES(SIZE, _, i) \
	LOAD(SIZE, r0, X)                 \
	FCVTL(X, T); FMLA64(T, T, SUMS+i) \
	FCVTL2(X, U); FMLA64(U, U, SUMS+4+i)

TEXT ·sumSquaresNEON(SB), NOSPLIT, $0-32
	SLICES1
	CLEAR4(SUMS); CLEAR4(SUMS+4)
	SWEEP(ADD_SQUARES, _)
	FOLD4(FADD64, SUMS); FOLD4(FADD64, SUMS+4)
	FADD64(SUMS, SUMS+4, X)
	FADDP64(X, X, X)
	FMOVD F(X), ret+24(FP)
	RET

// The routines below take their arguments in registers, so that they are cheap
// to call for each row of a matrix.

// scale sets R0 = K·R1.
TEXT scale<>(SB), NOSPLIT, $0
	SWEEP(MAP, FMUL(X, K, X))
	RET

#define TOTAL FOLD4(FADD, SUMS); FADDP(SUMS, SUMS, K); FADDP(K, K, K)

#define ADD_TERM(SIZE, _, i) LOAD(SIZE, r0, X); FADD(X, SUMS+i, SUMS+i)

// sum fills K with the sum of R0.
TEXT sum<>(SB), NOSPLIT, $0
	CLEAR4(SUMS)
	SWEEP(ADD_TERM, _)
	TOTAL
	RET

#define ADD_PRODUCT(SIZE, _, i) LOAD(SIZE, r1, X); LOAD(SIZE, r2, Y); FMLA(X, Y, SUMS+i)

// dot fills K with the sum of R1·R2.
TEXT dot<>(SB), NOSPLIT, $0
	CLEAR4(SUMS)
	SWEEP(ADD_PRODUCT, _)
	TOTAL
	RET

// largest fills K with the largest of R1. It is no SWEEP, whose zeros would count.
TEXT largest<>(SB), NOSPLIT, $0
	SPLAT((R1), K)
	MOVD R1, AT
	MOVD COUNT, LEFT

vector:
	CMP     $4, LEFT
	BLT     single
	FMOVQ.P 16(AT), F(X)
	FMAX(X, K, K)
	SUB     $4, LEFT
	B       vector

single:
	CBZ     LEFT, done
	FMOVS.P 4(AT), F(X)
	DUP0(X, X)
	FMAX(X, K, K)
	SUB     $1, LEFT
	B       single

done:
	FMAXV(K, K)
	DUP0(K, K)
	RET

#define REST R7

// FOR_ROWS and END_ROWS enclose the work on one row of R0 to R2.
#define FOR_ROWS(width) \
	MOVD COUNT, REST  \
	MOVD width, COUNT \
	CBZ  REST, done   \
row:

#define END_ROWS \
	ADD  COUNT<<2, R0 \
	ADD  COUNT<<2, R1 \
	ADD  COUNT<<2, R2 \
	SUBS COUNT, REST  \
	BGT  row          \
done:

TEXT ·subtractMaxNEON(SB), NOSPLIT, $0-56
	SLICES2
	FOR_ROWS(width+48(FP))
	CALL largest<>(SB)
	SWEEP(MAP, FSUB(X, K, X))
	END_ROWS
	RET

TEXT ·normalizeNEON(SB), NOSPLIT, $0-32
	SLICES1
	BASIC_CONSTANTS
	MOVD R0, R1
	FOR_ROWS(width+24(FP))
	CALL sum<>(SB)
	SWEEP(MAP, FDIV(X, K, X); FLUSH(X))
	END_ROWS
	RET

#define CENTRED_PRODUCT(dy, y, dx) FSUB(dy, K, T); FMUL(T, y, dx); FLUSH(dx)

TEXT ·softmaxGradNEON(SB), NOSPLIT, $0-80
	SLICES3
	BASIC_CONSTANTS
	FOR_ROWS(width+72(FP))
	CALL dot<>(SB)
	SWEEP(COMBINE, CENTRED_PRODUCT)
	END_ROWS
	RET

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
