--TEST--
Shutdown functions see the globals after the memory limit cuts deep calls short
--INI--
memory_limit=16M
--FILE--
<?php
$greeting = 'still here';
register_shutdown_function(function () { global $greeting; echo $greeting, ' ', array_sum(range(1, 100)); });
function sink($n) { return sink($n + 1) + 1; }
(new Fiber('sink'))->start(0);
--EXPECTF--
Fatal error: Allowed memory size of 16777216 bytes exhausted (tried to allocate %d bytes) in %s on line 4
still here 5050
