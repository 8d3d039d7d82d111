// The loop of every element-wise routine. Its slices are in R0 to R3.

#define COUNT R4
#define AT    R5 // a byte offset into each slice
#define LEFT  R6

// Vector registers. Any macro may overwrite T, U and MASK.
#define X    0
#define Y    1
#define T    2
#define U    3
#define MASK 4
#define ZERO 29
#define ONE  30
#define TINY 31

#define BASIC_CONSTANTS CLEAR(ZERO); SPLAT($1.0, ONE); SPLAT($0x1p-60, TINY)

#define FLUSH(x) FACGT(TINY, x, MASK); DROP(MASK, x)

// SWEEP runs BODY(SIZE, WORK, i) over COUNT elements. The last few come singly,
// through the same arithmetic. i is 0 to 3, for sums that should not wait for
// each other. The labels allow one SWEEP in a function.
#define SWEEP(BODY, WORK) \
	MOVD ZR, AT                       \
	SUBS $16, COUNT, LEFT             \
	BLT  vectors                      \
block:                                    \
	BODY(VECTOR, WORK, 0); ADD $16, AT \
	BODY(VECTOR, WORK, 1); ADD $16, AT \
	BODY(VECTOR, WORK, 2); ADD $16, AT \
	BODY(VECTOR, WORK, 3); ADD $16, AT \
	SUBS $16, LEFT                    \
	BGE  block                        \
vectors:                                  \
	ADDS $12, LEFT                    \
	BLT  singles                      \
vector:                                   \
	BODY(VECTOR, WORK, 0); ADD $16, AT \
	SUBS $4, LEFT                     \
	BGE  vector                       \
singles:                                  \
	ADDS $4, LEFT                     \
	BEQ  swept                        \
single:                                   \
	BODY(SINGLE, WORK, 1); ADD $4, AT  \
	SUBS $1, LEFT                     \
	BGT  single                       \
swept:

// LOAD and STORE reach the slices at AT. They need the registers' numbers.
#define r0 0
#define r1 1
#define r2 2
#define r3 3
#define r5 5
#define LOAD(SIZE, slice, x)  LDR(SIZE, slice, r5, x)
#define STORE(SIZE, x, slice) STR(SIZE, x, slice, r5)

// MAP is the body that sets R0 to what WORK makes of R1 in X.
#define MAP(SIZE, WORK, i) LOAD(SIZE, r1, X); WORK; STORE(SIZE, X, r0)

// These load the first arguments, which are slices, and the first one's length.
#define SLICES1 MOVD first+0(FP), R0; MOVD count+8(FP), COUNT
#define SLICES2 SLICES1; MOVD second+24(FP), R1
#define SLICES3 SLICES2; MOVD third+48(FP), R2
#define SLICES4 SLICES3; MOVD fourth+72(FP), R3
