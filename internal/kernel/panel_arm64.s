//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

#define DST_STRIDE R2
#define SRC_STRIDE R3
#define HEIGHT     R7
#define FROM       R8
#define TO         R9

TEXT ·addPanelRowsNEON(SB), NOSPLIT, $0-32
	SLICES1
	MOVD s+24(FP), R1
	MOVD strip_depth(R1), HEIGHT
	MOVD strip_b(R1), AT
	MOVD strip_bStride(R1), SRC_STRIDE

columns:
	FLDPQ (R0), (F8, F9)
	MOVD AT, FROM
	MOVD HEIGHT, LEFT

row:
	FLDPQ (FROM), (F0, F1)
	FADD(0, 8, 8); FADD(1, 9, 9)
	ADD  SRC_STRIDE<<2, FROM
	SUBS $1, LEFT
	BGT  row

	FSTPQ.P (F8, F9), 32(R0)
	ADD     $32, AT
	SUBS    $8, COUNT
	BGT     columns
	RET

TEXT ·copyRowsNEON(SB), NOSPLIT, $0-80
	SLICES2
	MOVD dstStride+48(FP), DST_STRIDE
	MOVD srcStride+56(FP), SRC_STRIDE
	MOVD rows+64(FP), HEIGHT
	MOVD cols+72(FP), COUNT

row:
	SWEEP(MAP, NOP)
	ADD  DST_STRIDE<<2, R0
	ADD  SRC_STRIDE<<2, R1
	SUBS $1, HEIGHT
	BGT  row
	RET

#define TAKE(v) FMOVQ (FROM), F(v); ADD SRC_STRIDE<<2, FROM
#define PUT(v)  FMOVQ F(v), (TO); ADD DST_STRIDE<<2, TO

// INTERLEAVE, done twice, transposes four vectors.
#define INTERLEAVE(a, b, c, d, e, f, g, h) \
	VZIP1 c.S4, a.S4, e.S4; VZIP2 c.S4, a.S4, f.S4 \
	VZIP1 d.S4, b.S4, g.S4; VZIP2 d.S4, b.S4, h.S4

TEXT ·transposeNEON(SB), NOSPLIT, $0-80
	SLICES2
	MOVD dstStride+48(FP), DST_STRIDE
	MOVD srcStride+56(FP), SRC_STRIDE
	MOVD rows+64(FP), HEIGHT

band:
	MOVD R0, TO
	MOVD R1, AT
	MOVD cols+72(FP), LEFT

square:
	MOVD AT, FROM
	TAKE(0); TAKE(1); TAKE(2); TAKE(3)
	INTERLEAVE(V0, V1, V2, V3, V4, V5, V6, V7)
	INTERLEAVE(V4, V5, V6, V7, V0, V1, V2, V3)
	PUT(0); PUT(1); PUT(2); PUT(3)
	ADD  $16, AT
	SUBS $4, LEFT
	BGT  square

	ADD  $16, R0
	ADD  SRC_STRIDE<<4, R1
	SUBS $4, HEIGHT
	BGT  band
	RET
