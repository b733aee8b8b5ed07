--TEST--
Compiling counts against memory_limit
--INI--
memory_limit=6M
--FILE--
<?php
eval("return [" . str_repeat("1,", 400000) . "];");
--EXPECTF--
Fatal error: Allowed memory size of %d bytes exhausted (tried to allocate %d bytes) in %s on line %d
