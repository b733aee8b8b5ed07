#include "textflag.h"

// Both loops end with a block that overlaps the one before it.

// func indexPairVector(s string, gap int, p probe) int
TEXT ·indexPairVector(SB), NOSPLIT, $0-40
	MOVQ      s_base+0(FP), SI
	MOVQ      s_len+8(FP), CX
	MOVQ      gap+16(FP), DI
	MOVL      p+24(FP), AX
	MOVQ      AX, X3
	PUNPCKLBW X3, X3
	PUNPCKLWL X3, X3
	PSHUFD    $0x00, X3, X0
	PSHUFD    $0x55, X3, X1
	PSHUFD    $0xaa, X3, X2
	PSHUFD    $0xff, X3, X3
	SUBQ      DI, CX
	SUBQ      $16, CX
	ADDQ      SI, DI
	XORL      AX, AX

loop:
	MOVOU    (SI)(AX*1), X4
	MOVOU    (DI)(AX*1), X5
	POR      X2, X4
	POR      X3, X5
	PCMPEQB  X0, X4
	PCMPEQB  X1, X5
	PAND     X5, X4
	PMOVMSKB X4, DX
	TESTL    DX, DX
	JNZ      found
	ADDQ     $16, AX
	CMPQ     AX, CX
	JLE      loop
	SUBQ     $16, AX
	CMPQ     AX, CX
	MOVQ     CX, AX
	JNE      loop
	MOVQ     $-1, ret+32(FP)
	RET

found:
	BSFL DX, DX
	ADDQ DX, AX
	MOVQ AX, ret+32(FP)
	RET

#define SPREAD(X) IMULL $0x01010101, AX; MOVQ AX, X; PSHUFD $0, X, X

// func flipVector(dst *byte, s string, first Case)
TEXT ·flipVector(SB), NOSPLIT, $0-25
	MOVQ    dst+0(FP), DI
	MOVQ    s_base+8(FP), SI
	MOVQ    s_len+16(FP), CX
	MOVBLZX first+24(FP), DX

	// Adding X0 moves the letters to the 26 lowest signed values.
	MOVL $0x80, AX
	SUBL DX, AX
	SPREAD(X0)
	MOVL $(0x80+25), AX
	SPREAD(X1)
	MOVL $0x20, AX
	SPREAD(X2)
	SUBQ $16, CX
	XORL AX, AX

loop:
	MOVOU   (SI)(AX*1), X3
	MOVO    X3, X4
	PADDB   X0, X4
	PCMPGTB X1, X4
	PANDN   X2, X4
	PXOR    X4, X3
	MOVOU   X3, (DI)(AX*1)
	ADDQ    $16, AX
	CMPQ    AX, CX
	JLE     loop
	SUBQ    $16, AX
	CMPQ    AX, CX
	MOVQ    CX, AX
	JNE     loop
	RET
