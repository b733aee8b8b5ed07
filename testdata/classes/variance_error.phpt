--TEST--
An incompatible signature is shown as PHP writes it
--FILE--
<?php
class Sized implements Countable { function count() { return 0; } }
class A { function f(self $a, int|string $b = 'a long default value', array &...$c): ?static {} }
class B extends A { function &f(B $a, $b = PHP_INT_SIZE * M, $c = [1]): parent {} }
--EXPECTF--

Fatal error: Declaration of & B::f(B $a, $b = <expression>, $c = [...]): A must be compatible with A::f(A $a, string|int $b = 'a long def...', array &...$c): ?static in %s on line 4
