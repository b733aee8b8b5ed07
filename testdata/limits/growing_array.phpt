--TEST--
A loop meets memory_limit
--INI--
memory_limit=8M
--FILE--
<?php
for ($i = 0;; $i++) $a[] = $i;
--EXPECTF--
Fatal error: Allowed memory size of %d bytes exhausted (tried to allocate %d bytes) in %s on line %d
