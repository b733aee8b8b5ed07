package backend

import (
	"fmt"

	"golang.org/x/arch/x86/x86asm"
)

// callBytes is what a call takes of the native stack.
const callBytes = 8

// featureSets are what this CPU has, and what every CPU has.
func featureSets() []features {
	all, _ := host()
	return []features{all, {}}
}

// disassemble lists code up to its data, which follows a ud2.
func disassemble(code *Code) (lines []string, err error) {
	for text, pc := code.Bytes(), 0; pc < len(text); {
		in, err := x86asm.Decode(text[pc:], 64)
		if err != nil {
			return lines, fmt.Errorf("at %#x, % x: %w", pc, text[pc:min(pc+12, len(text))], err)
		}
		if in.Op == x86asm.UD2 {
			break
		}
		lines = append(lines, x86asm.IntelSyntax(in, uint64(pc), nil))
		pc += in.Len
	}
	return lines, nil
}
