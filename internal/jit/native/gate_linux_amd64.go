package native

import "encoding/binary"

// Machine code keeps Ctx in R15, FP in RBP and the goroutine in R14. Go's unwinder sees
// only the fixed frame of enter, which never writes SP; the stubs below do.
const (
	enterFrame = 120  // the size of enter's locals; Go's frame pointer is just above them
	trap       = 0xcc // fills the room between stubs
	savedSP    = 112  // the local that holds the native SP during a call to Go
)

func (w *gateWriter) put(b ...byte) { w.code = append(w.code, b...) }

// toGoStack switches to the goroutine's stack and frame pointer.
func (w *gateWriter) toGoStack() {
	w.put(0x49, 0x89, 0x67, spOffset)         // mov [r15+sp], rsp
	w.put(0x49, 0x8b, 0x67, goSPOffset)       // mov rsp, [r15+goSP]
	w.put(0x48, 0x8d, 0x6c, 0x24, enterFrame) // lea rbp, [rsp+enterFrame]
}

func (w *gateWriter) jumpIntoEnter(marker string) {
	target := labelInEnter(marker)
	if rel := int(target - w.here() - 5); rel == int(int32(rel)) {
		w.put(0xe9) // jmp target
		w.put32(rel)
		return
	}
	w.put(0x49, 0xbd) // mov r13, target
	w.code = binary.LittleEndian.AppendUint64(w.code, uint64(target))
	w.put(0x41, 0xff, 0xe5) // jmp r13
}

// writeGate writes the stubs to mem, which executes at base, and returns their size.
func writeGate(mem []byte, base uintptr) int {
	w := &gateWriter{mem[:0], base}

	gates.entry = w.start()
	w.put(0x49, 0x89, 0x67, goSPOffset) // mov [r15+goSP], rsp
	w.put(0x49, 0x8b, 0x67, spOffset)   // mov rsp, [r15+sp]
	w.put(0x4c, 0x89, 0xed)             // mov rbp, r13
	w.put(0x41, 0xff, 0xd4)             // call r12
	w.toGoStack()
	w.jumpIntoEnter(doneMarker)

	gates.call = w.start()
	w.put(0x55)             // push rbp
	w.put(0x49, 0x89, 0xe4) // mov r12, rsp
	w.toGoStack()
	w.put(0x4c, 0x89, 0x64, 0x24, savedSP) // mov [rsp+savedSP], r12
	w.put(0x45, 0x0f, 0x57, 0xff)          // xorps xmm15, xmm15
	w.jumpIntoEnter(callMarker)

	// The goroutine's stack may have moved during the call.
	gates.resume = w.start()
	w.put(0x49, 0x89, 0x67, goSPOffset)    // mov [r15+goSP], rsp
	w.put(0x48, 0x8b, 0x64, 0x24, savedSP) // mov rsp, [rsp+savedSP]
	w.put(0x5d, 0xc3)                      // pop rbp; ret

	gates.exit = w.start()
	w.put(0x48, 0x81, 0xec) // sub rsp, 8*SavedRegs
	w.put32(8 * SavedRegs)
	for r := range byte(16) {
		w.put(0x48|r>>3<<2, 0x89, 0x84|r&7<<3, 0x24) // mov [rsp+8*r], r
		w.put32(8 * int(r))
		w.put(0xf2, 0x40|r>>3<<2, 0x0f, 0x11, 0x84|r&7<<3, 0x24) // movsd [rsp+128+8*r], xmm r
		w.put32(128 + 8*int(r))
	}
	w.put(0x4c, 0x89, 0xf8) // mov rax, r15
	w.put(0x48, 0x89, 0xeb) // mov rbx, rbp
	w.put(0x48, 0x89, 0xe1) // mov rcx, rsp
	w.put(0x4c, 0x89, 0xda) // mov rdx, r11
	w.put(0xe8)             // call the gate
	w.put32(int(gates.call - w.here() - 4))
	w.put(0x48, 0x81, 0xc4) // add rsp, 8*SavedRegs
	w.put32(8 * SavedRegs)
	w.put(0xc3) // ret
	return len(w.code)
}
