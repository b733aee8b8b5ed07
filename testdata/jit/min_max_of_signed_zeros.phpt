--TEST--
min and max break ties between zeros as the interpreter does
--FILE--
<?php
function f($a, $b, $min, $max) { return [min($a, $b), min($b, $a), max($a, $b), max($b, $a), $min($a, $b), $max($a, $b)]; }
for ($t = 0; $t < 50; $t++) $all = f(0.0, -0.0, min(...), max(...));
echo implode(' ', $all), "\n";
--EXPECT--
-0 0 0 -0 0 0
