//go:build !purego

#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

#define WEIGHT      5
#define GRAD        6
#define RATE        8
#define DECAY       9
#define SHRINK      10
#define KEEP        11 // the share of the velocity or the mean that a step keeps
#define GAIN        12 // 1 - KEEP
#define KEEP_SQUARE 13
#define GAIN_SQUARE 14
#define FLOOR       15
#define EPSILON     16
#define CORRECTION  17

// DESCEND is the body that moves the weights by -RATE·GRAD, once DIRECTION has
// made of the gradient what it will.
#define DESCEND(SIZE, DIRECTION, i) \
	LOAD(SIZE, r0, WEIGHT); FLUSH(WEIGHT)           \
	LOAD(SIZE, r1, GRAD); FMLA(WEIGHT, DECAY, GRAD) \
	DIRECTION(SIZE)                                 \
	FMLS(GRAD, RATE, WEIGHT); STORE(SIZE, WEIGHT, r0)

// GATHER adds KEEP times a running sum to term, which is then the new sum.
#define GATHER(SIZE, sum, term) LOAD(SIZE, sum, T); FMLA(T, KEEP, term); FLUSH(term); STORE(SIZE, term, sum)

#define SQUARE_CONSTANTS(keep) \
	SPLAT(keep, KEEP_SQUARE)            \
	FSUB(ONE, KEEP_SQUARE, GAIN_SQUARE) \
	FMUL(TINY, TINY, FLOOR)

// ROOT_MEAN_SQUARE updates a running mean of GRAD², and sets X to its root.
#define ROOT_MEAN_SQUARE(SIZE, mean) \
	LOAD(SIZE, mean, X); FMUL(X, KEEP_SQUARE, X) \
	FMUL(GRAD, GAIN_SQUARE, T); FMLA(T, GRAD, X) \
	FMAX(X, FLOOR, X); STORE(SIZE, X, mean)      \
	FSQRT(X, X)

#define PLAIN(SIZE)

TEXT ·sgdNEON(SB), NOSPLIT, $0-56
	SLICES2
	BASIC_CONSTANTS
	SPLAT(rate+48(FP), RATE)
	SPLAT(decay+52(FP), DECAY)
	SWEEP(DESCEND, PLAIN)
	RET

#define MOMENTUM(SIZE) GATHER(SIZE, r2, GRAD)
#define NESTEROV(SIZE) COPY(GRAD, X); GATHER(SIZE, r2, X); FMLA(X, KEEP, GRAD)

TEXT ·momentumNEON(SB), NOSPLIT, $0-88
	SLICES3
	BASIC_CONSTANTS
	SPLAT(o_Rate+72(FP), RATE)
	SPLAT(o_Decay+76(FP), DECAY)
	SPLAT(o_Momentum+80(FP), KEEP)
	MOVBU o_Nesterov+84(FP), R3
	CBZ   R3, 2(PC)
	B     nesterov<>(SB)
	SWEEP(DESCEND, MOMENTUM)
	RET

TEXT nesterov<>(SB), NOSPLIT, $0
	SWEEP(DESCEND, NESTEROV)
	RET

#define ADAM(SIZE) \
	ROOT_MEAN_SQUARE(SIZE, r3)                     \
	FMADD(X, CORRECTION, EPSILON, Y)               \
	FMUL(GRAD, GAIN, GRAD); GATHER(SIZE, r2, GRAD) \
	FDIV(GRAD, Y, GRAD)                            \
	FMUL(WEIGHT, SHRINK, WEIGHT)

TEXT ·adamNEON(SB), NOSPLIT, $0-124
	SLICES4
	BASIC_CONSTANTS
	SPLAT(o_Rate+96(FP), RATE)
	SPLAT(o_Beta1+100(FP), KEEP)
	FSUB(ONE, KEEP, GAIN)
	SQUARE_CONSTANTS(o_Beta2+104(FP))
	SPLAT(o_Epsilon+108(FP), EPSILON)
	SPLAT(o_Correction+112(FP), CORRECTION)
	SPLAT(o_Decay+116(FP), DECAY)
	SPLAT(o_Shrink+120(FP), SHRINK)
	SWEEP(DESCEND, ADAM)
	RET

#define RMSPROP(SIZE)          ROOT_MEAN_SQUARE(SIZE, r2); FADD(X, EPSILON, X); FDIV(GRAD, X, GRAD)
#define RMSPROP_MOMENTUM(SIZE) RMSPROP(SIZE); GATHER(SIZE, r3, GRAD)

TEXT ·rmsPropNEON(SB), NOSPLIT, $0-116
	SLICES4
	BASIC_CONSTANTS
	SPLAT(o_Rate+96(FP), RATE)
	SQUARE_CONSTANTS(o_Alpha+100(FP))
	SPLAT(o_Epsilon+104(FP), EPSILON)
	SPLAT(o_Decay+108(FP), DECAY)
	SPLAT(o_Momentum+112(FP), KEEP)
	CBZ R3, 2(PC)
	B   rmsPropMomentum<>(SB)
	SWEEP(DESCEND, RMSPROP)
	RET

TEXT rmsPropMomentum<>(SB), NOSPLIT, $0
	SWEEP(DESCEND, RMSPROP_MOMENTUM)
	RET

#define SIGN      7
#define GROW      18
#define LEAST     19
#define MOST      20
#define MINUS_ONE 21

#define RPROP(SIZE, _, i) \
	LOAD(SIZE, r1, GRAD); COPY(GRAD, SIGN)              \
	FCMGT(GRAD, ZERO, MASK); BIT(ONE, MASK, SIGN)       \
	FCMGT(ZERO, GRAD, MASK); BIT(MINUS_ONE, MASK, SIGN) \
	LOAD(SIZE, r2, T); FMUL(SIGN, T, T); COPY(ONE, Y)   \
	FCMGT(T, ZERO, MASK); BIT(GROW, MASK, Y)            \ // the sign held
	FCMGT(ZERO, T, MASK); BIT(SHRINK, MASK, Y)          \ // the sign turned
	DROP(MASK, SIGN); DROP(MASK, GRAD)                  \
	STORE(SIZE, GRAD, r2)                               \
	LOAD(SIZE, r3, X); FMUL(X, Y, X)                    \
	FMAX(X, LEAST, X); FMIN(X, MOST, X)                 \
	STORE(SIZE, X, r3)                                  \
	LOAD(SIZE, r0, WEIGHT); FMLS(SIGN, X, WEIGHT)       \
	STORE(SIZE, WEIGHT, r0)

TEXT ·rpropNEON(SB), NOSPLIT, $0-112
	SLICES4
	BASIC_CONSTANTS
	FNEG(ONE, MINUS_ONE)
	SPLAT(o_Shrink+96(FP), SHRINK)
	SPLAT(o_Grow+100(FP), GROW)
	SPLAT(o_Min+104(FP), LEAST)
	SPLAT(o_Max+108(FP), MOST)
	SWEEP(RPROP, _)
	RET
