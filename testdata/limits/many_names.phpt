--TEST--
Class aliases count against memory_limit
--INI--
memory_limit=8M
fatal_error_backtraces=0
--FILE--
<?php
class A {}
for ($i = 0; $i < 1000000; $i++) class_alias('A', "alias$i");
--EXPECTF--
Fatal error: Allowed memory size of 8388608 bytes exhausted %s
