// The int8 product for AVX-512 VNNI; int8.go explains the layout.
//
// VPDPBUSD sums in 32 bits, so nothing is widened: a block's first line is skipped, and the sums
// start from the columns' offsets instead. A line fills one register, so both panels go at once.

#include "go_asm.h"
#include "textflag.h"

// Z0-Z11 hold a tile's sums: a row has one register for each panel. Z12 and Z13 hold a line of each.
// SI points at the block of activations, DI at the first panel's block, DI+R8 at the second's.
#define OFFSETS Z16
#define OFFSETS_2 Z17
#define SCALES Z18
#define SCALES_2 Z19
#define BIASES Z20
#define BIASES_2 Z21
#define FLOOR Z22
#define KEEP Z23

#define EACH_ROW(do, with) \
	do(with, 0, Z0, Z1); \
	do(with, 1, Z2, Z3); \
	do(with, 2, Z4, Z5); \
	do(with, 3, Z6, Z7); \
	do(with, 4, Z8, Z9); \
	do(with, 5, Z10, Z11)

#define START(out, row, left, right) \
	VMOVDQA32  OFFSETS, left;       \
	VMOVDQA32  OFFSETS_2, right;    \
	PREFETCHT0 (out);               \
	PREFETCHT0 64(out);             \
	ADDQ       panelJob_stride(AX), out

#define ROW(step, row, left, right) \
	VPBROADCASTD (row*64+step*4)(SI), Z14; \
	VPDPBUSD     Z12, Z14, left;           \
	VPDPBUSD     Z13, Z14, right

#define STEP(step) \
	VMOVDQU32 (64+step*64)(DI), Z12;       \
	VMOVDQU32 (64+step*64)(DI)(R8*1), Z13; \
	EACH_ROW(ROW, step)

#define FOUR_STEPS(first) \
	PREFETCHT1 (first*16)(R11); \
	STEP(first);                \
	STEP((first+1));            \
	STEP((first+2));            \
	STEP((first+3))

// The operations and their order are those for AVX2, so the bits are too. Z14 is the row's scale.
#define FINISH_PANEL(place, sums, scales, biases) \
	VCVTDQ2PS   sums, sums;           \
	VMULPS      Z14, sums, sums;      \
	VFMADD213PS biases, scales, sums; \
	VMAXPS      FLOOR, sums, sums;    \
	VPANDD      place, KEEP, Z15;     \
	VADDPS      Z15, sums, sums;      \
	VMOVUPS     sums, place

#define FINISH(out, row, left, right) \
	VBROADCASTSS (row*4)(R9), Z14;                    \
	FINISH_PANEL(0(out), left, SCALES, BIASES);       \
	FINISH_PANEL(64(out), right, SCALES_2, BIASES_2); \
	ADDQ         panelJob_stride(AX), out

#define LOAD_COLUMNS(field, left, right) \
	MOVQ    field(AX), CX; \
	VMOVUPS (CX), left;    \
	VMOVUPS 64(CX), right

// func multiplyVNNI(job *panelJob)
TEXT ·multiplyVNNI(SB), NOSPLIT, $0-8
	MOVQ         job+0(FP), AX
	LOAD_COLUMNS(panelJob_offsets, OFFSETS, OFFSETS_2)
	LOAD_COLUMNS(panelJob_scales, SCALES, SCALES_2)
	LOAD_COLUMNS(panelJob_biases, BIASES, BIASES_2)
	VBROADCASTSS panelJob_floor(AX), FLOOR
	VPBROADCASTD panelJob_keep(AX), KEEP
	MOVQ         panelJob_tiles(AX), SI
	MOVQ         panelJob_rowScales(AX), R9
	MOVQ         panelJob_tileCount(AX), R10
	MOVQ         panelJob_out(AX), DX
	MOVQ         panelJob_panels(AX), BX
	IMUL3Q       $const_panelBlock, panelJob_blocks(AX), R8
	LEAQ         (BX)(R8*2), R11 // the next two panels, fetched while these are used

tile:
	MOVQ DX, CX
	EACH_ROW(START, CX)
	MOVQ BX, DI
	MOVQ panelJob_blocks(AX), CX

	PCALIGN $32

block:
	FOUR_STEPS(0)
	FOUR_STEPS(4)
	FOUR_STEPS(8)
	FOUR_STEPS(12)
	ADDQ $256, R11
	ADDQ $const_tileBlock, SI
	ADDQ $const_panelBlock, DI
	DECQ CX
	JNZ  block

	EACH_ROW(FINISH, DX)
	ADDQ $(const_tileRows*4), R9
	DECQ R10
	JNZ  tile
	VZEROUPPER
	RET
