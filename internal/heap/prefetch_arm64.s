#include "textflag.h"

#define FETCH(at) MOVD at(R0), R1; PRFM (R1), PLDL1KEEP

// func Prefetch(addresses *[8]uintptr)
TEXT ·Prefetch(SB), NOSPLIT, $0-8
	MOVD addresses+0(FP), R0
	FETCH(0); FETCH(8); FETCH(16); FETCH(24)
	FETCH(32); FETCH(40); FETCH(48); FETCH(56)
	RET
