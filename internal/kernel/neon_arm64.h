// Encodings of the NEON instructions that Go's assembler lacks.
//
// Registers are given by number, in Go's order: the destination is last, and VFSUB(m, n, d) sets
// d to n - m. Lanes are four float32 values unless a comment says otherwise.

#define UNARY(code, n, d) WORD $((code) | (n)<<5 | (d))
#define BINARY(code, m, n, d) UNARY((code) | (m)<<16, n, d)

#define VFADD(m, n, d) BINARY(0x4e20d400, m, n, d)
#define VFSUB(m, n, d) BINARY(0x4ea0d400, m, n, d)
#define VFMUL(m, n, d) BINARY(0x6e20dc00, m, n, d)
#define VFDIV(m, n, d) BINARY(0x6e20fc00, m, n, d)
#define VFADDP(m, n, d) BINARY(0x6e20d400, m, n, d)  // the sums of neighbours in n, then in m
#define VFMAXNM(m, n, d) BINARY(0x4e20c400, m, n, d) // a number wins over NaN
#define VFCMGT(m, n, d) BINARY(0x6ea0e400, m, n, d)  // all ones where n > m

#define VFABS(n, d) UNARY(0x4ea0f800, n, d)
#define VFNEG(n, d) UNARY(0x6ea0f800, n, d)
#define VFMAXNMV(n, d) UNARY(0x6e30c800, n, d) // the greatest lane
#define VSCVTF(n, d) UNARY(0x4e21d800, n, d)   // from int32
#define VFCVTNS(n, d) UNARY(0x4e21a800, n, d)  // to the nearest int32, ties to even
#define VFCVTL(n, d) UNARY(0x0e217800, n, d)   // from the low four half-precision values
#define VFCVTL2(n, d) UNARY(0x4e217800, n, d)  // from the high four

// These add the products of the low, or the high, eight int8 values to int16 lanes.
#define VSMLAL(m, n, d) BINARY(0x0e208000, m, n, d)
#define VSMLAL2(m, n, d) BINARY(0x4e208000, m, n, d)

// VSADALP adds each two neighbouring int16 values to an int32 lane.
#define VSADALP(n, d) UNARY(0x4e606800, n, d)

// VSDOT adds to each int32 lane the product of n's four int8 values there with those in one lane of m.
#define VSDOT(m, lane, n, d) BINARY(0x4f80e000 | ((lane)&1)<<21 | ((lane)>>1)<<11, m, n, d)

// EACH_OF_4 applies a unary instruction to four registers in a row, from n on into d on.
#define EACH_OF_4(op, n, d) op(n, d); op(n+1, d+1); op(n+2, d+2); op(n+3, d+3)

// WITH_ONE does so for a binary instruction whose m stays the same, and WITH_4 for one whose m moves too.
#define WITH_ONE(op, m, n, d) op(m, n, d); op(m, n+1, d+1); op(m, n+2, d+2); op(m, n+3, d+3)
#define WITH_4(op, m, n, d) op(m, n, d); op(m+1, n+1, d+1); op(m+2, n+2, d+2); op(m+3, n+3, d+3)

// FOLD_4 combines four registers in a row, from d on, into d.
#define FOLD_4(op, d) op(d+1, d, d); op(d+3, d+2, d+2); op(d+2, d, d)

// SUM_4 puts the sum of all their lanes in every lane of d.
#define SUM_4(d) FOLD_4(VFADD, d); VFADDP(d, d, d); VFADDP(d, d, d)

#define CLEAR_4(a, b, c, d) VMOVI $0, a.B16; VMOVI $0, b.B16; VMOVI $0, c.B16; VMOVI $0, d.B16

// FMLA_4 adds the products of V0-V3 with V4-V7 to four registers.
#define FMLA_4(a, b, c, d) \
	VFMLA V0.S4, V4.S4, a.S4; \
	VFMLA V1.S4, V5.S4, b.S4; \
	VFMLA V2.S4, V6.S4, c.S4; \
	VFMLA V3.S4, V7.S4, d.S4

// LOAD_4 and STORE_4 move 64 bytes, and advance the pointer past them.
#define LOAD_4(pointer, a, b, c, d) VLD1.P 64(pointer), [a.S4, b.S4, c.S4, d.S4]
#define STORE_4(pointer, a, b, c, d) VST1.P [a.S4, b.S4, c.S4, d.S4], 64(pointer)

// LOW_BYTES gathers the low byte of each lane of V0-V3 in V0.
#define LOW_BYTES \
	VUZP1 V1.H8, V0.H8, V0.H8; \
	VUZP1 V3.H8, V2.H8, V2.H8; \
	VUZP1 V2.B16, V0.B16, V0.B16

// BROADCAST fills a register with a 32-bit value from memory. It uses R17.
#define BROADCAST(from, to) MOVWU from, R17; VDUP R17, to.S4
