#include "textflag.h"

#define FETCH(at) MOVQ at(AX), BX; PREFETCHT0 (BX)

// func Prefetch(addresses *[8]uintptr)
TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVQ addresses+0(FP), AX
	FETCH(0); FETCH(8); FETCH(16); FETCH(24)
	FETCH(32); FETCH(40); FETCH(48); FETCH(56)
	RET
