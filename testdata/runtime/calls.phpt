--TEST--
Indirect calls, ticks and assertions
--FILE--
<?php
class A { static function who() { return static::class; } }
class B extends A { static function ask() { return forward_static_call([A::class, 'who']) . call_user_func([A::class, 'who']); } }
function traced($a, $b) { debug_print_backtrace(); }
call_user_func_array('traced', ['b' => 2, 'a' => 1]);
echo B::ask(), "\n";
register_tick_function($tick = function ($mark) { echo $mark; }, '.');
declare(ticks=2) { echo 1; echo 2; echo 3; echo 4; }
unregister_tick_function($tick);
try { assert(1 > 2); } catch (AssertionError $e) { echo "\n", $e->getMessage(), "\n"; }
--EXPECTF--
#0 %s(5): traced(1, 2)
BA
12.34.
assert(1 > 2)
