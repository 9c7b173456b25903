// The float routines for NEON. plain.go says what each computes.

#include "textflag.h"
#include "neon_arm64.h"

// func momentsNEON(x []float32) (sum, squares float32)
TEXT ·momentsNEON(SB), NOSPLIT, $0-32
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	CLEAR_4(V4, V5, V6, V7)
	CLEAR_4(V8, V9, V10, V11)

loop:
	LOAD_4(R0, V0, V1, V2, V3)
	WITH_4(VFADD, 0, 4, 4)
	VFMLA V0.S4, V0.S4, V8.S4
	VFMLA V1.S4, V1.S4, V9.S4
	VFMLA V2.S4, V2.S4, V10.S4
	VFMLA V3.S4, V3.S4, V11.S4
	SUB   $16, R1
	CBNZ  R1, loop
	SUM_4(4)
	SUM_4(8)
	FMOVS F4, sum+24(FP)
	FMOVS F8, squares+28(FP)
	RET

// func rescaleNEON(out, x, gain, bias []float32, shift, factor float32)
TEXT ·rescaleNEON(SB), NOSPLIT, $0-104
	MOVD out_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2
	MOVD gain_base+48(FP), R3
	MOVD bias_base+72(FP), R4
	BROADCAST(shift+96(FP), V16)
	BROADCAST(factor+100(FP), V17)

loop:
	LOAD_4(R1, V0, V1, V2, V3)
	LOAD_4(R3, V4, V5, V6, V7)
	LOAD_4(R4, V8, V9, V10, V11)
	WITH_ONE(VFSUB, 16, 0, 0)
	WITH_ONE(VFMUL, 17, 4, 4)
	FMLA_4(V8, V9, V10, V11)
	STORE_4(R0, V8, V9, V10, V11)
	SUB  $16, R2
	CBNZ R2, loop
	RET

// func maximumNEON(x []float32) float32
TEXT ·maximumNEON(SB), NOSPLIT, $0-28
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	VLD1 (R0), [V4.S4, V5.S4, V6.S4, V7.S4]

loop:
	LOAD_4(R0, V0, V1, V2, V3)
	WITH_4(VFMAXNM, 0, 4, 4)
	SUB   $16, R1
	CBNZ  R1, loop
	FOLD_4(VFMAXNM, 4)
	VFMAXNMV(4, 4)
	FMOVS F4, ret+24(FP)
	RET

// e^x is 2^n × 2^f, with n the integer nearest to x / ln 2, and 2^f from its Taylor series.
// LOAD_EXP_TABLE puts -expLimit in V24, 1 / ln 2 in V25, and the series in V26-V31, which ends in 1.
#define LOAD_EXP_TABLE \
	MOVD    $·expTable(SB), R17;                       \
	VLD4R.P 16(R17), [V24.S4, V25.S4, V26.S4, V27.S4]; \
	VLD4R   (R17), [V28.S4, V29.S4, V30.S4, V31.S4]

#define COPY_4(from, a, b, c, d) VMOV from.B16, a.B16; VMOV from.B16, b.B16; VMOV from.B16, c.B16; VMOV from.B16, d.B16

// HORNER sets V8-V11 to first + f × V4-V7, and then V4-V7 to second + f × V8-V11. V0-V3 hold f.
#define HORNER(first, second) \
	COPY_4(first, V8, V9, V10, V11); \
	FMLA_4(V8, V9, V10, V11);        \
	COPY_4(second, V4, V5, V6, V7);  \
	VFMLA V0.S4, V8.S4, V4.S4;       \
	VFMLA V1.S4, V9.S4, V5.S4;       \
	VFMLA V2.S4, V10.S4, V6.S4;      \
	VFMLA V3.S4, V11.S4, V7.S4

#define TIMES_POWER(n, x) VSHL $23, n.S4, n.S4; VADD n.S4, x.S4, x.S4

// EXP sets V8-V11 to e^V0-V3. It uses V0-V15.
#define EXP \
	WITH_ONE(VFMAXNM, 24, 0, 0);   \
	WITH_ONE(VFMUL, 25, 0, 0);     \
	EACH_OF_4(VFCVTNS, 0, 12);     \
	EACH_OF_4(VSCVTF, 12, 4);      \
	WITH_4(VFSUB, 4, 0, 0);        \
	COPY_4(V26, V4, V5, V6, V7);   \
	HORNER(V27, V28);              \
	HORNER(V29, V30);              \
	COPY_4(V31, V8, V9, V10, V11); \
	FMLA_4(V8, V9, V10, V11);      \
	TIMES_POWER(V12, V8);          \
	TIMES_POWER(V13, V9);          \
	TIMES_POWER(V14, V10);         \
	TIMES_POWER(V15, V11)

// func expNEON(out, x []float32, shift float32) (sum float32)
TEXT ·expNEON(SB), NOSPLIT, $0-60
	MOVD out_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2
	BROADCAST(shift+48(FP), V20)
	LOAD_EXP_TABLE
	CLEAR_4(V16, V17, V18, V19)

loop:
	LOAD_4(R1, V0, V1, V2, V3)
	WITH_ONE(VFSUB, 20, 0, 0)
	EXP
	STORE_4(R0, V8, V9, V10, V11)
	WITH_4(VFADD, 8, 16, 16)
	SUB   $16, R2
	CBNZ  R2, loop
	SUM_4(16)
	FMOVS F16, sum+56(FP)
	RET

// func swishNEON(x []float32)
TEXT ·swishNEON(SB), NOSPLIT, $0-24
	MOVD x_base+0(FP), R0
	MOVD x_len+8(FP), R1
	LOAD_EXP_TABLE

loop:
	VLD1 (R0), [V16.S4, V17.S4, V18.S4, V19.S4]
	WITH_ONE(VFMAXNM, 24, 16, 0)
	EACH_OF_4(VFNEG, 0, 0)
	EXP
	WITH_ONE(VFADD, 31, 8, 8)
	WITH_4(VFDIV, 8, 16, 16)
	STORE_4(R0, V16, V17, V18, V19)
	SUB  $16, R1
	CBNZ R1, loop
	RET

// The routines below take 64 values of a row at a time. R1 points at them, and V16-V31 hold sums.
#define EACH_PART(do) \
	do(V16, V17, V18, V19); \
	do(V20, V21, V22, V23); \
	do(V24, V25, V26, V27); \
	do(V28, V29, V30, V31)

// ROW_16 and HALF_ROW_16 load the row's next 16 values into V0-V3.
#define ROW_16 LOAD_4(R1, V0, V1, V2, V3)
#define HALF_ROW_16 \
	VLD1.P 32(R1), [V2.H8, V3.H8]; \
	VFCVTL(2, 0);                  \
	VFCVTL2(2, 1);                 \
	VFCVTL(3, 2);                  \
	VFCVTL2(3, 3)

// A dot product has only V16-V23 for sums, as it is bound by its loads. R2 points at the other vector.
#define START_DOT CLEAR_4(V16, V17, V18, V19); CLEAR_4(V20, V21, V22, V23)
#define DOT_32(load) \
	load;                       \
	LOAD_4(R2, V4, V5, V6, V7); \
	FMLA_4(V16, V17, V18, V19); \
	load;                       \
	LOAD_4(R2, V4, V5, V6, V7); \
	FMLA_4(V20, V21, V22, V23)

#define STORE_DOT \
	WITH_4(VFADD, 20, 16, 16); \
	SUM_4(16);                 \
	FMOVS.P F16, 4(R0)

// V4 holds the row's weight.
#define WEIGH(a, b, c, d) \
	VFMLA V0.S4, V4.S4, a.S4; \
	VFMLA V1.S4, V4.S4, b.S4; \
	VFMLA V2.S4, V4.S4, c.S4; \
	VFMLA V3.S4, V4.S4, d.S4

#define MIX(a, b, c, d) ROW_16; WEIGH(a, b, c, d)
#define HALF_MIX(a, b, c, d) HALF_ROW_16; WEIGH(a, b, c, d)
#define LOAD_OUT(a, b, c, d) LOAD_4(R1, a, b, c, d)
#define STORE_OUT(a, b, c, d) STORE_4(R0, a, b, c, d)

// func headDotsNEON(scores, query []float32, rows []*float32, offset, heads int)
TEXT ·headDotsNEON(SB), NOSPLIT, $0-88
	MOVD scores_base+0(FP), R0
	MOVD query_base+24(FP), R3
	MOVD query_len+32(FP), R4
	MOVD rows_base+48(FP), R5
	MOVD rows_len+56(FP), R6
	MOVD offset+72(FP), R7
	MOVD heads+80(FP), R8
	UDIV R8, R4                // the values in a head

row:
	MOVD.P 8(R5), R1
	ADD    R7<<2, R1
	MOVD   R3, R2
	MOVD   R8, R9    // heads left

head:
	START_DOT
	MOVD R4, R10

part:
	DOT_32(ROW_16)
	DOT_32(ROW_16)
	SUB  $64, R10
	CBNZ R10, part
	STORE_DOT
	SUB  $1, R9
	CBNZ R9, head
	SUB  $1, R6
	CBNZ R6, row
	RET

// func headMixNEON(out, weights []float32, rows []*float32, offset, heads int)
TEXT ·headMixNEON(SB), NOSPLIT, $0-88
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R4
	MOVD weights_base+24(FP), R3
	MOVD rows_base+48(FP), R5
	MOVD rows_len+56(FP), R6
	MOVD offset+72(FP), R7
	MOVD heads+80(FP), R8
	UDIV R8, R4                  // the values in a head
	MOVD R8, R9                  // heads left

head:
	ADD R4, R7, R10 // where the head ends

part:
	EACH_PART(CLEAR_4)
	MOVD R3, R2
	MOVD $0, R11

row:
	MOVD  (R5)(R11<<3), R1
	ADD   R7<<2, R1
	VLD1R (R2), [V4.S4]
	EACH_PART(MIX)
	ADD   R8<<2, R2
	ADD   $1, R11
	CMP   R6, R11
	BLT   row
	EACH_PART(STORE_OUT)
	ADD   $64, R7
	CMP   R10, R7
	BLT   part
	ADD   $4, R3
	SUB   $1, R9
	CBNZ  R9, head
	RET

// func aboveNEON(indices []int32, x []float32, threshold float32) (count int)
TEXT ·aboveNEON(SB), NOSPLIT, $0-64
	MOVD indices_base+0(FP), R0
	MOVD x_base+24(FP), R1
	MOVD x_len+32(FP), R2
	BROADCAST(threshold+48(FP), V4)
	MOVD $0, R3                 // the position in x
	MOVD $0, R4                 // the count

loop:
	LOAD_4(R1, V0, V1, V2, V3)
	WITH_ONE(VFCMGT, 4, 0, 0)
	LOW_BYTES
	VUSHR $4, V0.H8, V0.H8
	VUZP1 V0.B16, V0.B16, V0.B16
	FMOVD F0, R5                  // four bits a value
	ANDS  $0x1111111111111111, R5
	BNE   found

next:
	ADD  $16, R3
	CMP  R2, R3
	BLT  loop
	MOVD R4, count+56(FP)
	RET

found:
	RBIT R5, R6
	CLZ  R6, R6
	ADD  R6>>2, R3, R6
	MOVW R6, (R0)(R4<<2)
	ADD  $1, R4
	SUB  $1, R5, R6
	ANDS R6, R5
	BNE  found
	B    next

// func halfDotsNEON(out, x []float32, table []uint16, indices []int32)
TEXT ·halfDotsNEON(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), R0
	MOVD x_base+24(FP), R3
	MOVD x_len+32(FP), R4
	MOVD table_base+48(FP), R7
	MOVD indices_base+72(FP), R5
	MOVD indices_len+80(FP), R6
	LSL  $1, R4                  // the bytes in a row

row:
	MOVW.P 4(R5), R1
	MOVD   R1, R8
	CMP    $2, R6
	BLE    start
	MOVW   4(R5), R8 // a later row, fetched while this one is used

start:
	MADD R4, R7, R1, R1
	MADD R4, R7, R8, R8
	MOVD R3, R2
	MOVD R4, R10
	START_DOT

part:
	PRFM (R8), PLDL1KEEP
	PRFM 64(R8), PLDL1KEEP
	ADD  $128, R8
	DOT_32(HALF_ROW_16)
	DOT_32(HALF_ROW_16)
	SUB  $128, R10
	CBNZ R10, part
	STORE_DOT
	SUB  $1, R6
	CBNZ R6, row
	RET

// func halfMixNEON(out, weights []float32, table []uint16, indices []int32)
TEXT ·halfMixNEON(SB), NOSPLIT, $0-96
	MOVD out_base+0(FP), R0
	MOVD out_len+8(FP), R10
	MOVD weights_base+24(FP), R3
	MOVD table_base+48(FP), R7
	MOVD indices_base+72(FP), R5
	MOVD indices_len+80(FP), R6
	LSL  $1, R10, R4             // the bytes in a row

part:
	MOVD R0, R1
	EACH_PART(LOAD_OUT)
	MOVD $0, R11

row:
	MOVW  (R5)(R11<<2), R1
	ADD   R1<<2, R3, R2
	VLD1R (R2), [V4.S4]
	MADD  R4, R7, R1, R1
	PRFM  128(R1), PLDL1KEEP
	PRFM  192(R1), PLDL1KEEP
	EACH_PART(HALF_MIX)
	ADD   $1, R11
	CMP   R6, R11
	BLT   row
	EACH_PART(STORE_OUT)
	ADD   $128, R7
	SUB   $64, R10
	CBNZ  R10, part
	RET
