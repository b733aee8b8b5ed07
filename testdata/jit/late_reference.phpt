--TEST--
A call that has passed values turns out to want references
--FILE--
<?php
function byValue($a, $b, $c = 0) { return $a + $b; }
function byRef(&$a, &$b, &$c = 0) { return $a++ + $b++ + $c++; }
function call($f, $o) {
    $list = ['x' => ['y' => 1], 'z' => 2];
    $plain = 5;
    $sum = $f($list['x']['y'], $o->p, ...[]) + $f($plain, $list['z']) + $f($o->p, $plain, c: $list['z']);
    return "$sum $plain $o->p " . json_encode($list);
}
for ($i = 0, $seen = []; $i < 6000; $i++) $seen[call($i > 100 && $i % 50 == 0 ? 'byRef' : 'byValue', (object) ['p' => 3])] = 1;
print_r(array_keys($seen));
--EXPECT--
Array
(
    [0] => 19 5 3 {"x":{"y":1},"z":2}
    [1] => 24 7 5 {"x":{"y":2},"z":4}
)
