// The int8 product for AVX2; int8.go explains the method and the layout.

#include "go_asm.h"
#include "textflag.h"

DATA ones<>+0(SB)/4, $0x00010001
GLOBL ones<>(SB), RODATA|NOPTR, $4

// Y0-Y11 hold a tile's 16-bit sums, two registers a row. Y12 and Y13 hold a line of weights.
// SI points at the block of activations, DI at the block of weights, BX at the 32-bit sums.

#define FIRST_ROW(row, left, right) \
	VBROADCASTSS (row*64)(SI), Y14; \
	VPMADDUBSW   Y12, Y14, left;    \
	VPMADDUBSW   Y13, Y14, right;   \
	VPADDW       (DI), left, left;  \
	VPADDW       32(DI), right, right

#define ROW(step, row, left, right) \
	VBROADCASTSS (row*64+step*4)(SI), Y14; \
	VPMADDUBSW   Y12, Y14, Y15;            \
	VPMADDUBSW   Y13, Y14, Y14;            \
	VPADDW       Y15, left, left;          \
	VPADDW       Y14, right, right

#define LINE(step) \
	VMOVDQU (64+step*64)(DI), Y12; \
	VMOVDQU (96+step*64)(DI), Y13

#define STEP(step) \
	LINE(step);           \
	ROW(step, 0, Y0, Y1); \
	ROW(step, 1, Y2, Y3); \
	ROW(step, 2, Y4, Y5); \
	ROW(step, 3, Y6, Y7); \
	ROW(step, 4, Y8, Y9); \
	ROW(step, 5, Y10, Y11)

#define EACH_ROW(do) \
	do(0, Y0, Y1); \
	do(1, Y2, Y3); \
	do(2, Y4, Y5); \
	do(3, Y6, Y7); \
	do(4, Y8, Y9); \
	do(5, Y10, Y11)

#define CLEAR(row, left, right) \
	VMOVDQA Y12, (row*64)(BX); \
	VMOVDQA Y12, (row*64+32)(BX)

#define WIDEN(row, left, right) \
	VPMADDWD Y12, left, left;               \
	VPMADDWD Y12, right, right;             \
	VPADDD   (row*64)(BX), left, left;      \
	VPADDD   (row*64+32)(BX), right, right; \
	VMOVDQA  left, (row*64)(BX);            \
	VMOVDQA  right, (row*64+32)(BX)

// Y12 is the floor, Y13 the mask on the old value, and Y14 the row's scale.
#define FINISH_HALF(at, sums) \
	VCVTDQ2PS   sums, sums;         \
	VMULPS      Y14, sums, sums;    \
	VMOVUPS     at(R12), Y15;       \
	VFMADD213PS at(R13), Y15, sums; \
	VMAXPS      Y12, sums, sums;    \
	VANDPS      at(DX), Y13, Y15;   \
	VADDPS      Y15, sums, sums;    \
	VMOVUPS     sums, at(DX)

#define FINISH(row, left, right) \
	VBROADCASTSS (row*4)(R9), Y14; \
	FINISH_HALF(0, left);          \
	FINISH_HALF(32, right);        \
	ADDQ         panelJob_stride(AX), DX

#define PREFETCH_OUT(row, left, right) \
	PREFETCHT0 (CX); \
	ADDQ       panelJob_stride(AX), CX

// func multiplyAVX2(job *panelJob)
TEXT ·multiplyAVX2(SB), 0, $448-8
	MOVQ job+0(FP), AX
	LEAQ 63(SP), BX
	ANDQ $-64, BX
	MOVQ panelJob_panels(AX), R8
	MOVQ panelJob_scales(AX), R12
	MOVQ panelJob_biases(AX), R13
	XORQ R14, R14                 // the panel's byte offset in a row of out

panel:
	MOVQ   panelJob_tiles(AX), SI
	MOVQ   panelJob_rowScales(AX), R9
	MOVQ   panelJob_tileCount(AX), R10
	MOVQ   panelJob_out(AX), DX
	ADDQ   R14, DX
	IMUL3Q $const_panelBlock, panelJob_blocks(AX), R11
	ADDQ   R8, R11                                     // the next panel, fetched while this one is used

tile:
	MOVQ  DX, CX
	EACH_ROW(PREFETCH_OUT)
	VPXOR Y12, Y12, Y12
	EACH_ROW(CLEAR)
	MOVQ  R8, DI
	MOVQ  panelJob_blocks(AX), CX

	PCALIGN $32

block:
	PREFETCHT1 (R11)
	PREFETCHT1 64(R11)
	ADDQ       $128, R11
	LINE(0)
	EACH_ROW(FIRST_ROW)
	STEP(1)
	STEP(2)
	STEP(3)
	STEP(4)
	STEP(5)
	STEP(6)
	STEP(7)
	STEP(8)
	STEP(9)
	STEP(10)
	STEP(11)
	STEP(12)
	STEP(13)
	STEP(14)
	STEP(15)
	VBROADCASTSS ones<>(SB), Y12
	EACH_ROW(WIDEN)
	ADDQ         $const_tileBlock, SI
	ADDQ         $const_panelBlock, DI
	DECQ         CX
	JNZ          block

	VBROADCASTSS panelJob_floor(AX), Y12
	VBROADCASTSS panelJob_keep(AX), Y13
	EACH_ROW(FINISH)
	ADDQ         $(const_tileRows*4), R9
	DECQ         R10
	JNZ          tile

	MOVQ DI, R8
	ADDQ $64, R12
	ADDQ $64, R13
	ADDQ $64, R14
	CMPQ R14, $(const_ColumnStep*4)
	JLT  panel
	VZEROUPPER
	RET

#define MEASURE(at, squares) \
	VANDPS      at(SI), Y15, Y4; \
	VMAXPS      Y4, Y0, Y0;      \
	VFMADD231PS Y4, Y4, squares

// func measureAVX2(row []float32) (peak, groupSquares float32)
TEXT ·measureAVX2(SB), NOSPLIT, $0-32
	MOVQ     row_base+0(FP), SI
	MOVQ     row_len+8(FP), CX
	VPCMPEQD Y15, Y15, Y15
	VPSRLD   $1, Y15, Y15
	VXORPS   Y0, Y0, Y0
	VXORPS   Y1, Y1, Y1

block:
	VXORPS     Y2, Y2, Y2
	VXORPS     Y3, Y3, Y3
	MEASURE(0, Y2)
	MEASURE(32, Y3)
	MEASURE(64, Y2)
	MEASURE(96, Y3)
	MEASURE(128, Y2)
	MEASURE(160, Y3)
	MEASURE(192, Y2)
	MEASURE(224, Y3)
	VADDPS       Y3, Y2, Y2
	VEXTRACTF128 $1, Y2, X3
	VADDPS       X3, X2, X2
	VHADDPS      X2, X2, X2 // the two groups' sums
	VMAXPS       X2, X1, X1
	ADDQ         $256, SI
	SUBQ         $const_blockInputs, CX
	JNZ          block

	VMOVSHDUP    X1, X2
	VMAXSS       X2, X1, X1
	VMOVSS       X1, groupSquares+28(FP)
	VEXTRACTF128 $1, Y0, X1
	VMAXPS       X1, X0, X0
	VMOVHLPS     X0, X0, X1
	VMAXPS       X1, X0, X0
	VMOVSHDUP    X0, X1
	VMAXSS       X1, X0, X0
	VMOVSS       X0, peak+24(FP)
	VZEROUPPER
	RET

// Packing works within 128-bit halves; this order undoes the interleaving.
DATA packOrder<>+0(SB)/8, $0x0703060205010400
GLOBL packOrder<>(SB), RODATA|NOPTR, $8

DATA signBits<>+0(SB)/4, $0x80808080
GLOBL signBits<>(SB), RODATA|NOPTR, $4

#define ROUND(at, to) \
	VMULPS    (at)(SI), Y15, to; \
	VCVTPS2DQ to, to

#define QUANTIZE32(at) \
	ROUND(at*4, Y0);       \
	ROUND(at*4+32, Y1);    \
	ROUND(at*4+64, Y2);    \
	ROUND(at*4+96, Y3);    \
	VPACKSSDW Y1, Y0, Y0;  \
	VPACKSSDW Y3, Y2, Y2;  \
	VPACKSSWB Y2, Y0, Y0;  \
	VPERMD    Y0, Y14, Y0; \
	VPXOR     Y13, Y0, Y0; \
	VMOVDQU   Y0, at(DI)

// func quantizeAVX2(tile []byte, row []float32, factor float32)
TEXT ·quantizeAVX2(SB), NOSPLIT, $0-52
	MOVQ         tile_base+0(FP), DI
	MOVQ         row_base+24(FP), SI
	MOVQ         row_len+32(FP), CX
	VBROADCASTSS factor+48(FP), Y15
	VPMOVZXBD    packOrder<>(SB), Y14
	VBROADCASTSS signBits<>(SB), Y13

block:
	QUANTIZE32(0)
	QUANTIZE32(32)
	ADDQ $256, SI
	ADDQ $const_tileBlock, DI
	SUBQ $const_blockInputs, CX
	JNZ  block
	VZEROUPPER
	RET
