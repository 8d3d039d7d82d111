//go:build !purego

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"
#include "sweep_arm64.h"

// V0 to V3 hold a row of b, V4 to V7 elements of a, and V8 to V31 the sums.
// Strides count numbers, not bytes.

#define A_TOP        R1
#define A_DOWN       R2
#define A_ACROSS     R3
#define B_TOP        R7
#define B_ROW        R8
#define B_STRIDE     R9
#define C_ROW        R10
#define C_STRIDE     R11
#define START        R12
#define START_STRIDE R13
#define DEPTH        R14

#define LOAD_B(offset, v, w)       FLDPQ offset(B_ROW), (v, w)
#define LOAD2(offset, base, v, w)  FMOVQ (offset)(base), F(v); FMOVQ (offset+16)(base), F(w)
#define STORE2(v, w, offset, base) FMOVQ F(v), (offset)(base); FMOVQ F(w), (offset+16)(base)

// Each row of a tile has a pointer into a, a register for its element, and four
// of sums. Six rows keep four pipelines of four stages busy, with 10 loads
// for 24 multiplications. Loading single elements suits a and its transpose alike.
#define ROWS1(DO, IF_WIDE) DO(IF_WIDE, R19, 4, 8, 9, 10, 11)
#define ROWS2(DO, IF_WIDE) ROWS1(DO, IF_WIDE); DO(IF_WIDE, R20, 5, 12, 13, 14, 15)
#define ROWS3(DO, IF_WIDE) ROWS2(DO, IF_WIDE); DO(IF_WIDE, R21, 6, 16, 17, 18, 19)
#define ROWS4(DO, IF_WIDE) ROWS3(DO, IF_WIDE); DO(IF_WIDE, R22, 7, 20, 21, 22, 23)
#define ROWS5(DO, IF_WIDE) ROWS4(DO, IF_WIDE); DO(IF_WIDE, R23, 4, 24, 25, 26, 27)
#define ROWS6(DO, IF_WIDE) ROWS5(DO, IF_WIDE); DO(IF_WIDE, R24, 5, 28, 29, 30, 31)

// A narrow strip leaves out the code for columns 8 to 15.
#define WIDE(code) code
#define NARROW(code)

#define BEGIN_ROW(IF_WIDE, pointer, a, c0, c1, c2, c3) \
	MOVD A_TOP, pointer                                        \
	ADD  A_DOWN<<2, A_TOP                                      \
	LOAD2(0, START, c0, c1); IF_WIDE(LOAD2(32, START, c2, c3)) \
	ADD  START_STRIDE<<2, START

#define ADD_TERM(IF_WIDE, pointer, a, c0, c1, c2, c3) \
	FMOVS (pointer)(AT), F(a) \
	FMLA0(0, a, c0); FMLA0(1, a, c1); IF_WIDE(FMLA0(2, a, c2); FMLA0(3, a, c3))

#define END_ROW(IF_WIDE, pointer, a, c0, c1, c2, c3) \
	STORE2(c0, c1, 0, C_ROW); IF_WIDE(STORE2(c2, c3, 32, C_ROW)) \
	ADD C_STRIDE<<2, C_ROW

// TILES computes tiles of a height while COUNT has that many rows left. Its last
// three arguments are labels.
#define TILES(height, ROWS, IF_WIDE, tile, term, done) \
tile:                                                  \
	CMP  $height, COUNT                            \
	BLT  done                                      \
	ROWS(BEGIN_ROW, IF_WIDE)                       \
	MOVD ZR, AT                                    \
	MOVD B_TOP, B_ROW                              \
	MOVD DEPTH, LEFT                               \
term:                                                  \
	LOAD_B(0, F0, F1); IF_WIDE(LOAD_B(32, F2, F3)) \
	ADD  B_STRIDE<<2, B_ROW                        \
	ROWS(ADD_TERM, IF_WIDE)                        \
	ADD  A_ACROSS<<2, AT                           \
	SUBS $1, LEFT                                  \
	BGT  term                                      \
	ROWS(END_ROW, IF_WIDE)                         \
	SUB  $height, COUNT                            \
	B    tile                                      \
done:

#define STRIP(IF_WIDE) \
	TILES(6, ROWS6, IF_WIDE, tile6, term6, done6) \
	TILES(4, ROWS4, IF_WIDE, tile4, term4, done4) \
	TILES(2, ROWS2, IF_WIDE, tile2, term2, done2) \
	TILES(1, ROWS1, IF_WIDE, tile1, term1, done1)

TEXT ·multiplyStripNEON(SB), NOSPLIT, $0-8
	MOVD s+0(FP), R0
	MOVD strip_rows(R0), COUNT
	MOVD strip_depth(R0), DEPTH
	MOVD (strip_a+operand_data)(R0), A_TOP
	MOVD (strip_a+operand_down)(R0), A_DOWN
	MOVD (strip_a+operand_across)(R0), A_ACROSS
	MOVD strip_b(R0), B_TOP
	MOVD strip_bStride(R0), B_STRIDE
	MOVD strip_c(R0), C_ROW
	MOVD strip_cStride(R0), C_STRIDE
	MOVD strip_start(R0), START
	MOVD strip_startStride(R0), START_STRIDE
	MOVD strip_cols(R0), R0
	CMP  $const_stripCols, R0
	BEQ  2(PC)
	B    narrowStrip<>(SB)
	STRIP(WIDE)
	RET

TEXT narrowStrip<>(SB), NOSPLIT, $0
	STRIP(NARROW)
	RET

// A single row gets its independent sums from more columns at a time.
#define COLS8(DO)  DO(0, 8, 9)
#define COLS16(DO) COLS8(DO); DO(32, 10, 11)
#define COLS32(DO) COLS16(DO); DO(64, 12, 13); DO(96, 14, 15)

#define LOAD_START(offset, c0, c1)  LOAD2(offset, START, c0, c1)
#define ADD_WEIGHTS(offset, c0, c1) LOAD_B(offset, F0, F1); FMLA0(0, 4, c0); FMLA0(1, 4, c1)
#define STORE_SUMS(offset, c0, c1)  STORE2(c0, c1, offset, C_ROW)

// ROW_SUMS sums width columns in the order of a tile, and moves on to the next.
#define ROW_SUMS(width, COLS, term) \
	COLS(LOAD_START)           \
	MOVD    A_TOP, AT          \
	MOVD    B_TOP, B_ROW       \
	MOVD    DEPTH, LEFT        \
term:                              \
	FMOVS.P 4(AT), F4          \
	COLS(ADD_WEIGHTS)          \
	ADD     B_STRIDE<<2, B_ROW \
	SUBS    $1, LEFT           \
	BGT     term               \
	ADD     $(4*width), B_TOP  \
	MOVD    $(4*width), R0     \
	MADD    R0, START, START_STRIDE, START

// ROW_PARTS computes parts of y while COUNT has width columns left.
#define ROW_PARTS(width, COLS, part, term, done) \
part:                               \
	CMP $width, COUNT           \
	BLT done                    \
	ROW_SUMS(width, COLS, term) \
	COLS(STORE_SUMS)            \
	ADD $(4*width), C_ROW       \
	SUB $width, COUNT           \
	B   part                    \
done:

GLOBL noBias<>(SB), RODATA|NOPTR, $128

TEXT ·forwardRowNEON(SB), NOSPLIT, $0-24
	MOVD f+0(FP), R0
	MOVD x+8(FP), A_TOP
	MOVD y+16(FP), C_ROW
	MOVD Affine_In(R0), DEPTH
	MOVD Affine_Out(R0), COUNT
	MOVD Affine_Weights(R0), B_TOP
	ADD  $(const_lanes-1), COUNT, B_STRIDE
	AND  $-const_lanes, B_STRIDE
	MOVD Affine_Bias(R0), START
	MOVD $noBias<>(SB), R0
	CMP  $0, START
	CSET NE, START_STRIDE
	CSEL NE, START, R0, START

	ROW_PARTS(32, COLS32, part32, term32, done32)
	ROW_PARTS(16, COLS16, part16, term16, done16)
	ROW_PARTS(8, COLS8, part8, term8, done8)
	CBZ COUNT, done
	ROW_SUMS(8, COLS8, term)

single: // the weights are padded, but y is not
	FMOVS.P F8, 4(C_ROW)
	VEXT    $4, V9.B16, V8.B16, V8.B16
	VEXT    $4, V9.B16, V9.B16, V9.B16
	SUBS    $1, COUNT
	BGT     single

done:
	RET
