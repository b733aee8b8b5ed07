--TEST--
Resources stay in order, the environment is indexed, and ksort skips only what is sorted
--FILE--
<?php
$first = count(get_resources('stream'));
for ($i = 0, $open = []; $i < 300; $i++) {
    $open[] = fopen('php://memory', 'w');
    if ($i % 3) unset($open[array_keys($open)[$i * 7 % count($open)]]);
}
var_dump(array_slice(array_keys(get_resources('stream')), $first) === array_values(array_map(get_resource_id(...), $open)));
putenv('TUSKER_A=1');
for ($i = 0; $i < 100; $i++) $seen[getenv('TUSKER_A') . getenv('TUSKER_B')] = $i % 60 == 59 && putenv('TUSKER_B=2');
echo implode(' ', array_keys($seen)), "\n";
$map = ['b' => 1, 'c' => 2, 'ca' => 3];
next($map); ksort($map); echo key($map), "\n";
$map = ['abcd' => 1, 'abce' => 2, 'abcdef' => 3, 'abc' => 4, 'abcdefg' => 5, 'abcd' . "\0" => 6]; ksort($map); echo implode($map), "\n";
--EXPECT--
bool(true)
1 12
b
416352
