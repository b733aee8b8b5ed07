package backend

import (
	"fmt"

	"golang.org/x/arch/arm64/arm64asm"

	"github.com/tusker-php/tusker/internal/jit/arm64"
)

// callBytes is what a call takes of the native stack.
const callBytes = 16

// featureSets are the forms for the smallest functions and for the largest.
func featureSets() []features { return []features{arm64.Near, arm64.Far} }

// disassemble lists code up to its data, which follows a brk.
func disassemble(code *Code) (lines []string, err error) {
	for text, pc := code.Bytes(), 0; pc < len(text); pc += 4 {
		in, err := arm64asm.Decode(text[pc:])
		if err != nil {
			return lines, fmt.Errorf("at %#x, % x: %w", pc, text[pc:pc+4], err)
		}
		if in.Op == arm64asm.BRK {
			break
		}
		lines = append(lines, arm64asm.GNUSyntax(in))
	}
	return lines, nil
}
