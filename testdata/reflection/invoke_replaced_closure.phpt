--TEST--
A closure outlives a handler that drops it while its arguments are passed
--FILE--
<?php
function make(string $name) { return function (&$first) use ($name) { return $name; }; }
$r = new ReflectionFunction(make(str_repeat('a', 3)));
set_error_handler(function () use (&$r) { $r->__construct(make(str_repeat('b', 3))); });
echo $r->invoke(1), ' ', $r->invoke(1), "\n";
restore_error_handler();
--EXPECT--
aaa bbb
