--TEST--
Enums: cases, lookups and refusals
--FILE--
<?php
enum Suit: string { case Hearts = 'H'; case Spades = 'S' . ''; const Wild = self::Spades; function label() { return $this->name; } }
enum Level: int { case Low = 1; }
enum Twice: int { case A = 1; case B = 2 - ONE; }
const ONE = 1;
var_dump(Suit::cases(), Suit::from('S') === Suit::Wild, Suit::tryFrom('x'), Level::from('1'), Suit::Hearts->label(), Level::Low instanceof BackedEnum);
foreach ([fn() => Suit::from('x'), fn() => Level::from(7), fn() => Level::from('x'), fn() => clone Level::Low, fn() => new Level,
    function () { $l = Level::Low; $l->value = 2; }, function () { $l = Level::Low; $l->more = 2; }, fn() => Twice::A] as $f) {
    try { $f(); } catch (Error $e) { echo $e::class, ': ', $e->getMessage(), "\n"; }
}
--EXPECTF--
array(2) {
  [0]=>
  enum(Suit::Hearts)
  [1]=>
  enum(Suit::Spades)
}
bool(true)
NULL
enum(Level::Low)
string(6) "Hearts"
bool(true)
ValueError: "x" is not a valid backing value for enum Suit
ValueError: 7 is not a valid backing value for enum Level
TypeError: Level::from(): Argument #1 ($value) must be of type int, string given
Error: Trying to clone an uncloneable object of class Level
Error: Cannot instantiate enum Level
Error: Cannot modify readonly property Level::$value
Error: Cannot create dynamic property Level::$more
Error: Duplicate value in enum Twice for cases A and B
