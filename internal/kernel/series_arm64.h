// Exponentials and logarithms, with the coefficients of asm/activation.go. They
// keep their constants in V11 to V27.

#define E     5
#define HALF  6 // half a power of 2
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
	BASIC_CONSTANTS                                      \
	SPLAT($-87.3, LOW); SPLAT(high, HIGH)                \
	SPLAT($12583038.0, SHIFT)                            \
	SPLAT($1.442695041, LOG2E); SPLAT($0.693147181, LN2) \
	SPLAT($0.499992316, EXP2); SPLAT($0.166671146, EXP3) \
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

#define ROOT_HALF 27

#define LOG_CONSTANTS LOG1P_CONSTANTS; SPLAT($0.693147181, LN2); SPLAT($0.707106781, ROOT_HALF)

// LOG sets Y = ln x for a normal x above 0, split as 2ⁿ·m with m between √½ and √2.
// It leaves n in X.
#define LOG(x) \
	ISUB(x, ROOT_HALF, X); SSHR(X, 23, X) \
	SHL(X, 23, T); ISUB(x, T, Y)          \
	FSUB(Y, ONE, Y); LOG1P                \
	SCVTF(X, X); FMLA(X, LN2, Y)
