package native

// Machine code keeps Ctx in X14, FP in X15 and the goroutine in X28, and leaves Go's frame
// pointer, X29, alone. Go's unwinder sees only the fixed frame of enter, which never
// writes SP; the stubs below do.
const (
	savedSP = 120 // the local of enter that holds the native SP during a call to Go
	trap    = 0   // fills the room between stubs

	ctxReg, spReg = 14, 31
	ret           = 0xd65f03c0
)

// storeSP emits a store of SP at base+offset. It leaves the value in X16.
func (w *gateWriter) storeSP(base int, offset byte) {
	w.put32(0x910003f0) // mov x16, sp
	w.storeX16(base, offset)
}

func (w *gateWriter) storeX16(base int, offset byte) {
	w.put32(0xf9000010 | int(offset)/8<<10 | base<<5) // str x16, [base, offset]
}

func (w *gateWriter) loadSP(base int, offset byte) {
	w.put32(0xf9400013 | int(offset)/8<<10 | base<<5) // ldr x19, [base, offset]
	w.put32(0x9100027f)                               // mov sp, x19
}

func (w *gateWriter) toGoStack() {
	w.storeSP(ctxReg, spOffset)
	w.loadSP(ctxReg, goSPOffset)
}

func (w *gateWriter) jumpIntoEnter(marker string) {
	target := int(labelInEnter(marker))
	w.put32(0x58000050) // ldr x16, target
	w.put32(0xd61f0200) // br x16
	w.put32(target)
	w.put32(target >> 32)
}

// writeGate writes the stubs to mem, which executes at base, and returns their size.
func writeGate(mem []byte, base uintptr) int {
	w := &gateWriter{mem[:0], base}

	gates.entry = w.start()
	w.storeSP(ctxReg, goSPOffset)
	w.loadSP(ctxReg, spOffset)
	w.put32(0xd63f0220) // blr x17
	w.toGoStack()
	w.jumpIntoEnter(doneMarker)

	gates.call = w.start()
	w.put32(0xa9bf7bef) // stp x15, x30, [sp, -16]!
	w.toGoStack()
	w.storeX16(spReg, savedSP)
	w.jumpIntoEnter(callMarker)

	// The goroutine's stack may have moved during the call.
	gates.resume = w.start()
	w.storeSP(ctxReg, goSPOffset)
	w.loadSP(spReg, savedSP)
	w.put32(0xa8c17bef) // ldp x15, x30, [sp], 16
	w.put32(ret)

	const size = 16 + 8*SavedRegs
	gates.exit = w.start()
	w.put32(0xd10003ff | size<<10) // sub sp, sp, size
	w.put32(0xf90003fe)            // str x30, [sp]
	for r := 0; r < 16; r += 2 {
		w.put32(0xa90003e0 | (2+r)<<15 | (r+1)<<10 | r)  // stp xr, xr+1, [sp, 16+8*r]
		w.put32(0x6d0003e0 | (18+r)<<15 | (r+1)<<10 | r) // stp dr, dr+1, [sp, 144+8*r]
	}
	w.put32(0xaa0e03e0)                                         // mov x0, x14
	w.put32(0xaa0f03e1)                                         // mov x1, x15
	w.put32(0x910043e2)                                         // add x2, sp, 16
	w.put32(0x94000000 | int(gates.call-w.here())>>2&(1<<26-1)) // bl the gate
	w.put32(0xf94003fe)                                         // ldr x30, [sp]
	w.put32(0x910003ff | size<<10)                              // add sp, sp, size
	w.put32(ret)
	return len(w.code)
}
