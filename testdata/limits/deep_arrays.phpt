--TEST--
Walking an array nested 40,000 deep throws
--FILE--
<?php
for ($a = $b = [], $i = 0; $i < 40000; $i++) { $a = [$a]; $b = [$b]; }
var_dump(json_encode($a, 0, 1000000), json_last_error_msg());
foreach ([fn() => serialize($a), fn() => $a == $b, fn() => $a === $b, fn() => count($a, COUNT_RECURSIVE), fn() => array_replace_recursive($a, $b)] as $run) {
    try { $run(); } catch (Error $e) { echo substr($e->getMessage(), 0, 23), "\n"; }
}
--EXPECTF--
bool(false)
string(28) "Maximum stack depth exceeded"
Maximum call stack size
Maximum call stack size
Maximum call stack size
Maximum call stack size
Maximum call stack size
