--TEST--
Garbage cycles stay within a small memory limit
--INI--
memory_limit=32M
--FILE--
<?php
class Pair { public $other; }
for ($i = 0; $i < 25000; $i++) { $a = [str_repeat('x', 2000 + $i % 2)]; $a[] = &$a; unset($a); }
for ($i = 0; $i < 40000; $i++) { $a = new Pair; $a->other = [$a]; }
var_dump(gc_status()['runs'] > 1);
--EXPECT--
bool(true)
