#include "textflag.h"

// ADDER adds a and b to sum, and leaves the carry in a. It spoils b and Y15.
#define ADDER(sum, a, b) \
	VPXOR a, b, Y15;     \
	VPAND a, b, a;       \
	VPAND Y15, sum, b;   \
	VPXOR Y15, sum, sum; \
	VPOR  a, b, a

// TWO, FOUR and EIGHT add so many lines, from the nth feature on, and leave their carry.
#define TWO(n, carry) \
	MOVL    (4*(n))(SI), AX;   \
	MOVL    (4*(n)+4)(SI), BX; \
	SHLQ    $6, AX;            \
	SHLQ    $6, BX;            \
	VMOVDQU (DX)(AX*1), carry; \
	VMOVDQU (DX)(BX*1), Y14;   \
	ADDER(Y0, carry, Y14)

#define FOUR(n, carry) TWO(n, carry); TWO(n+2, Y13); ADDER(Y1, carry, Y13)
#define EIGHT(n, carry) FOUR(n, carry); FOUR(n+4, Y12); ADDER(Y2, carry, Y12)

// func addLinesAVX2(planes, tile []tileLine, features []int32)
// Each half of the lines is one pass, with its four lowest planes in Y0 to Y3.
TEXT ·addLinesAVX2(SB), NOSPLIT, $0-72
	MOVQ planes_base+0(FP), DI
	MOVQ planes_len+8(FP), R8
	SHLQ $6, R8
	MOVQ tile_base+24(FP), DX
	MOVQ $2, R9

half:
	MOVQ  features_base+48(FP), SI
	MOVQ  features_len+56(FP), CX
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3

group:
	SUBQ $16, CX
	JLT  store
	EIGHT(0, Y4)
	EIGHT(8, Y5)
	ADDER(Y3, Y4, Y5)
	ADDQ $64, SI
	MOVQ $256, AX

ripple:
	VMOVDQU (DI)(AX*1), Y5
	VPXOR   Y4, Y5, Y6
	VPAND   Y4, Y5, Y4
	VMOVDQU Y6, (DI)(AX*1)
	ADDQ    $64, AX
	CMPQ    AX, R8
	JLT     ripple
	JMP     group

store:
	VMOVDQU Y0, (DI)
	VMOVDQU Y1, 64(DI)
	VMOVDQU Y2, 128(DI)
	VMOVDQU Y3, 192(DI)
	ADDQ    $32, DI
	ADDQ    $32, DX
	DECQ    R9
	JNZ     half
	VZEROUPPER
	RET

// Lane n of laneBits has bit n set.
DATA  laneBits<>+0(SB)/8, $0x0008000400020001
DATA  laneBits<>+8(SB)/8, $0x0080004000200010
DATA  laneBits<>+16(SB)/8, $0x0800040002000100
DATA  laneBits<>+24(SB)/8, $0x8000400020001000
GLOBL laneBits<>(SB), RODATA|NOPTR, $32

// SHIFTIN doubles 16 counters, and adds to each its bit of a plane.
#define SHIFTIN(offset, counters) \
	VPBROADCASTW offset(SI)(AX*1), Y5;         \
	VPAND        Y15, Y5, Y5;                  \
	VPCMPEQW     Y15, Y5, Y5;                  \
	VPADDW       counters, counters, counters; \
	VPSUBW       Y5, counters, counters

#define WIDEN(offset, counters, lowHalf) \
	VPMOVZXWD    lowHalf, Y5;      \
	VMOVDQU      Y5, offset(DI);   \
	VEXTRACTI128 $1, counters, X5; \
	VPMOVZXWD    X5, Y5;           \
	VMOVDQU      Y5, (offset+32)(DI)

// func readPlanesAVX2(counts *[512]uint32, planes []tileLine)
TEXT ·readPlanesAVX2(SB), NOSPLIT, $0-32
	MOVQ    counts+0(FP), DI
	MOVQ    planes_base+8(FP), SI
	MOVQ    planes_len+16(FP), R8
	DECQ    R8
	SHLQ    $6, R8
	VMOVDQU laneBits<>(SB), Y15
	MOVQ    $8, CX

word:
	VPXOR Y0, Y0, Y0
	VPXOR Y1, Y1, Y1
	VPXOR Y2, Y2, Y2
	VPXOR Y3, Y3, Y3
	MOVQ  R8, AX

plane:
	SHIFTIN(0, Y0)
	SHIFTIN(2, Y1)
	SHIFTIN(4, Y2)
	SHIFTIN(6, Y3)
	SUBQ $64, AX
	JGE  plane
	WIDEN(0, Y0, X0)
	WIDEN(64, Y1, X1)
	WIDEN(128, Y2, X2)
	WIDEN(192, Y3, X3)
	ADDQ $8, SI
	ADDQ $256, DI
	DECQ CX
	JNZ  word
	VZEROUPPER
	RET
