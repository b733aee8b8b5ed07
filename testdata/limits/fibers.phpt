--TEST--
Suspended fibers meet memory_limit
--INI--
memory_limit=8M
--FILE--
<?php
for (;;) { $fibers[] = $fiber = new Fiber(fn() => Fiber::suspend()); $fiber->start(); }
--EXPECTF--
Fatal error: Allowed memory size of %d bytes exhausted (tried to allocate %d bytes) in %s on line %d
