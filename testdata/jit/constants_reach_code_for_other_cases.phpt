--TEST--
A stored constant reaches inlined code that was built for strings or for other numbers
--FILE--
<?php
class O { public $p; }
function k2($o, $t) { $o->p = 123456789012; return h($o); }
function h($o) { return $o->p . 'x' ; }
$o = new O; $o->p = 's';
for ($t = 0; $t < 50; $t++) h($o);
function d($o, $a) { return $a[$o->p] ?? 0; }
function k4($o) { $o->p = 123456789012; return d($o, [1]); }
for ($t = 0; $t < 50; $t++) { $o->p = 's'; d($o, ['s' => 1]); }
for ($t = 0; $t < 50; $t++) { $z = k4($o); }
for ($t = 0; $t < 50; $t++) { $z = k2($o, $t); }
echo $z, "\n";
function md($o) { return 7 % $o->p + intdiv(7, $o->p); }
function dv($o) { return 7 / $o->p; }
function sh($o, $t) { return $t << $o->p; }
function ix($o, $a, $s) { return $a[$o->p] . $s[$o->p]; }
function mt($o, $t) { return $t % $o->p + intdiv($t, $o->p) + $t / $o->p; }
$o->p = 1;
for ($t = 0; $t < 50; $t++) { md($o); dv($o); sh($o, $t); ix($o, [1, 2], 'ab'); mt($o, $t); }
foreach ([0, -1, 64, PHP_INT_MIN + 1, PHP_INT_MAX, 1 << 40] as $n) foreach (['md($o)', 'dv($o)', 'sh($o, $t)', 'ix($o, $a, "ab")', 'mt($o, $t)'] as $call) {
    $f = eval("return function (\$o, \$t, \$a) { \$o->p = $n; return $call; };");
    for ($t = 0; $t < 20; $t++) try { $z = @$f($o, $t, [1, 2]); } catch (Error $e) { $z = $e->getMessage(); }
    echo $z, "\n";
}
--EXPECT--
123456789012x
Modulo by zero
Division by zero
19
1a
Modulo by zero
-7
-7
Bit shift by negative number
b
-38
7
0.109375
0

19.296875
7
-7.5894152073985E-19
Bit shift by negative number

19
7
7.5894152073985E-19
0

19
7
6.3664629124105E-12
0

19.000000000017
