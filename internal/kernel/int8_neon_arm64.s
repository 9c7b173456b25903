// The int8 product for NEON; int8.go explains the layout.
//
// NEON multiplies signed bytes by signed bytes, so the top bit of each activation is flipped, which
// takes off the added 128, and neither the offsets nor a block's first line are needed.
//
// With the dot product extension, a tile's 6 × 16 sums stay in 24 registers. Without it, two rows
// go at a time: a 16-bit lane sums half of a group, which the scaling keeps from overflowing, and
// is widened after each block. Either way the sums go to the stack, and one loop finishes them.

#include "go_asm.h"
#include "textflag.h"
#include "neon_arm64.h"

#define JOB R0
#define TILE R1
#define PANEL R2
#define INPUTS R3
#define WEIGHTS R4
#define BLOCKS_LEFT R5
#define LEFT R6        // quarters of a block, or rows to finish
#define SUMS R7
#define OUT R8
#define ROW_SCALES R9
#define TILES_LEFT R10
#define AHEAD R11      // in the next panel, which is fetched while this one is used
#define COLUMN R12     // the panel's byte offset in a row of out
#define STRIDE R13
#define PAIR R14       // the byte offset of two rows in a block
#define SCRATCH R15

#define CLEAR_SUMS \
	CLEAR_4(V8, V9, V10, V11);   \
	CLEAR_4(V12, V13, V14, V15); \
	CLEAR_4(V16, V17, V18, V19); \
	CLEAR_4(V20, V21, V22, V23); \
	CLEAR_4(V24, V25, V26, V27); \
	CLEAR_4(V28, V29, V30, V31); \
	MOVD PANEL, WEIGHTS;         \
	MOVD panelJob_blocks(JOB), BLOCKS_LEFT

#define START_BLOCK \
	ADD  $64, WEIGHTS; \
	MOVD $4, LEFT

// SIGNED loads 16 of a row's inputs. V6 holds the top bits.
#define SIGNED(row, f, v) \
	FMOVQ (row*64)(INPUTS), f; \
	VEOR  V6.B16, v.B16, v.B16

// With SDOT, V0-V5 hold the rows' inputs, V6 and V7 half a line, and V8-V31 four sums a row.
#define DOT_ROW(lane, row, first) \
	VSDOT(row, lane, 6, first+4*row); \
	VSDOT(row, lane, 7, first+4*row+1)

#define DOT_HALF_LINE(lane, first) \
	VLD1.P 32(WEIGHTS), [V6.B16, V7.B16]; \
	DOT_ROW(lane, 0, first);              \
	DOT_ROW(lane, 1, first);              \
	DOT_ROW(lane, 2, first);              \
	DOT_ROW(lane, 3, first);              \
	DOT_ROW(lane, 4, first);              \
	DOT_ROW(lane, 5, first)

#define DOT_LINE(lane) DOT_HALF_LINE(lane, 8); DOT_HALF_LINE(lane, 10)

// Without it, V0 and V1 hold two rows' inputs, V2 and V3 four of each, V4-V7 a line, V8-V15 the
// 32-bit sums, and V16-V31 the 16-bit ones: [row][column][4 inputs].
#define MLA_COLUMNS(weights, first) \
	VSMLAL(2, weights, first);    \
	VSMLAL2(2, weights, first+1); \
	VSMLAL(3, weights, first+8);  \
	VSMLAL2(3, weights, first+9)

#define MLA_LINE(lane) \
	LOAD_4(WEIGHTS, V4, V5, V6, V7); \
	VDUP V0.S[lane], V2.S4;          \
	VDUP V1.S[lane], V3.S4;          \
	MLA_COLUMNS(4, 16);              \
	MLA_COLUMNS(5, 18);              \
	MLA_COLUMNS(6, 20);              \
	MLA_COLUMNS(7, 22)

#define WIDEN(low, high, sums) \
	VADDP high.H8, low.H8, V0.H8; \
	VMOVI $0, low.B16;            \
	VMOVI $0, high.B16;           \
	VSADALP(0, sums)

// func multiplyNEON(job *panelJob, dot bool)
TEXT ·multiplyNEON(SB), 0, $384-9
	MOVD job+0(FP), JOB
	MOVD panelJob_panels(JOB), PANEL
	MOVD panelJob_stride(JOB), STRIDE
	MOVD $0, COLUMN

panel:
	MOVD panelJob_tiles(JOB), TILE
	MOVD panelJob_rowScales(JOB), ROW_SCALES
	MOVD panelJob_tileCount(JOB), TILES_LEFT
	MOVD panelJob_out(JOB), OUT
	ADD  COLUMN, OUT
	MOVD panelJob_blocks(JOB), BLOCKS_LEFT
	MOVD $const_panelBlock, SCRATCH
	MADD BLOCKS_LEFT, PANEL, SCRATCH, AHEAD

tile:
	MOVD  $sums-384(SP), SUMS
	MOVD  $0, PAIR
	MOVBU dot+8(FP), SCRATCH
	CBZ   SCRATCH, pair
	CLEAR_SUMS
	MOVD  TILE, INPUTS

dotBlock:
	PRFM (AHEAD), PLDL2KEEP
	PRFM 64(AHEAD), PLDL2KEEP
	ADD  $128, AHEAD
	START_BLOCK

dotQuarter:
	VMOVI $128, V6.B16
	SIGNED(0, F0, V0)
	SIGNED(1, F1, V1)
	SIGNED(2, F2, V2)
	SIGNED(3, F3, V3)
	SIGNED(4, F4, V4)
	SIGNED(5, F5, V5)
	DOT_LINE(0)
	DOT_LINE(1)
	DOT_LINE(2)
	DOT_LINE(3)
	ADD   $16, INPUTS
	SUB   $1, LEFT
	CBNZ  LEFT, dotQuarter
	ADD   $(const_tileBlock-const_blockInputs), INPUTS
	SUB   $1, BLOCKS_LEFT
	CBNZ  BLOCKS_LEFT, dotBlock

	STORE_4(SUMS, V8, V9, V10, V11)
	STORE_4(SUMS, V12, V13, V14, V15)
	STORE_4(SUMS, V16, V17, V18, V19)
	STORE_4(SUMS, V20, V21, V22, V23)
	STORE_4(SUMS, V24, V25, V26, V27)
	STORE_4(SUMS, V28, V29, V30, V31)
	MOVD INPUTS, TILE
	B    finish

pair:
	CLEAR_SUMS
	ADD PAIR, TILE, INPUTS

pairBlock:
	PRFM (AHEAD), PLDL2KEEP
	ADD  $64, AHEAD
	START_BLOCK

pairQuarter:
	VMOVI $128, V6.B16
	SIGNED(0, F0, V0)
	SIGNED(1, F1, V1)
	MLA_LINE(0)
	MLA_LINE(1)
	MLA_LINE(2)
	MLA_LINE(3)
	ADD   $16, INPUTS
	SUB   $1, LEFT
	CBNZ  LEFT, pairQuarter
	WIDEN(V16, V17, 8)
	WIDEN(V18, V19, 9)
	WIDEN(V20, V21, 10)
	WIDEN(V22, V23, 11)
	WIDEN(V24, V25, 12)
	WIDEN(V26, V27, 13)
	WIDEN(V28, V29, 14)
	WIDEN(V30, V31, 15)
	ADD   $(const_tileBlock-const_blockInputs), INPUTS
	SUB   $1, BLOCKS_LEFT
	CBNZ  BLOCKS_LEFT, pairBlock

	STORE_4(SUMS, V8, V9, V10, V11)
	STORE_4(SUMS, V12, V13, V14, V15)
	SUB PAIR, INPUTS
	ADD $(2*const_blockInputs), PAIR
	CMP $const_tileBlock, PAIR
	BLT pair
	MOVD INPUTS, TILE

	// The operations and their order are those for AVX2, so the bits are too.
finish:
	MOVD panelJob_scales(JOB), SCRATCH
	ADD  COLUMN, SCRATCH
	LOAD_4(SCRATCH, V4, V5, V6, V7)
	BROADCAST(panelJob_floor(JOB), V16)
	BROADCAST(panelJob_keep(JOB), V17)
	MOVD panelJob_biases(JOB), SCRATCH
	ADD  COLUMN, SCRATCH
	MOVD $sums-384(SP), SUMS
	MOVD $const_tileRows, LEFT

row:
	LOAD_4(SUMS, V0, V1, V2, V3)
	VLD1R.P 4(ROW_SCALES), [V18.S4]
	VLD1    (SCRATCH), [V8.S4, V9.S4, V10.S4, V11.S4]
	VLD1    (OUT), [V12.S4, V13.S4, V14.S4, V15.S4]
	EACH_OF_4(VSCVTF, 0, 0)
	WITH_ONE(VFMUL, 18, 0, 0)
	FMLA_4(V8, V9, V10, V11)
	WITH_ONE(VFMAXNM, 16, 8, 8)
	VAND    V17.B16, V12.B16, V12.B16
	VAND    V17.B16, V13.B16, V13.B16
	VAND    V17.B16, V14.B16, V14.B16
	VAND    V17.B16, V15.B16, V15.B16
	WITH_4(VFADD, 12, 8, 8)
	VST1    [V8.S4, V9.S4, V10.S4, V11.S4], (OUT)
	ADD     STRIDE, OUT
	SUB     $1, LEFT
	CBNZ    LEFT, row
	SUB     $1, TILES_LEFT
	CBNZ    TILES_LEFT, tile

	MOVD WEIGHTS, PANEL
	ADD  $(const_panelColumns*4), COLUMN
	CMP  $(const_ColumnStep*4), COLUMN
	BLT  panel
	RET

// V8-V11 hold a block's sums of squares, and V12-V15 the row's greatest magnitudes.
#define MEASURE_16 \
	LOAD_4(R0, V0, V1, V2, V3); \
	EACH_OF_4(VFABS, 0, 4);     \
	WITH_4(VFMAXNM, 4, 12, 12); \
	VFMLA V0.S4, V0.S4, V8.S4;  \
	VFMLA V1.S4, V1.S4, V9.S4;  \
	VFMLA V2.S4, V2.S4, V10.S4; \
	VFMLA V3.S4, V3.S4, V11.S4

// func measureNEON(row []float32) (peak, groupSquares float32)
TEXT ·measureNEON(SB), NOSPLIT, $0-32
	MOVD  row_base+0(FP), R0
	MOVD  row_len+8(FP), R1
	CLEAR_4(V12, V13, V14, V15)
	VMOVI $0, V16.B16

block:
	CLEAR_4(V8, V9, V10, V11)
	MEASURE_16
	MEASURE_16
	MEASURE_16
	MEASURE_16
	FOLD_4(VFADD, 8)
	VFADDP(8, 8, 8) // the two groups' sums
	VFMAXNM(8, 16, 16)
	SUB  $const_blockInputs, R1
	CBNZ R1, block

	FOLD_4(VFMAXNM, 12)
	VFMAXNMV(12, 12)
	VFMAXNMV(16, 16)
	FMOVS F12, peak+24(FP)
	FMOVS F16, groupSquares+28(FP)
	RET

#define QUANTIZE_16(to) \
	LOAD_4(R1, V0, V1, V2, V3); \
	WITH_ONE(VFMUL, 8, 0, 0);   \
	EACH_OF_4(VFCVTNS, 0, 0);   \
	LOW_BYTES;                  \
	VEOR V9.B16, V0.B16, to.B16

// func quantizeNEON(tile []byte, row []float32, factor float32)
TEXT ·quantizeNEON(SB), NOSPLIT, $0-52
	MOVD  tile_base+0(FP), R0
	MOVD  row_base+24(FP), R1
	MOVD  row_len+32(FP), R2
	BROADCAST(factor+48(FP), V8)
	VMOVI $128, V9.B16

block:
	QUANTIZE_16(V4)
	QUANTIZE_16(V5)
	QUANTIZE_16(V6)
	QUANTIZE_16(V7)
	VST1 [V4.B16, V5.B16, V6.B16, V7.B16], (R0)
	ADD  $const_tileBlock, R0
	SUB  $const_blockInputs, R2
	CBNZ R2, block
	RET
