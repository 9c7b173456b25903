// The float routines for AVX2. plain.go says what each computes.

#include "textflag.h"

// REDUCE folds the eight values of a register into its first one. It uses X3.
#define REDUCE(op, y, x) \
	VEXTRACTF128 $1, y, X3; \
	op           X3, x, x;  \
	VMOVHLPS     x, x, X3;  \
	op           X3, x, x;  \
	VMOVSHDUP    x, X3;     \
	op           X3, x, x

// func momentsAVX2(x []float32) (sum, squares float32)
TEXT ·momentsAVX2(SB), NOSPLIT, $0-32
	MOVQ x_base+0(FP), SI
	MOVQ x_len+8(FP), CX
	VZEROALL

loop:
	VMOVUPS     (SI), Y2
	VMOVUPS     32(SI), Y3
	VADDPS      Y2, Y0, Y0
	VADDPS      Y3, Y4, Y4
	VFMADD231PS Y2, Y2, Y1
	VFMADD231PS Y3, Y3, Y5
	ADDQ        $64, SI
	SUBQ        $16, CX
	JNZ         loop
	VADDPS      Y4, Y0, Y0
	VADDPS      Y5, Y1, Y1
	REDUCE(VADDPS, Y0, X0)
	REDUCE(VADDPS, Y1, X1)
	VMOVSS      X0, sum+24(FP)
	VMOVSS      X1, squares+28(FP)
	VZEROUPPER
	RET

// func rescaleAVX2(out, x, gain, bias []float32, shift, factor float32)
TEXT ·rescaleAVX2(SB), NOSPLIT, $0-104
	MOVQ         out_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	MOVQ         gain_base+48(FP), R8
	MOVQ         bias_base+72(FP), R9
	VBROADCASTSS shift+96(FP), Y14
	VBROADCASTSS factor+100(FP), Y15
	XORQ         AX, AX

loop:
	VMOVUPS     (SI)(AX*4), Y0
	VSUBPS      Y14, Y0, Y0
	VMULPS      (R8)(AX*4), Y15, Y1
	VFMADD213PS (R9)(AX*4), Y1, Y0
	VMOVUPS     Y0, (DI)(AX*4)
	ADDQ        $8, AX
	CMPQ        AX, CX
	JLT         loop
	VZEROUPPER
	RET

// func maximumAVX2(x []float32) float32
TEXT ·maximumAVX2(SB), NOSPLIT, $0-28
	MOVQ    x_base+0(FP), SI
	MOVQ    x_len+8(FP), CX
	VMOVUPS (SI), Y0
	VMOVUPS Y0, Y1

loop:
	VMAXPS (SI), Y0, Y0
	VMAXPS 32(SI), Y1, Y1
	ADDQ   $64, SI
	SUBQ   $16, CX
	JNZ    loop
	VMAXPS Y1, Y0, Y0
	REDUCE(VMAXPS, Y0, X0)
	VMOVSS X0, ret+24(FP)
	VZEROUPPER
	RET

// e^x is 2^n × 2^f, with n the integer nearest to x / ln 2, and 2^f from its Taylor series.
DATA expTable<>+0(SB)/4, $0xc2700000  // -expLimit
DATA expTable<>+4(SB)/4, $0x3fb8aa3b  // 1 / ln 2
DATA expTable<>+8(SB)/4, $0x3aaec3ff  // (ln 2)^5 / 120
DATA expTable<>+12(SB)/4, $0x3c1d955b // (ln 2)^4 / 24
DATA expTable<>+16(SB)/4, $0x3d635847 // (ln 2)^3 / 6
DATA expTable<>+20(SB)/4, $0x3e75fdf0 // (ln 2)^2 / 2
DATA expTable<>+24(SB)/4, $0x3f317218 // ln 2
DATA expTable<>+28(SB)/4, $0x3f800000 // 1
GLOBL expTable<>(SB), RODATA|NOPTR, $32

#define LOAD_EXP_TABLE \
	VBROADCASTSS expTable<>+0(SB), Y8;   \
	VBROADCASTSS expTable<>+4(SB), Y9;   \
	VBROADCASTSS expTable<>+8(SB), Y10;  \
	VBROADCASTSS expTable<>+12(SB), Y11; \
	VBROADCASTSS expTable<>+16(SB), Y12; \
	VBROADCASTSS expTable<>+20(SB), Y13; \
	VBROADCASTSS expTable<>+24(SB), Y14; \
	VBROADCASTSS expTable<>+28(SB), Y15

// EXP sets Y2 to e^Y0. It uses Y0 and Y1.
#define EXP \
	VMAXPS      Y8, Y0, Y0;  \
	VMULPS      Y9, Y0, Y0;  \
	VCVTPS2DQ   Y0, Y1;      \
	VCVTDQ2PS   Y1, Y2;      \
	VSUBPS      Y2, Y0, Y0;  \
	VMOVAPS     Y10, Y2;     \
	VFMADD213PS Y11, Y0, Y2; \
	VFMADD213PS Y12, Y0, Y2; \
	VFMADD213PS Y13, Y0, Y2; \
	VFMADD213PS Y14, Y0, Y2; \
	VFMADD213PS Y15, Y0, Y2; \
	VPSLLD      $23, Y1, Y1; \
	VPADDD      Y1, Y2, Y2

// func expAVX2(out, x []float32, shift float32) (sum float32)
TEXT ·expAVX2(SB), NOSPLIT, $0-60
	MOVQ         out_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS shift+48(FP), Y7
	LOAD_EXP_TABLE
	VXORPS       Y6, Y6, Y6
	XORQ         AX, AX

loop:
	VMOVUPS (SI)(AX*4), Y0
	VSUBPS  Y7, Y0, Y0
	EXP
	VMOVUPS Y2, (DI)(AX*4)
	VADDPS  Y2, Y6, Y6
	ADDQ    $8, AX
	CMPQ    AX, CX
	JLT     loop
	REDUCE(VADDPS, Y6, X6)
	VMOVSS  X6, sum+56(FP)
	VZEROUPPER
	RET

// func swishAVX2(x []float32)
TEXT ·swishAVX2(SB), NOSPLIT, $0-24
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	LOAD_EXP_TABLE
	VXORPS Y7, Y7, Y7

loop:
	VMOVUPS (SI), Y4
	VMAXPS  Y8, Y4, Y0
	VSUBPS  Y0, Y7, Y0
	EXP
	VADDPS  Y15, Y2, Y2
	VDIVPS  Y2, Y4, Y4
	VMOVUPS Y4, (SI)
	ADDQ    $32, SI
	SUBQ    $8, CX
	JNZ     loop
	VZEROUPPER
	RET

#define DOT(at, sum) \
	VMOVUPS     at(SI)(BX*1), Y2; \
	VFMADD231PS at(R11)(BX*1), Y2, sum

// func headDotsAVX2(scores, query []float32, rows []*float32, offset, heads int)
TEXT ·headDotsAVX2(SB), NOSPLIT, $0-88
	MOVQ scores_base+0(FP), DI
	MOVQ query_base+24(FP), SI
	MOVQ query_len+32(FP), R10
	SHLQ $2, R10               // bytes in a row
	MOVQ R10, AX
	XORQ DX, DX
	DIVQ heads+80(FP)          // AX is the bytes in a head
	MOVQ rows_base+48(FP), R8
	MOVQ rows_len+56(FP), R9
	MOVQ offset+72(FP), R12

row:
	MOVQ (R8), R11
	LEAQ (R11)(R12*4), R11
	XORQ BX, BX

head:
	LEAQ   (BX)(AX*1), CX
	VXORPS Y0, Y0, Y0
	VXORPS Y1, Y1, Y1

part:
	DOT(0, Y0)
	DOT(32, Y1)
	DOT(64, Y0)
	DOT(96, Y1)
	DOT(128, Y0)
	DOT(160, Y1)
	DOT(192, Y0)
	DOT(224, Y1)
	ADDQ   $256, BX
	CMPQ   BX, CX
	JLT    part
	VADDPS Y1, Y0, Y0
	REDUCE(VADDPS, Y0, X0)
	VMOVSS X0, (DI)
	ADDQ   $4, DI
	CMPQ   BX, R10
	JLT    head
	ADDQ   $8, R8
	DECQ   R9
	JNZ    row
	VZEROUPPER
	RET

#define EACH_PART(do) \
	do(0, Y0); do(32, Y1); do(64, Y2); do(96, Y3); do(128, Y4); do(160, Y5); do(192, Y6); do(224, Y7)

#define ZERO(at, sum) VXORPS sum, sum, sum
#define MIX(at, sum) VFMADD231PS at(R11)(BX*1), Y8, sum
#define STORE(at, sum) VMOVUPS sum, at(DI)

// func headMixAVX2(out, weights []float32, rows []*float32, offset, heads int)
TEXT ·headMixAVX2(SB), NOSPLIT, $0-88
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), AX
	SHLQ $2, AX
	MOVQ heads+80(FP), R12
	XORQ DX, DX
	DIVQ R12                     // AX is the bytes in a head
	MOVQ R12, R13                // heads left
	MOVQ weights_base+24(FP), SI
	MOVQ rows_base+48(FP), R8
	MOVQ rows_len+56(FP), R9
	MOVQ offset+72(FP), BX
	SHLQ $2, BX

head:
	LEAQ (BX)(AX*1), R10

part:
	EACH_PART(ZERO)
	MOVQ SI, DX
	XORQ CX, CX

row:
	MOVQ         (R8)(CX*8), R11
	VBROADCASTSS (DX), Y8
	EACH_PART(MIX)
	LEAQ         (DX)(R12*4), DX
	INCQ         CX
	CMPQ         CX, R9
	JLT          row
	EACH_PART(STORE)
	ADDQ         $256, DI
	ADDQ         $256, BX
	CMPQ         BX, R10
	JLT          part
	ADDQ         $4, SI
	DECQ         R13
	JNZ          head
	VZEROUPPER
	RET

// func aboveAVX2(indices []int32, x []float32, threshold float32) (count int)
TEXT ·aboveAVX2(SB), NOSPLIT, $0-64
	MOVQ         indices_base+0(FP), DI
	MOVQ         x_base+24(FP), SI
	MOVQ         x_len+32(FP), CX
	VBROADCASTSS threshold+48(FP), Y15
	XORQ         AX, AX
	XORQ         R8, R8

loop:
	VCMPPS    $1, (SI)(AX*4), Y15, Y0
	VCMPPS    $1, 32(SI)(AX*4), Y15, Y1
	VMOVMSKPS Y0, BX
	VMOVMSKPS Y1, DX
	SHLL      $8, DX
	ORL       DX, BX
	JNZ       found

next:
	ADDQ $16, AX
	CMPQ AX, CX
	JLT  loop
	MOVQ R8, count+56(FP)
	VZEROUPPER
	RET

found:
	TZCNTL BX, DX
	ADDL   AX, DX
	MOVL   DX, (DI)(R8*4)
	INCQ   R8
	LEAL   -1(BX), DX
	ANDL   DX, BX
	JNZ    found
	JMP    next

#define HALF_DOT(at, sum) \
	VCVTPH2PS   (at/2)(R11)(BX*2), Y8; \
	VFMADD231PS at(SI)(BX*4), Y8, sum

// func halfDotsAVX2(out, x []float32, table []uint16, indices []int32)
TEXT ·halfDotsAVX2(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ x_base+24(FP), SI
	MOVQ x_len+32(FP), CX
	MOVQ table_base+48(FP), R10
	MOVQ indices_base+72(FP), R8
	MOVQ indices_len+80(FP), R9

row:
	MOVLQSX (R8), R11
	MOVQ    R11, R12
	CMPQ    R9, $2
	JLE     start
	MOVLQSX 8(R8), R12 // a later row, fetched while this one is used

start:
	IMULQ CX, R11
	IMULQ CX, R12
	LEAQ  (R10)(R11*2), R11
	LEAQ  (R10)(R12*2), R12
	XORQ  BX, BX
	EACH_PART(ZERO)

part:
	PREFETCHT0 (R12)(BX*2)
	PREFETCHT0 64(R12)(BX*2)
	EACH_PART(HALF_DOT)
	ADDQ       $64, BX
	CMPQ       BX, CX
	JLT        part
	VADDPS     Y1, Y0, Y0
	VADDPS     Y3, Y2, Y2
	VADDPS     Y5, Y4, Y4
	VADDPS     Y7, Y6, Y6
	VADDPS     Y2, Y0, Y0
	VADDPS     Y6, Y4, Y4
	VADDPS     Y4, Y0, Y0
	REDUCE(VADDPS, Y0, X0)
	VMOVSS     X0, (DI)
	ADDQ       $4, DI
	ADDQ       $4, R8
	DECQ       R9
	JNZ        row
	VZEROUPPER
	RET

#define LOAD(at, sum) VMOVUPS at(DI), sum
#define HALF_MIX(at, sum) \
	VCVTPH2PS   (at/2)(R10)(R11*2), Y9; \
	VFMADD231PS Y9, Y8, sum

// func halfMixAVX2(out, weights []float32, table []uint16, indices []int32)
TEXT ·halfMixAVX2(SB), NOSPLIT, $0-96
	MOVQ out_base+0(FP), DI
	MOVQ out_len+8(FP), CX
	MOVQ CX, BX
	MOVQ weights_base+24(FP), SI
	MOVQ table_base+48(FP), R10
	MOVQ indices_base+72(FP), R8
	MOVQ indices_len+80(FP), R9

part:
	EACH_PART(LOAD)
	XORQ AX, AX

row:
	MOVLQSX      (R8)(AX*4), R11
	VBROADCASTSS (SI)(R11*4), Y8
	IMULQ        CX, R11
	PREFETCHT0   128(R10)(R11*2)
	PREFETCHT0   192(R10)(R11*2)
	EACH_PART(HALF_MIX)
	INCQ         AX
	CMPQ         AX, R9
	JLT          row
	EACH_PART(STORE)
	ADDQ         $256, DI
	ADDQ         $128, R10
	SUBQ         $64, BX
	JNZ          part
	VZEROUPPER
	RET
