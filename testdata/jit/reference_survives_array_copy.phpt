--TEST--
A reference that optimized code only borrows survives the copy of its array
--FILE--
<?php
function f($t) { $a = [$t, 2, 3]; $r = &$a[0]; $b = $a; $a[1] = 5; $r = 99; return $a[0] + $b[0]; }
for ($t = 0, $n = 0; $t < 50; $t++) $n += f($t);
echo $n, "\n";
--EXPECT--
9900
