--TEST--
A call of an invokable object notices another class, a closure and the object's end
--FILE--
<?php
class Adder { function __construct(private $n) {} function __invoke($x) { return $x + $this->n; } function __destruct() { echo '~'; } }
class Heir extends Adder {}
class Doubler { function __invoke($x) { return $x * 2; } }
function make($i) { return match ($i) { 4 => new Heir(10), 5 => new Doubler, 6 => new Adder(7)(...), 7 => fn($x) => -$x, default => new Adder(1) }; }
for ($i = 0; $i < 9; $i++) echo make($i)($i), ' ';
--EXPECT--
~1 ~2 ~3 ~4 ~14 10 ~13 -7 ~9
