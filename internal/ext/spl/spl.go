// Package spl holds the exceptions and interfaces of PHP's Standard Library.
// Its iterators and containers are in the packages below it.
//
//php:extension SPL
package spl

//php:class class LogicException extends Exception
//php:class class BadFunctionCallException extends LogicException
//php:class class BadMethodCallException extends BadFunctionCallException
//php:class class DomainException extends LogicException
//php:class class InvalidArgumentException extends LogicException
//php:class class LengthException extends LogicException
//php:class class OutOfRangeException extends LogicException
//php:class class RuntimeException extends Exception
//php:class class OutOfBoundsException extends RuntimeException
//php:class class OverflowException extends RuntimeException
//php:class class RangeException extends RuntimeException
//php:class class UnderflowException extends RuntimeException
//php:class class UnexpectedValueException extends RuntimeException

//php:class interface RecursiveIterator extends Iterator
//php:member public function hasChildren(): ~bool
//php:member public function getChildren(): ~?RecursiveIterator

//php:class interface OuterIterator extends Iterator
//php:member public function getInnerIterator(): ~?Iterator

//php:class interface SeekableIterator extends Iterator
//php:member public function seek(int $offset): ~void

//php:class interface SplObserver
//php:member public function update(SplSubject $subject): ~void

//php:class interface SplSubject
//php:member public function attach(SplObserver $observer): ~void
//php:member public function detach(SplObserver $observer): ~void
//php:member public function notify(): ~void
