--TEST--
Bools and null count as ints in arithmetic
--FILE--
<?php
function mixed($a, $b) { return [$a + $b, $a - $b, $a * $b, $a & $b, $a | $b, $a ^ $b, $a << ($b & 1), $a <=> $b, $a + .5, $a ** 2]; }
function above(array $list, $limit) { $n = 0; foreach ($list as $v) $n += $v > $limit; return $n; }
function after($s) { return strpos($s, 'b') + 1; }
$values = [true, false, null, 7, PHP_INT_MAX];
for ($i = 0, $all = ''; $i < 3000; $i++) {
    $all = md5($all . json_encode([mixed($i % 2 == 0, $i % 3 == 0), above([1, 5, $i % 9], 4), after($i % 4 ? 'abc' : 'c')]));
    if ($i > 2000) $all .= json_encode(mixed($values[$i % 5], $values[intdiv($i, 5) % 5]));
}
echo md5($all), "\n";
function share($a, $b) { return $a / $b + $a % $b; }
for ($i = 0; $i < 2000; $i++) share($i, true);
try { share(1, false); } catch (DivisionByZeroError $e) { echo $e->getMessage(), "\n"; }
--EXPECT--
d990b24b1598c77e36e71f8f2d9a2fe1
Division by zero
