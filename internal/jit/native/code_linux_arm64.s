#include "textflag.h"

#define DSB_ISH DSB $0xb

// func cacheType() uint64
TEXT ·cacheType(SB), NOSPLIT, $0-8
	MRS  CTR_EL0, R0
	MOVD R0, ret+0(FP)
	RET

// func cleanData(start, end, line uintptr)
TEXT ·cleanData(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2
	B    test

next:
	DC  CVAU, R0
	ADD R2, R0

test:
	CMP R1, R0
	BLO next
	DSB_ISH
	RET

// func invalidateInstructions(start, end, line uintptr)
TEXT ·invalidateInstructions(SB), NOSPLIT, $0-24
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1
	MOVD line+16(FP), R2

next:
	WORD $0xd50b7520 // IC IVAU, R0
	ADD  R2, R0
	CMP  R1, R0
	BLO  next
	DSB_ISH
	RET
