package vm

import (
	"sync"
	"sync/atomic"
	"time"
	"unsafe"

	"github.com/tusker-php/tusker/internal/value"
)

// Engine is the code that VMs share. It keeps alive, and in place, every record
// whose address is stored off-heap or in machine code.
type Engine struct {
	Extensions []*Extension
	Loader     Loader
	Literals   *value.Literals   // of its code; nil if they may last as long as the process
	Tier       Tier              // nil for the interpreter alone; set before the first VM
	Watcher    Watcher           // optional; set before the first VM
	Settings   map[string]string // from php.ini and -d; read-only once a VM exists
	Files      ConfigFiles
	Started    time.Time
	LogTime    func(vm *VM) string // optional: the time for a log, in the script's zone
	Spares     int                 // how many ended VMs leave their memory to later ones; see Close
	NoFiles    bool                // scripts may not reach the host's file system
	NoNetwork  bool                // nor its network
	WarnsOnce  bool                // about what a file's compilation found, as OPcache does

	holds          atomic.Int64 // besides its maker's
	mu             sync.Mutex
	nextSlot       atomic.Int32
	names          [nameKinds]Index[Name]
	aliased        aliasFilter
	builtinAliases []string
	spellings      [funcNames + 1]spellingCache
	memberIDs      map[memberKey]uint32
	funcs          []*Func
	data           dataArena
	entries        [3]uintptr // machine entry of interpreted functions, builtins and trampolines

	builtins builtinCache
	units    unitCache
	linked   linkCache
	settings settingIndex
	spares   spareList
	presets  presetList

	hitCounters hitCounters
	recentCPU   cpuReading

	// Members caches lookups for sites that see many classes; see MemberIndex.
	Members [memberCacheSize]uintptr
}

// Slot is the offset of a word, or of a Value, that each VM has for itself and
// that starts as zero.
type Slot int32

const (
	slotBytes = 64 << 20
	firstSlot = Answers + Slot(unsafe.Sizeof(answerTable{})) // zero stays unused
)

func (e *Engine) newSlot(bytes int) Slot {
	end := firstSlot + Slot(e.nextSlot.Add(int32(bytes)))
	if end > slotBytes {
		panic("tusker: too many declarations for one engine")
	}
	return end - Slot(bytes)
}

func (vm *VM) word(s Slot) *uintptr { return value.At[uintptr](vm.slots + uintptr(s)) }

func (vm *VM) slotValue(s Slot) *Value { return value.At[Value](vm.slots + uintptr(s)) }

// own stores v, which it takes, in an empty slot until the request ends.
func (vm *VM) own(s Slot, v Value) {
	*vm.slotValue(s) = v
	vm.ownedSlots = append(vm.ownedSlots, s)
}

// dataArena hands out the memory of sites and caches.
type dataArena struct {
	sync.Mutex
	next, end uintptr
	blocks    [][]uint64 // those that are Go's
}

const dataBlock = 16 << 10

// allocData gives zeroed memory that lasts as long as the engine.
func (e *Engine) allocData(size int) uintptr {
	a, n := &e.data, uintptr(size+7)&^7
	a.Lock()
	defer a.Unlock()
	if a.next+n > a.end {
		size = max(int(n), dataBlock)
		if a.next = 0; e.Tier != nil {
			a.next = e.Tier.AllocData(size)
		}
		if a.next == 0 {
			block := make([]uint64, size/8)
			a.next, a.blocks = value.Address(&block[0]), append(a.blocks, block)
		}
		a.end = a.next + uintptr(size)
	}
	a.next += n
	return a.next - n
}

// Intern gives a frozen string that lasts as long as the engine.
func (vm *VM) Intern(text string) *String { return vm.Engine.Literals.Intern(text) }

// Hold adds a holder to the one that made the engine. Only a holder may call it.
func (e *Engine) Hold() { e.holds.Add(1) }

// Drop ends a hold, whose VMs have all been closed. The last one frees the engine's
// machine code, literals and spare memory.
func (e *Engine) Drop() {
	if e.holds.Add(-1) >= 0 {
		return
	}
	if e.Close(); e.Tier != nil {
		e.Tier.Free()
	}
	e.Literals.Free()
}
