--TEST--
A hot foreach follows changes to an ArrayIterator or a stdClass
--FILE--
<?php
class Items implements IteratorAggregate {
    function __construct(public $items) {}
    function getIterator(): Iterator { return new ArrayIterator($this->items); }
}
function walk($subject, $change) {
    $seen = '';
    foreach ($subject as $k => $v) {
        $seen .= "$k=$v,";
        if ($change) $change($subject, $k);
    }
    return $seen;
}
$x = 'ref';
$all = '';
for ($i = 0; $i < 12000; $i++) {
    $map = ['a' => $i, 'b' => 2.5, 'c' => &$x, 7 => true];
    $holed = [1, 2, 3, 4];
    unset($holed[1]);
    $cases = [
        fn() => walk(new Items([1, 2, $i]), null),
        fn() => walk((object) ['a' => $i, 'b' => 2], null),
        fn() => walk(new Items($map), null) . walk((object) $map, null) . walk(new Items($holed), null) . walk($holed, null),
        fn() => walk(new ArrayObject($map), function ($o, $k) { if ($k === 'a') { unset($o['b']); $o['z'] = 1; } }),
        fn() => walk(new ArrayIterator([1, 2, 3]), function ($o, $k) { if ($k === 0) $o->next(); elseif ($k === 2) $o[] = 9; }),
        fn() => walk((object) $map, function ($o, $k) { if ($k === 'a') { $GLOBALS['copy'] = (array) $o; unset($o->b); $o->z = 1; } }),
        fn() => walk(@new ArrayObject((object) ['p' => 1]), null) . walk(new stdClass, null) . walk(new Items([]), null),
    ];
    $seen = $cases[$i % ($i < 8000 ? 2 : 7)]();
    if ($i >= 11993) echo $seen, "\n";
    $all = md5($all . $seen);
}
echo $all, "\n";
--EXPECT--
a=11993,b=2.5,c=ref,7=1,a=11993,b=2.5,c=ref,7=1,0=1,2=3,3=4,0=1,2=3,3=4,
a=11994,c=ref,7=1,z=1,
0=1,2=3,3=9,
a=11996,c=ref,7=1,z=1,
p=1,
0=1,1=2,2=11998,
a=11999,b=2,
f2132eced0954bbf82871478958eca84
