//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"
#include "series_arm64.h"

TEXT sum<>(SB), NOSPLIT, $0
	TOTAL(TERMS)
	RET

TEXT dot<>(SB), NOSPLIT, $0
	TOTAL(PRODUCTS)
	RET

#define r8 8
#define KEEP_LARGER(SIZE, _, i) LOAD(SIZE, r8, X); SIZE(NOP, DUP0(X, X)); FMAX(X, K, K)

// largest fills K with the largest of the row at R8.
TEXT largest<>(SB), NOSPLIT, $0
	SPLAT((R8), K)
	SWEEP(KEEP_LARGER, _)
	FMAXV(K, K); DUP0(K, K)
	RET

#define REST R7

// FOR_ROWS and END_ROWS enclose the work on one row of R0 to R3.
#define FOR_ROWS(width) \
	MOVD COUNT, REST  \
	MOVD width, COUNT \
	CBZ  REST, done   \
row:

#define END_ROWS \
	ADD  COUNT<<2, R0 \
	ADD  COUNT<<2, R1 \
	ADD  COUNT<<2, R2 \
	ADD  COUNT<<2, R3 \
	SUBS COUNT, REST  \
	BGT  row          \
done:

TEXT ·subtractMaxNEON(SB), NOSPLIT, $0-56
	SLICES2
	FOR_ROWS(width+48(FP))
	MOVD R1, R8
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

#define LOSSES R9
#define KEPT   12
#define SPREAD 13
#define LOG_Y  14

// The slices are the gradient, y, x and the target, and K is the largest x.
#define WEIGH_GAPS(SIZE, _, i) \
	LOAD(SIZE, r3, X); FMADD(X, KEPT, SPREAD, T)         \
	SIZE(NOP, CLEAR_UPPER(T))                            \
	LOAD(SIZE, r2, X); FSUB(K, X, X); FMLA(T, X, SUMS+i) \
	LOAD(SIZE, r1, Y); FSUB(Y, T, Y); STORE(SIZE, Y, r0)

TEXT ·crossEntropyNEON(SB), NOSPLIT, $0-136
	MOVD losses_base+0(FP), LOSSES
	MOVD gradient_base+24(FP), R0
	MOVD gradient_len+32(FP), COUNT
	MOVD y_base+48(FP), R1
	MOVD x_base+72(FP), R2
	MOVD target_base+96(FP), R3
	BASIC_CONSTANTS
	LOG_CONSTANTS
	SPLAT(kept+128(FP), KEPT)
	SPLAT(spread+132(FP), SPREAD)
	FOR_ROWS(width+120(FP))
	MOVD R1, R8
	CALL largest<>(SB)
	LOG(K); COPY(Y, LOG_Y)
	MOVD R2, R8
	CALL largest<>(SB)
	TOTAL(WEIGH_GAPS)
	FSUB(K, LOG_Y, K); FCVTL(K, K)
	FMOVD.P F(K), 8(LOSSES)
	END_ROWS
	RET
