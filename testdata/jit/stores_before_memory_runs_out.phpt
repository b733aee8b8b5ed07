--TEST--
A shutdown function sees every store that came before the allocation that failed
--INI--
memory_limit=16M
display_errors=0
log_errors=0
--FILE--
<?php
class A { public $step = 0, $text; }
function f($o, $part) { $o->step = 1; $text = $part . $part . $part; $o->step = 2; $o->text = $text; }
$o = new A;
register_shutdown_function(fn() => print($o->step));
for ($t = 0; $t < 100; $t++) f($o, $t < 99 ? 'a' : str_repeat('a', 6 << 20));
--EXPECT--
1
