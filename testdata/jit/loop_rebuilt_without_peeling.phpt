--TEST--
A loop that is built again finds a parameter only in the frame
--INI--
tusker.jit_stress=2054
--FILE--
<?php
class P {
    public readonly int $id;
    public string $s = 'prop';
    function __construct(public int $i = 1) { $this->id = $i; }
    function adder() { }
}
function show(...$values) { }
function f0($t, $a0, ...$rest) {
$o1 = (new P($t));
$c2 = (new P($t))->adder();
}
class K2 extends P { function run($t, $a0, ...$rest) {
$i2 = ($t << 56);
$o1 = (new P($t));
$o2 = (new P($t));
$i1 = f0($t, (new P($i2)), ($m2 ?? $t));
if (($o1 === $this)) {
} else {
$j26 = 0; again26:
$a0 = &$a1;
if (++$j26 < 3) goto again26;
try {
$s2 = &$o2->s;
} catch (Exception | TypeError $e) {
}
}
try {
} catch (Exception | TypeError $e) {
}
foreach ([$this, ($o1 = $this)] as $o2) {
}
f1( $s2);
} } function f2($t, ...$rest) { return (new K2($t))->run($t, $i0); }
error_reporting(0);
function main() {
for ($t = 0; $t < 72; $t++) { try {
if ($t % 3 == 0) { $y = (new P);
}
show(f2($t, $t % 5), $z);
} catch (Throwable $e) { } }
} main();
echo "done\n";
--EXPECT--
done
