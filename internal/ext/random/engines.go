package random

import (
	"encoding/binary"
	"encoding/hex"
	fast "math/rand/v2"

	"github.com/tusker-php/tusker/internal/ext/members"
	"github.com/tusker-php/tusker/internal/ext/random/engine"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class interface Random\Engine
//php:member public function generate(): string

//php:class interface Random\CryptoSafeEngine extends \Random\Engine

//php:class class Random\RandomError extends \Error

//php:class class Random\BrokenRandomEngineError extends \Random\RandomError

//php:class class Random\RandomException extends \Exception

// A seekable engine has a state that can be saved as a list.
type seekable interface {
	engine.Engine
	save(m *vm.VM, list *value.Array)
	restore(list *value.Array) bool
}

func create[T any](m *vm.VM, o *value.Object) { m.SetState(o, new(T)) }

func copyState[T any](m *vm.VM, from, to *value.Object) {
	*vm.StateOf[T](m, to) = *vm.StateOf[T](m, from)
}

//php:class final class Random\Engine\Secure implements \Random\CryptoSafeEngine
//php:handlers secureHandlers
var secureHandlers = vm.Handlers{NoDynamic: true, NoClone: true, NotSerializable: true, Create: create[engine.Secure]}

//php:class final class Random\Engine\Mt19937 implements \Random\Engine
//php:handlers twisterHandlers
var twisterHandlers = vm.Handlers{NoDynamic: true, Create: create[twister], Clone: copyState[twister]}

type twister struct{ engine.Twister }

//php:method Random\Engine\Mt19937 public function __construct(?int $seed = null, int $mode = MT_RAND_MT19937)
func (t *twister) construct(m *vm.VM, seed vm.Opt[int64], mode int64) error {
	if mode != modeStandard && mode != modeLegacy {
		return m.ValueError(2, "must be either MT_RAND_MT19937 or MT_RAND_PHP")
	}
	seedTwister(m, &t.Twister, seed, mode)
	return nil
}

func (t *twister) save(m *vm.VM, list *value.Array) {
	for _, word := range &t.State {
		appendHex(m, list, uint64(word), 4)
	}
	mode := modeStandard
	if t.Legacy {
		mode = modeLegacy
	}
	m.Append(list, value.Int(t.Used))
	m.Append(list, value.Int(mode))
}

func (t *twister) restore(list *value.Array) bool {
	var words [engine.TwisterWords]uint64
	used, mode := list.GetInt(engine.TwisterWords), list.GetInt(engine.TwisterWords+1)
	if list.Len() != len(words)+2 || !readHex(list, words[:], 4) ||
		!used.IsInt() || uint64(used.Int()) > engine.TwisterWords || !mode.IsInt() || uint64(mode.Int()) > modeLegacy {
		return false
	}
	for i, word := range &words {
		t.State[i] = uint32(word)
	}
	t.Used, t.Legacy = uint32(used.Int()), mode.Int() == modeLegacy
	return true
}

//php:class final class Random\Engine\PcgOneseq128XslRr64 implements \Random\Engine
//php:handlers pcgHandlers
var pcgHandlers = vm.Handlers{NoDynamic: true, Create: create[pcg], Clone: copyState[pcg]}

type pcg struct{ engine.PCG }

// seedWords fills words from a string of their size, or at random for null.
func seedWords(m *vm.VM, seed value.Value, words []uint64) error {
	if seed.IsString() && seed.Str().Len() != 8*len(words) {
		return m.ValueError(1, "must be a %d byte (%d bit) string", 8*len(words), 64*len(words))
	}
	for i := range words {
		if words[i] = fast.Uint64(); seed.IsString() {
			words[i] = binary.LittleEndian.Uint64(seed.Str().Bytes()[8*i:])
		}
	}
	return nil
}

//php:method Random\Engine\PcgOneseq128XslRr64 public function __construct(string|int|null $seed = null)
func (p *pcg) construct(m *vm.VM, seed value.Value) error {
	var words [2]uint64
	if seed.IsInt() {
		words[1] = uint64(seed.Int())
	} else if err := seedWords(m, seed, words[:]); err != nil {
		return err
	}
	p.Seed(engine.Uint128{High: words[0], Low: words[1]})
	return nil
}

func (p *pcg) save(m *vm.VM, list *value.Array) {
	appendHex(m, list, p.State.High, 8)
	appendHex(m, list, p.State.Low, 8)
}

func (p *pcg) restore(list *value.Array) bool {
	var words [2]uint64
	ok := list.Len() == len(words) && readHex(list, words[:], 8)
	p.State = engine.Uint128{High: words[0], Low: words[1]}
	return ok
}

//php:class final class Random\Engine\Xoshiro256StarStar implements \Random\Engine
//php:handlers xoshiroHandlers
var xoshiroHandlers = vm.Handlers{NoDynamic: true, Create: create[xoshiro], Clone: copyState[xoshiro]}

type xoshiro struct{ engine.Xoshiro }

//php:method Random\Engine\Xoshiro256StarStar public function __construct(string|int|null $seed = null)
func (x *xoshiro) construct(m *vm.VM, seed value.Value) error {
	if seed.IsInt() {
		x.Seed(uint64(seed.Int()))
		return nil
	}
	err := seedWords(m, seed, x.State[:])
	if err == nil && x.State == [4]uint64{} {
		return m.ValueError(1, "must not consist entirely of NUL bytes")
	}
	return err
}

func (x *xoshiro) save(m *vm.VM, list *value.Array) {
	for _, word := range x.State {
		appendHex(m, list, word, 8)
	}
}

func (x *xoshiro) restore(list *value.Array) bool {
	return list.Len() == len(x.State) && readHex(list, x.State[:], 8) && x.State != [4]uint64{}
}

func appendHex(m *vm.VM, list *value.Array, word uint64, size int) {
	m.Append(list, m.Str(hex.EncodeToString(binary.LittleEndian.AppendUint64(nil, word)[:size])))
}

func readHex(list *value.Array, words []uint64, size int) bool {
	for i := range words {
		var b [8]byte
		text := list.GetInt(int64(i))
		if !text.IsString() || text.Str().Len() != 2*size {
			return false
		}
		if _, err := hex.Decode(b[:], text.Str().Bytes()); err != nil {
			return false
		}
		words[i] = binary.LittleEndian.Uint64(b[:])
	}
	return true
}

//php:method Random\Engine\Mt19937 public function generate(): string
//php:method Random\Engine\PcgOneseq128XslRr64 public function generate(): string
//php:method Random\Engine\Xoshiro256StarStar public function generate(): string
//php:method Random\Engine\Secure public function generate(): string
func generate(m *vm.VM, this *value.Object) *value.String {
	bits, size := engineOf(m, this).Generate()
	return m.NewString(string(binary.LittleEndian.AppendUint64(nil, bits)[:size]))
}

//php:method Random\Engine\PcgOneseq128XslRr64 public function jump(int $advance): void
func (p *pcg) jump(m *vm.VM, advance int64) error {
	if advance < 0 {
		return m.ValueError(1, "must be greater than or equal to 0")
	}
	p.Jump(uint64(advance))
	return nil
}

//php:method Random\Engine\Xoshiro256StarStar public function jump(): void
func (x *xoshiro) jump() { x.Jump() }

//php:method Random\Engine\Xoshiro256StarStar public function jumpLong(): void
func (x *xoshiro) jumpLong() { x.JumpLong() }

func savedState(m *vm.VM, o *value.Object) value.Value {
	list := m.NewArray(4)
	m.Lookup(o.State).(seekable).save(m, list)
	return list.Value()
}

//php:method Random\Engine\Mt19937 public function __serialize(): array
//php:method Random\Engine\PcgOneseq128XslRr64 public function __serialize(): array
//php:method Random\Engine\Xoshiro256StarStar public function __serialize(): array
func serializeEngine(m *vm.VM, this *value.Object) *value.Array {
	return m.NewList(value.EmptyArray().Value(), savedState(m, this))
}

func invalidData(m *vm.VM, o *value.Object) error {
	return m.Throw("Exception", "Invalid serialization data for %s object", vm.ClassOf(o).DisplayName())
}

//php:method Random\Engine\Mt19937 public function __unserialize(array $data): void
//php:method Random\Engine\PcgOneseq128XslRr64 public function __unserialize(array $data): void
//php:method Random\Engine\Xoshiro256StarStar public function __unserialize(array $data): void
func unserializeEngine(m *vm.VM, this *value.Object, data *value.Array) error {
	properties, state := data.GetInt(0), data.GetInt(1)
	if data.Len() != 2 || !properties.IsArray() || members.Restore(m, this, properties.Arr(), nil) != nil ||
		!state.IsArray() || !m.Lookup(this.State).(seekable).restore(state.Arr()) {
		return invalidData(m, this)
	}
	return nil
}

//php:method Random\Engine\Mt19937 public function __debugInfo(): array
//php:method Random\Engine\PcgOneseq128XslRr64 public function __debugInfo(): array
//php:method Random\Engine\Xoshiro256StarStar public function __debugInfo(): array
func engineDebugInfo(m *vm.VM, this *value.Object) *value.Array {
	info := m.NewMap(1)
	m.SetStr(info, "__states", savedState(m, this))
	return info
}

// userEngine calls the generate method of a class written in PHP.
type userEngine struct {
	m *vm.VM
	o *value.Object
}

func (u userEngine) Generate() (uint64, int) {
	result, err := u.m.Invoke(u.o, "generate")
	if err != nil {
		return 0, 0
	}
	defer u.m.Release(result)
	var b [8]byte
	size := copy(b[:], result.View())
	if size == 0 {
		_ = u.m.Throw(`Random\BrokenRandomEngineError`, "A random engine must return a non-empty string")
	}
	return binary.LittleEndian.Uint64(b[:]), size
}

func engineOf(m *vm.VM, o *value.Object) engine.Engine {
	if e, ok := m.Lookup(o.State).(engine.Engine); ok {
		return e
	}
	return userEngine{m, o}
}
