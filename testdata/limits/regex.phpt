--TEST--
Exponential backtracking fails quickly, and a long match succeeds
--FILE--
<?php
var_dump(preg_match("/^(\w+\s?)+$/", str_repeat("a", 65) . "!"), preg_last_error_msg());
var_dump(preg_match("/^(?:a|b)*$/", str_repeat("ab", 500000)));
--EXPECTF--
bool(false)
string(25) "Backtrack limit exhausted"
int(1)
