--TEST--
Changing arrays in place keeps keys, pointers and running loops right
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
foreach ([[1, 2, 3, 4], ['a' => 1, 5 => 2, 'b' => 3, 9 => 4], array_filter([1, 0, 2, 3, 0, 4])] as $start) {
    $a = $start; show(array_shift($a), array_pop($a), array_push($a, 'p'), array_unshift($a, 'u', 'v'), $a);
    $a = $start; show(array_splice($a, 1, 2, range(10, 19)), $a);
    $a = $start; show(array_splice($a, -2), $a);
    $a = $start; show(end($a), key($a), prev($a), reset($a), prev($a), key($a), reset($a), next($a), current($a));
    $a = $start;
    foreach ($a as &$v) { echo $v, ' '; if ($v === 1) array_unshift($a, 0); if ($v === 2) array_shift($a); if ($v === 3) array_splice($a, 0, 1, [7, 8]); }
    unset($v); show($a);
    $a = [$start, 5]; array_walk_recursive($a, function (&$v, $k, $by) { $v = "$k$by$v"; }, ':'); show($a);
}
$a = [1, 2, 3]; array_walk($a, function ($v, $k) use (&$a) { echo $v; unset($a[1]); }); echo "\n";
--EXPECT--
1 4 3 5 ["u","v",2,3,"p"] 
[2,3] [1,10,11,12,13,14,15,16,17,18,19,4] 
[3,4] [1,2] 
4 3 3 1 false null 1 2 2 
1 2 3 4 [7,8,2,3,4] 
[["0:1","1:2","2:3","3:4"],"1:5"] 
1 4 3 5 {"0":"u","1":"v","2":2,"b":3,"3":"p"} 
{"0":2,"b":3} {"a":1,"0":10,"1":11,"2":12,"3":13,"4":14,"5":15,"6":16,"7":17,"8":18,"9":19,"10":4} 
{"b":3,"0":4} {"a":1,"0":2} 
4 9 3 1 false null 1 2 2 
1 2 3 4 {"0":7,"1":8,"2":2,"b":3,"3":4} 
[{"a":"a:1","5":"5:2","b":"b:3","9":"9:4"},"1:5"] 
1 4 3 5 ["u","v",2,3,"p"] 
[2,3] [1,10,11,12,13,14,15,16,17,18,19,4] 
[3,4] [1,2] 
4 5 3 1 false null 1 2 2 
1 2 3 4 [7,8,2,3,4] 
[{"0":"0:1","2":"2:2","3":"3:3","5":"5:4"},"1:5"] 
13
