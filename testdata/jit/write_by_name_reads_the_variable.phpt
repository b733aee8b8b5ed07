--TEST--
A write to a variable by name, whose operand is that variable, is seen afterwards
--FILE--
<?php
for ($t = 0, $n = 0; $t < 50; $t++) { $x = $t; $GLOBALS['x'] += $x; $n += $x; }
echo $n, "\n";
function f($t) { $name = 'x'; $x = $t; $$name += $x; return $x; }
for ($t = 0, $n = 0; $t < 50; $t++) $n += f($t);
echo $n, "\n";
--EXPECT--
2450
2450
