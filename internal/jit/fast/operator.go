package fast

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/jit/lir"
)

// IntOps and IntConds give the machine's form of PHP's operators on ints.
var (
	IntOps = [bytecode.NumOps]lir.Op{
		bytecode.Add: lir.Add, bytecode.Sub: lir.Sub, bytecode.Mul: lir.Mul, bytecode.Mod: lir.Rem,
		bytecode.BitAnd: lir.And, bytecode.BitOr: lir.Or, bytecode.BitXor: lir.Xor,
		bytecode.ShiftLeft: lir.Shl, bytecode.ShiftRight: lir.Sar,
	}
	IntConds = [bytecode.NumOps]lir.Cond{
		bytecode.Equal: lir.Eq, bytecode.NotEqual: lir.Ne, bytecode.Identical: lir.Eq, bytecode.NotIdentical: lir.Ne,
		bytecode.Less: lir.Lt, bytecode.LessEqual: lir.Le,
	}
)
