// Package core is PHP's Core extension: the interfaces, classes and functions
// that belong to the language.
//
//php:extension Core
package core

//php:class #[AllowDynamicProperties] class stdClass

//php:class interface Traversable

//php:class interface IteratorAggregate extends Traversable
//php:member public function getIterator(): ~Traversable

//php:class interface Iterator extends Traversable
//php:member public function current(): ~mixed
//php:member public function next(): ~void
//php:member public function key(): ~mixed
//php:member public function valid(): ~bool
//php:member public function rewind(): ~void

//php:class interface ArrayAccess
//php:member public function offsetExists(mixed $offset): ~bool
//php:member public function offsetGet(mixed $offset): ~mixed
//php:member public function offsetSet(mixed $offset, mixed $value): ~void
//php:member public function offsetUnset(mixed $offset): ~void

//php:class interface Serializable
//php:member public function serialize()
//php:member public function unserialize(string $data)

//php:class interface Countable
//php:member public function count(): ~int

//php:class interface Stringable
//php:member public function __toString(): string

//php:class interface UnitEnum
//php:member public static function cases(): array

//php:class interface BackedEnum extends UnitEnum
//php:member public static function from(int|string $value): static
//php:member public static function tryFrom(int|string $value): ?static
