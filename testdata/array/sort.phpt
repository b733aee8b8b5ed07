--TEST--
Sorting: flags, stability, and the order of comparisons
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
set_error_handler(function ($level, $message) { echo "[$message]\n"; });
$mixed = ['b' => '10', 'a' => 9, 7 => 'x1', 'C' => 'X10', 3 => 9.0, 'd' => '1e1', 1 => 'x02'];
foreach (['sort', 'rsort', 'asort', 'arsort', 'ksort', 'krsort'] as $f) {
    foreach ([SORT_REGULAR, SORT_NUMERIC, SORT_STRING, SORT_NATURAL | SORT_FLAG_CASE] as $flags) {
        $a = $mixed; $f($a, $flags); show($a);
    }
}
mt_srand(3);
foreach ([2, 3, 5, 6, 16, 17, 41, 300, 1100] as $n) {
    $ints = array_map(fn() => mt_rand(-50, 50) << mt_rand(0, 50), range(1, $n));
    $a = $ints; $asked = 0;
    usort($a, function ($x, $y) use (&$asked) { $asked = crc32("$asked $x $y"); return $x % 3 - $y % 5; });
    echo $n, ' ', $asked, ' ', crc32(implode(',', $a));
    foreach ([$ints, array_map(fn($i) => $i / 7 * -1.0, $ints), array_map(fn($i) => str_repeat("p\0", $i & 63) . $i, $ints)] as $list) {
        $ranked = $compared = $list;
        arsort($ranked); uasort($compared, fn($x, $y) => $y <=> $x);
        echo $ranked === $compared ? ' same' : ' differs';
    }
    echo "\n";
}
$a = [3, 1, 2]; usort($a, fn($x, $y) => $x > $y); show($a);
$x = [3, 1, 'k' => 3, 1]; $y = ['a', 'b', 'c', 'd']; array_multisort($x, SORT_DESC, $y, SORT_DESC, SORT_NATURAL); show($x, $y);
$x = [2, 1, 2]; $y = [9, 8, 7]; array_multisort($x, $y); show($x, $y);
$a = [3, 1, 2]; foreach ($a as &$v) { echo $v; sort($a); } echo "\n";
--EXPECT--
[9,9,"10","1e1","X10","x02","x1"] 
["x1","X10","x02",9,9,"10","1e1"] 
["10","1e1",9,9,"X10","x02","x1"] 
["1e1",9,9,"10","x02","x1","X10"] 
["x1","x02","X10","10","1e1",9,9] 
["10","1e1",9,9,"x1","X10","x02"] 
["x1","x02","X10",9,9,"1e1","10"] 
["X10","x1","x02","10",9,9,"1e1"] 
{"a":9,"3":9,"b":"10","d":"1e1","C":"X10","1":"x02","7":"x1"} 
{"7":"x1","C":"X10","1":"x02","a":9,"3":9,"b":"10","d":"1e1"} 
{"b":"10","d":"1e1","a":9,"3":9,"C":"X10","1":"x02","7":"x1"} 
{"d":"1e1","a":9,"3":9,"b":"10","1":"x02","7":"x1","C":"X10"} 
{"7":"x1","1":"x02","C":"X10","b":"10","d":"1e1","a":9,"3":9} 
{"b":"10","d":"1e1","a":9,"3":9,"7":"x1","C":"X10","1":"x02"} 
{"7":"x1","1":"x02","C":"X10","a":9,"3":9,"d":"1e1","b":"10"} 
{"C":"X10","7":"x1","1":"x02","b":"10","a":9,"3":9,"d":"1e1"} 
{"1":"x02","3":9,"7":"x1","C":"X10","a":9,"b":"10","d":"1e1"} 
{"b":"10","a":9,"C":"X10","d":"1e1","1":"x02","3":9,"7":"x1"} 
{"1":"x02","3":9,"7":"x1","C":"X10","a":9,"b":"10","d":"1e1"} 
{"1":"x02","3":9,"7":"x1","a":9,"b":"10","C":"X10","d":"1e1"} 
{"d":"1e1","b":"10","a":9,"C":"X10","7":"x1","3":9,"1":"x02"} 
{"7":"x1","3":9,"1":"x02","b":"10","a":9,"C":"X10","d":"1e1"} 
{"d":"1e1","b":"10","a":9,"C":"X10","7":"x1","3":9,"1":"x02"} 
{"d":"1e1","C":"X10","b":"10","a":9,"7":"x1","3":9,"1":"x02"} 
2 2651979395 261925100 same same same
3 2660634095 4127010709 same same same
5 2747434054 2506155841 same same same
6 477092470 2128058229 same same same
16 3562383351 1783506584 same same same
17 457501569 4173305246 same same same
41 4150200825 928020367 same same same
300 3310797079 5434561 same same same
1100 1580636374 3861121730 same same same
[usort(): Returning bool from comparison function is deprecated, return an integer less than, equal to, or greater than zero]
[1,2,3] 
{"k":3,"0":3,"1":1,"2":1} ["c","a","d","b"] 
[1,2,2] [8,7,9] 
323
