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
#define K    7 // one number in every lane
#define SUMS 8 // the first of eight
#define ZERO 29
#define ONE  30
#define TINY 31

#define BASIC_CONSTANTS CLEAR(ZERO); SPLAT($1.0, ONE); SPLAT($0x1p-60, TINY)

#define FLUSH(x) FACGT(TINY, x, MASK); DROP(MASK, x)

// A SIZE picks the code for a whole vector or that for one element.
#define VECTOR(whole, one) whole
#define SINGLE(whole, one) one

// SWEEP runs BODY(SIZE, WORK, i) over COUNT elements. The last few come singly,
// through the same arithmetic. i is 0 to 3, for sums that should not wait for
// each other. The labels allow one SWEEP in a function, so a routine calls
// any other as name<>, with its arguments left in these registers.
#define SWEEP(BODY, WORK) \
	MOVD ZR, AT                        \
	SUBS $16, COUNT, LEFT              \
	BLT  vectors                       \
block:                                     \
	BODY(VECTOR, WORK, 0); ADD $16, AT \
	BODY(VECTOR, WORK, 1); ADD $16, AT \
	BODY(VECTOR, WORK, 2); ADD $16, AT \
	BODY(VECTOR, WORK, 3); ADD $16, AT \
	SUBS $16, LEFT                     \
	BGE  block                         \
vectors:                                   \
	ADDS $12, LEFT                     \
	BLT  singles                       \
vector:                                    \
	BODY(VECTOR, WORK, 0); ADD $16, AT \
	SUBS $4, LEFT                      \
	BGE  vector                        \
singles:                                   \
	ADDS $4, LEFT                      \
	BEQ  swept                         \
single:                                    \
	BODY(SINGLE, WORK, 0); ADD $4, AT  \
	SUBS $1, LEFT                      \
	BGT  single                        \
swept:

// LOAD and STORE reach the slices at AT. They need the registers' numbers.
#define r0 0
#define r1 1
#define r2 2
#define r3 3
#define r5 5
#define LOAD(SIZE, slice, x)  SIZE(LDRQ, LDRS)(slice, r5, x)
#define STORE(SIZE, x, slice) SIZE(STRQ, STRS)(x, slice, r5)

// MAP is the body that sets R0 to what WORK makes of R1 in X.
#define MAP(SIZE, WORK, i) LOAD(SIZE, r1, X); WORK; STORE(SIZE, X, r0)

// COMBINE is the body that sets R0 = R1 OP R2.
#define COMBINE(SIZE, OP, i) LOAD(SIZE, r1, X); LOAD(SIZE, r2, Y); OP(X, Y, X); STORE(SIZE, X, r0)

#define CLEAR4(v)    CLEAR(v); CLEAR(v+1); CLEAR(v+2); CLEAR(v+3)
#define FOLD4(OP, v) OP(v, v+1, v); OP(v+2, v+3, v+2); OP(v, v+2, v)

// TOTAL fills K with all that BODY adds to SUMS+i.
#define TOTAL(BODY) \
	CLEAR4(SUMS)   \
	SWEEP(BODY, _) \
	FOLD4(FADD, SUMS); FADDP(SUMS, SUMS, K); FADDP(K, K, K)

#define TERMS(SIZE, _, i)    LOAD(SIZE, r0, X); FADD(X, SUMS+i, SUMS+i)
#define PRODUCTS(SIZE, _, i) LOAD(SIZE, r1, X); LOAD(SIZE, r2, Y); FMLA(X, Y, SUMS+i)

// These load the first arguments, which are slices, and the first one's length.
#define SLICES1 MOVD first+0(FP), R0; MOVD count+8(FP), COUNT
#define SLICES2 SLICES1; MOVD second+24(FP), R1
#define SLICES3 SLICES2; MOVD third+48(FP), R2
#define SLICES4 SLICES3; MOVD fourth+72(FP), R3
