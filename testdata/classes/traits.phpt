--TEST--
Traits give each class its own methods and statics
--FILE--
<?php
trait Hello {
    static $count = 0; const WORD = 'hello'; public $list = [1];
    function say() { static $n = 0; return self::WORD . ++$n . static::class . __TRAIT__; }
    abstract static function make(): self;
}
trait World { public $list = [1]; function say() { return 'world'; } }
class A { use Hello, World { Hello::say insteadof World; World::say as protected other; Hello::say as again; }
    static function make(): self { self::$count++; return new self; }
    function both() { return $this->other(); } }
class B { use Hello; static function make(): static { return new static; } }
$a = A::make();
echo $a->say(), $a->say(), $a->again(), $a->both(), B::make()->say(), A::$count, B::$count, "\n";
try { $a->other(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
class Clash { use Hello, World; }
--EXPECTF--
hello1AHellohello2AHellohello1AHelloworldhello1BHello10
Call to protected method A::other() from global scope

Fatal error: Trait method World::say has not been applied as Clash::say, because of collision with Hello::say in %s on line 15
