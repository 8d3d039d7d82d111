//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

// The formulas and their coefficients are those of asm/activation.go.

#define E     5
#define HALF  6 // half a power of 2
#define Z     7
#define ALPHA 8
#define SCALE 9
#define TWO   10

// CHAIN is the body that sets dx = dy·Y, where SLOPE makes Y of X.
#define CHAIN(SIZE, SLOPE, i) \
	LOAD(SIZE, r2, X); SLOPE         \
	LOAD(SIZE, r1, X); FMUL(X, Y, X) \
	FLUSH(X); STORE(SIZE, X, r0)

// KINK sets Y to 1 where X is above 0, and to NaN where X is.
#define KINK \
	FCMGT(X, ZERO, MASK); BIT(ONE, MASK, Y) \
	FCMEQ(X, X, MASK); BIF(X, MASK, Y)

TEXT ·reluNEON(SB), NOSPLIT, $0-48
	SLICES2
	CLEAR(ZERO)
	SWEEP(MAP, FMAX(X, ZERO, X))
	RET

TEXT ·reluGradNEON(SB), NOSPLIT, $0-72
	SLICES3
	BASIC_CONSTANTS
	SWEEP(CHAIN, CLEAR(Y); KINK)
	RET

TEXT ·leakyReLUNEON(SB), NOSPLIT, $0-52
	SLICES2
	BASIC_CONSTANTS
	SPLAT(slope+48(FP), ALPHA)
	SWEEP(MAP, FMIN(X, ZERO, T); FMAX(X, ZERO, X); FMLA(T, ALPHA, X); FLUSH(X))
	RET

TEXT ·leakyReLUGradNEON(SB), NOSPLIT, $0-76
	SLICES3
	BASIC_CONSTANTS
	SPLAT(slope+72(FP), ALPHA)
	SWEEP(CHAIN, COPY(ALPHA, Y); KINK)
	RET

#define LOW   11
#define HIGH  12
#define SHIFT 13
#define LOG2E 14
#define LN2   15
#define EXP2  16
#define EXP3  17
#define EXP4  18
#define EXP5  19

// Exponents above high count as high. Adding SHIFT, 1.5·2²³ + 126, rounds to a
// whole n and leaves the biased exponent of 2ⁿ⁻¹ in the lowest bits.
#define EXP_CONSTANTS(high) \
	BASIC_CONSTANTS                                        \
	SPLAT($-87.3, LOW); SPLAT(high, HIGH)                  \
	SPLAT($12583038.0, SHIFT)                              \
	SPLAT($1.442695041, LOG2E); SPLAT($0.693147181, LN2)   \
	SPLAT($0.499992316, EXP2); SPLAT($0.166671146, EXP3)   \
	SPLAT($0.0418901465, EXP4); SPLAT($0.00831252135, EXP5)

// EXP_PARTS splits x into n·ln 2 + r, and sets HALF = 2ⁿ⁻¹ and E = eʳ-1. Halving
// lets eˣ reach the largest float32, and 0 before the denormals.
#define EXP_PARTS(x) \
	FMAX(x, LOW, E); FMIN(E, HIGH, E)     \
	FMADD(E, LOG2E, SHIFT, HALF)          \
	FSUB(HALF, SHIFT, T); FMLS(T, LN2, E) \
	SHL(HALF, 23, HALF)                   \
	FMADD(E, EXP5, EXP4, T)               \
	FMADD(E, T, EXP3, U)                  \
	FMADD(E, U, EXP2, T)                  \
	FMUL(E, E, U); FMLA(U, T, E)

#define EXP(x, d) EXP_PARTS(x); FMLA(HALF, E, HALF); FADD(HALF, HALF, d)

// EXPM1 sets d = eˣ-1, without cancellation near 0. d must not be E.
#define EXPM1(x, d) EXP_PARTS(x); FADD(HALF, HALF, T); FSUB(T, ONE, d); FMLA(T, E, d)

TEXT ·expNEON(SB), NOSPLIT, $0-48
	SLICES2
	EXP_CONSTANTS($89.0)
	SWEEP(MAP, EXP(X, X))
	RET

// LOGISTIC sets E = e⁻ˣ and d = a/(1+E).
#define LOGISTIC(a, d) FNEG(X, E); EXP(E, E); FADD(E, ONE, T); FDIV(a, T, d)

TEXT ·sigmoidNEON(SB), NOSPLIT, $0-48
	SLICES2
	EXP_CONSTANTS($89.0)
	SWEEP(MAP, LOGISTIC(ONE, X); FLUSH(X))
	RET

TEXT ·sigmoidGradNEON(SB), NOSPLIT, $0-72
	SLICES3
	BASIC_CONSTANTS
	SWEEP(CHAIN, COPY(X, Y); FMLS(X, X, Y))
	RET

#define TANH \
	FADD(X, X, X); EXPM1(X, X)     \
	FADD(X, TWO, T); FDIV(X, T, X) \
	FLUSH(X)

TEXT ·tanhNEON(SB), NOSPLIT, $0-48
	SLICES2
	EXP_CONSTANTS($20.0)
	SPLAT($2.0, TWO)
	SWEEP(MAP, TANH)
	RET

TEXT ·tanhGradNEON(SB), NOSPLIT, $0-72
	SLICES3
	BASIC_CONSTANTS
	SWEEP(CHAIN, COPY(ONE, Y); FMLS(X, X, Y))
	RET

#define ELU \
	EXPM1(X, Y)                         \
	FMAX(X, ZERO, X); FMLA(Y, ALPHA, X) \
	FMUL(X, SCALE, X); FLUSH(X)

TEXT ·eluNEON(SB), NOSPLIT, $0-56
	SLICES2
	EXP_CONSTANTS($0.0)
	SPLAT(alpha+48(FP), ALPHA)
	SPLAT(scale+52(FP), SCALE)
	SWEEP(MAP, ELU)
	RET

TEXT ·eluGradNEON(SB), NOSPLIT, $0-80
	SLICES3
	EXP_CONSTANTS($0.0)
	SPLAT(alpha+72(FP), ALPHA)
	SPLAT(scale+76(FP), SCALE)
	SWEEP(CHAIN, EXP(X, Y); FMUL(Y, ALPHA, Y); KINK; FMUL(Y, SCALE, Y))
	RET

TEXT ·siluNEON(SB), NOSPLIT, $0-48
	SLICES2
	EXP_CONSTANTS($89.0)
	SWEEP(MAP, LOGISTIC(X, X); FLUSH(X))
	RET

// E·Y is 1-Y without the cancellation, but for ∞·0.
#define SILU_SLOPE \
	LOGISTIC(ONE, Y)                 \
	FMUL(E, Y, E); FMINNM(E, ONE, E) \
	FMADD(E, X, ONE, T); FMUL(Y, T, Y)

TEXT ·siluGradNEON(SB), NOSPLIT, $0-72
	SLICES3
	EXP_CONSTANTS($89.0)
	SWEEP(CHAIN, SILU_SLOPE)
	RET

// The coefficients of a second series.
#define C0 20
#define C1 21
#define C2 22
#define C3 23
#define C4 24
#define C5 25
#define C6 26

// SERIES sets T = C0 + C1·x + C2·x² + C3·x³ + rest·x⁴. rest must not be U.
#define SERIES(x, rest) FMADD(x, rest, C3, U); FMADD(x, U, C2, T); FMADD(x, T, C1, U); FMADD(x, U, C0, T)

#define MINUS_HALF 25
#define PEAK       26
#define SPREAD     27

#define NORMAL_CONSTANTS \
	EXP_CONSTANTS($0.0)                                  \
	SPLAT($-0.5, MINUS_HALF); SPLAT($0.3989422804, PEAK) \
	SPLAT($0.2316419, SPREAD); SPLAT($0.319381530, C0)   \
	SPLAT($-0.356563782, C1); SPLAT($1.781477937, C2)    \
	SPLAT($-1.821255978, C3); SPLAT($1.330274429, C4)

// NORMAL sets Y = Φ(X), and E to its slope.
#define NORMAL \
	FMUL(X, MINUS_HALF, E); FMUL(E, X, E)                  \
	EXP(E, E); FMUL(E, PEAK, E)                            \
	FABS(X, T); FMADD(T, SPREAD, ONE, Z); FDIV(ONE, Z, Z)  \
	SERIES(Z, C4); FMUL(Z, E, Y); FMUL(Y, T, Y)            \
	FSUB(ONE, Y, T); FCMGT(X, ZERO, MASK); BIT(T, MASK, Y)

TEXT ·geluNEON(SB), NOSPLIT, $0-48
	SLICES2
	NORMAL_CONSTANTS
	SWEEP(MAP, NORMAL; FMUL(X, Y, X); FLUSH(X))
	RET

TEXT ·geluGradNEON(SB), NOSPLIT, $0-72
	SLICES3
	NORMAL_CONSTANTS
	SWEEP(CHAIN, NORMAL; FMLA(X, E, Y))
	RET

// The coefficients are 2/1, 2/3, 2/5 and so on.
#define LOG1P_CONSTANTS \
	SPLAT($2.0, C0); SPLAT($0.666666667, C1); SPLAT($0.4, C2) \
	SPLAT($0.285714286, C3); SPLAT($0.222222222, C4)          \
	SPLAT($0.181818182, C5); SPLAT($0.153846154, C6)

// LOG1P sets Y = ln(1+Y) for Y from -0.3 to 1, as 2·artanh(Y/(2+Y)).
#define LOG1P \
	FADD(Y, C0, T); FDIV(Y, T, Y); FMUL(Y, Y, E) \
	FMADD(E, C6, C5, U); FMADD(E, U, C4, T)      \
	SERIES(E, T); FMUL(Y, T, Y)

#define SOFTPLUS \
	FABS(X, Y); FNEG(Y, Y); EXP(Y, Y); LOG1P \
	FMAX(X, ZERO, X); FADD(X, Y, X); FLUSH(X)

TEXT ·softplusNEON(SB), NOSPLIT, $0-48
	SLICES2
	EXP_CONSTANTS($0.0)
	LOG1P_CONSTANTS
	SWEEP(MAP, SOFTPLUS)
	RET

TEXT ·softplusGradNEON(SB), NOSPLIT, $0-72
	SLICES3
	EXP_CONSTANTS($89.0)
	SWEEP(CHAIN, LOGISTIC(ONE, Y))
	RET

#define ROOT_HALF 11
#define LIFT      12
#define LIFT_BITS 13
#define INFINITY  14

// LOG splits X into 2ᶻ·Y with Y between √½ and √2, after lifting a tiny X out of
// the denormals. The square root is NaN and +∞ just where the logarithm is.
#define LOG \
	FCMGT(TINY, X, MASK); FMUL(X, LIFT, Y); BIF(X, MASK, Y)    \
	ISUB(Y, ROOT_HALF, Z); SSHR(Z, 23, Z)                      \
	SHL(Z, 23, T); ISUB(Y, T, Y)                               \
	SCVTF(Z, Z); FSUB(Z, LIFT_BITS, T); BIT(T, MASK, Z)        \
	FSUB(Y, ONE, Y); LOG1P; FMLA(Z, LN2, Y)                    \
	FNEG(INFINITY, T); FCMEQ(X, ZERO, MASK); BIT(T, MASK, Y)   \
	FSQRT(X, X); FCMGT(INFINITY, X, MASK); BIT(Y, MASK, X)

TEXT ·logNEON(SB), NOSPLIT, $0-48
	SLICES2
	BASIC_CONSTANTS
	LOG1P_CONSTANTS
	SPLAT($0.693147181, LN2); SPLAT($0.707106781, ROOT_HALF)
	SPLAT($0x1p23, LIFT); SPLAT($23.0, LIFT_BITS)
	FDIV(ONE, ZERO, INFINITY)
	SWEEP(MAP, LOG)
	RET
