--TEST--
An inlined global statement sees the top-level variable as it is now
--FILE--
<?php
function g() { global $x; return $x; }
$p = 1; $q = 2; $n = 0;
for ($t = 0; $t < 50; $t++) { $x = &$p; $n += g(); $x = &$q; $n += g(); }
echo $n, "\n";
--EXPECT--
150
