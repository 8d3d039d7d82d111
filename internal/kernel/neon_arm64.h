// The vector instructions that Go's assembler lacks, encoded by hand. The few
// that it has are here too, so that all name a register by its number.
//
// They work on four float32, and the destination comes last: FSUB(a, b, d) sets
// d = a - b. `go tool objdump` shows what they become.

#define ENCODE(op, a, b, d) WORD $((op) | (b)<<16 | (a)<<5 | (d))

#define FADD(a, b, d)   ENCODE(0x4e20d400, a, b, d)
#define FSUB(a, b, d)   ENCODE(0x4ea0d400, a, b, d)
#define FMUL(a, b, d)   ENCODE(0x6e20dc00, a, b, d)
#define FDIV(a, b, d)   ENCODE(0x6e20fc00, a, b, d)
#define FMLA(a, b, d)   ENCODE(0x4e20cc00, a, b, d) // d += a·b
#define FMLA0(a, b, d)  ENCODE(0x4f801000, a, b, d) // d += a·b[0]
#define FMLS(a, b, d)   ENCODE(0x4ea0cc00, a, b, d) // d -= a·b
#define FMAX(a, b, d)   ENCODE(0x4e20f400, a, b, d) // NaN if either is
#define FMIN(a, b, d)   ENCODE(0x4ea0f400, a, b, d) // NaN if either is
#define FMINNM(a, b, d) ENCODE(0x4ea0c400, a, b, d) // the other if one is NaN
#define FABS(a, d)      ENCODE(0x4ea0f800, a, 0, d)
#define FNEG(a, d)      ENCODE(0x6ea0f800, a, 0, d)
#define FSQRT(a, d)     ENCODE(0x6ea1f800, a, 0, d)

// Across lanes.
#define FADDP(a, b, d) ENCODE(0x6e20d400, a, b, d) // the sums of neighbours
#define FMAXV(a, d)    ENCODE(0x6e30f800, a, 0, d) // d[0] = the largest lane
#define DUP0(a, d)     ENCODE(0x4e040400, a, 0, d) // every lane = a[0]

// Masks, which are false for NaN, and bits.
#define FCMEQ(a, b, d)  ENCODE(0x4e20e400, a, b, d)
#define FCMGT(a, b, d)  ENCODE(0x6ea0e400, a, b, d)
#define FACGT(a, b, d)  ENCODE(0x6ea0ec00, a, b, d)    // |a| > |b|
#define BIT(a, mask, d) ENCODE(0x6ea01c00, a, mask, d) // d = a where mask is set
#define BIF(a, mask, d) ENCODE(0x6ee01c00, a, mask, d) // d = a where it is not
#define DROP(mask, d)   ENCODE(0x4e601c00, d, mask, d) // d = 0 where it is set (BIC)
#define COPY(a, d)      ENCODE(0x4ea01c00, a, a, d)    // MOV
#define CLEAR(d)        ENCODE(0x6f00e400, 0, 0, d)    // MOVI

// On four int32.
#define IADD(a, b, d) ENCODE(0x4ea08400, a, b, d)
#define IMUL(a, b, d) ENCODE(0x4ea09c00, a, b, d)
#define XOR(a, b, d)  ENCODE(0x6e201c00, a, b, d) // EOR
#define USHR(a, n, d) ENCODE(0x6f000400, a, 64-(n), d)
#define ISUB(a, b, d) ENCODE(0x6ea08400, a, b, d)
#define SHL(a, n, d)  ENCODE(0x4f005400, a, 32+(n), d)
#define SSHR(a, n, d) ENCODE(0x4f000400, a, 64-(n), d)
#define SCVTF(a, d)   ENCODE(0x4e21d800, a, 0, d) // to float32

// On two float64.
#define FCVTL(a, d)      ENCODE(0x0e617800, a, 0, d) // from the lower float32
#define FCVTL2(a, d)     ENCODE(0x4e617800, a, 0, d) // from the upper
#define FADD64(a, b, d)  ENCODE(0x4e60d400, a, b, d)
#define FADDP64(a, b, d) ENCODE(0x6e60d400, a, b, d)
#define FMLA64(a, b, d)  ENCODE(0x4e60cc00, a, b, d)

// Memory at the sum of two general registers. Q moves a vector and S its first
// lane. LDRS clears the other lanes.
#define LDRQ(base, offset, d) ENCODE(0x3ce06800, base, offset, d)
#define LDRS(base, offset, d) ENCODE(0xbc606800, base, offset, d)
#define STRQ(a, base, offset) ENCODE(0x3ca06800, base, offset, a)
#define STRS(a, base, offset) ENCODE(0xbc206800, base, offset, a)

// FMADD sets d = a·b + c. d must be neither a nor b.
#define FMADD(a, b, c, d) COPY(c, d); FMLA(a, b, d)

// CLEAR_UPPER keeps only the first lane, as every scalar instruction does.
#define CLEAR_UPPER(d) FMOVS F(d), F(d)

// SPLAT fills d with a constant or an argument.
#define SPLAT(value, d) FMOVS value, F(d); DUP0(d, d)
