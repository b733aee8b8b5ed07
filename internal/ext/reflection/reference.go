package reflection

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"sync"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

//php:class final class ReflectionReference
//php:handlers sealedHandlers

type reference struct{ held }

//php:method ReflectionReference public static function fromArrayElement(array $array, int|string $key): ?ReflectionReference
func fromArrayElement(m *vm.VM, a *value.Array, key value.Value) (*value.Object, error) {
	slot := a.Find(key)
	switch {
	case slot == nil:
		return nil, fail(m, "Array key not found")
	case !slot.IsRef():
		return nil, nil
	case slot.RefCount() == 1 && (!slot.Deref().IsArray() || slot.Deref().Arr() != a): // an array that holds itself stays a reference
		return nil, nil
	}
	return reflector(m, "ReflectionReference", &reference{held{slot.Retain()}}), nil
}

// idSecret keeps addresses out of the ids of references.
var idSecret = sync.OnceValue(rand.Text)

//php:method ReflectionReference public function getId(): string
func (r *reference) id(m *vm.VM) (string, error) {
	if !r.value.IsRef() {
		return "", fail(m, "Corrupted ReflectionReference object")
	}
	const size = 20
	sum := sha256.Sum256(fmt.Append(nil, idSecret(), r.value.Bits()))
	return string(sum[:size]), nil
}

//php:method ReflectionReference private function __clone(): void
func cloneReference(m *vm.VM) error { return fail(m, "ReflectionReference cannot be cloned") }

//php:method ReflectionReference private function __construct()
func constructReference(m *vm.VM) error {
	return fail(m, "Use ReflectionReference::fromArrayElement() instead")
}
