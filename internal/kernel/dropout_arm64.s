//go:build !purego

#include "textflag.h"
#include "go_asm.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

#define COUNTER     16
#define LIMIT       17
#define FIRST       18
#define SECOND      19
#define VECTOR_STEP 20
#define SINGLE_STEP 21

DATA laneNumbers<>+0(SB)/8, $0x100000000
DATA laneNumbers<>+8(SB)/8, $0x300000002
GLOBL laneNumbers<>(SB), RODATA|NOPTR, $16

#define SPLAT_BITS(value, d) MOVD value, R7; SPLAT(R7, d)

// SCRAMBLE sets Y = (h ^ h>>n)·by.
#define SCRAMBLE(h, n, by) USHR(h, n, T); XOR(h, T, T); IMUL(T, by, Y)

#define DROPOUT(SIZE, _, i) \
	SCRAMBLE(COUNTER, 16, FIRST); SCRAMBLE(Y, 15, SECOND) \
	USHR(Y, 8, Y); SCVTF(Y, Y)                            \
	FCMGT(LIMIT, Y, MASK); COPY(K, Y); DROP(MASK, Y)      \
	LOAD(SIZE, r1, X); FMUL(X, Y, X); STORE(SIZE, X, r0)  \
	IADD(COUNTER, SIZE(VECTOR_STEP, SINGLE_STEP), COUNTER)

TEXT ·dropoutNEON(SB), NOSPLIT, $0-60
	SLICES2
	MOVWU seed+48(FP), R7
	SPLAT(R7, COUNTER)
	MOVD  $laneNumbers<>(SB), R7
	FMOVQ (R7), F(T)
	IADD(COUNTER, T, COUNTER)
	SPLAT(limit+52(FP), LIMIT)
	SPLAT(factor+56(FP), K)
	SPLAT_BITS($const_scrambleFirst, FIRST)
	SPLAT_BITS($const_scrambleSecond, SECOND)
	SPLAT_BITS($4, VECTOR_STEP)
	SPLAT_BITS($1, SINGLE_STEP)
	SWEEP(DROPOUT, _)
	RET
