package core

import (
	"github.com/tusker-php/tusker/internal/bytecode"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

var (
	sealedHandlers    = vm.Handlers{NoDynamic: true}
	sensitiveHandlers = vm.Handlers{
		NoDynamic: true, NotSerializable: true,
		Properties: func(*vm.VM, *value.Object, vm.Purpose) *value.Array { return value.EmptyArray() },
	}
)

//php:class #[Attribute(Attribute::TARGET_CLASS)] final class Attribute
//php:member public const int TARGET_CLASS = 1
//php:member public const int TARGET_FUNCTION = 2
//php:member public const int TARGET_METHOD = 4
//php:member public const int TARGET_PROPERTY = 8
//php:member public const int TARGET_CLASS_CONSTANT = 16
//php:member public const int TARGET_PARAMETER = 32
//php:member public const int TARGET_CONSTANT = 64
//php:member public const int TARGET_ALL = 127
//php:member public const int IS_REPEATABLE = 128
//php:member public int $flags

//php:class #[Attribute(Attribute::TARGET_METHOD)] final class ReturnTypeWillChange

//php:class #[Attribute(Attribute::TARGET_CLASS)] final class AllowDynamicProperties

//php:class #[Attribute(Attribute::TARGET_PARAMETER)] final class SensitiveParameter
//php:handlers sealedHandlers

//php:class #[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_PROPERTY)] final class Override
//php:handlers sealedHandlers

//php:class #[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_FUNCTION | Attribute::TARGET_CLASS_CONSTANT | Attribute::TARGET_CONSTANT | Attribute::TARGET_CLASS)] final class Deprecated
//php:handlers sealedHandlers
//php:member public readonly ?string $message
//php:member public readonly ?string $since

//php:class #[Attribute(Attribute::TARGET_METHOD | Attribute::TARGET_FUNCTION)] final class NoDiscard
//php:handlers sealedHandlers
//php:member public readonly ?string $message

//php:class #[Attribute(Attribute::TARGET_ALL)] final class DelayedTargetValidation
//php:handlers sealedHandlers

//php:class final class SensitiveParameterValue
//php:handlers sensitiveHandlers
//php:member private readonly mixed $value

func initialize(m *vm.VM, this *value.Object, name string, v value.Value) error {
	return m.WriteProperty(this, value.Intern(name), vm.ClassOf(this), v)
}

//php:method Attribute public function __construct(int $flags = Attribute::TARGET_ALL)
func attributeConstruct(m *vm.VM, this *value.Object, flags value.Value) error {
	return initialize(m, this, "flags", flags)
}

//php:method ReturnTypeWillChange public function __construct()
//php:method AllowDynamicProperties public function __construct()
//php:method SensitiveParameter public function __construct()
//php:method Override public function __construct()
func markerConstruct() {}

//php:method Deprecated public function __construct(?string $message = null, ?string $since = null)
func deprecatedConstruct(m *vm.VM, this *value.Object, message, since value.Value) error {
	if err := initialize(m, this, "message", message); err != nil {
		return err
	}
	return initialize(m, this, "since", since)
}

//php:method NoDiscard public function __construct(?string $message = null)
func noDiscardConstruct(m *vm.VM, this *value.Object, message value.Value) error {
	return initialize(m, this, "message", message)
}

//php:method SensitiveParameterValue public function __construct(mixed $value)
func sensitiveConstruct(m *vm.VM, this *value.Object, v value.Value) error {
	return initialize(m, this, "value", v)
}

//php:method SensitiveParameterValue public function getValue(): mixed
func sensitiveValue(m *vm.VM, this *value.Object) value.Value {
	return m.ReadProperty(this, value.Intern("value"), vm.ClassOf(this), bytecode.Plain)
}

//php:method SensitiveParameterValue public function __debugInfo(): array
func sensitiveDebugInfo() *value.Array { return value.EmptyArray() }
