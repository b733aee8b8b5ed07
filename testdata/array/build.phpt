--TEST--
Building arrays from arrays
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "[$message]\n"; });
$list = [3, '3', 0, 'a', 3.5]; $map = ['x' => 1, 4 => 'a', 'Y' => [1], -2 => null];
foreach ([$list, $map] as $a) {
    show(array_slice($a, 1, -1), array_slice($a, -2, null, true), array_chunk($a, 3), array_chunk($a, 3, true), array_reverse($a), array_reverse($a, true));
    show(array_pad($a, 6, 0), array_pad($a, -6, 0), array_keys($a), array_keys($a, 3), array_values($a), array_change_key_case($a, CASE_UPPER));
    show(array_merge($a, $map), array_replace($a, $map), array_merge_recursive($a, $map), array_replace_recursive($a, ['Y' => [1 => 2]]));
    show(array_flip($a), array_count_values($a), array_sum($a), array_product($a), min($a), max($a), count($a, COUNT_RECURSIVE));
    show(array_filter($a), array_filter($a, 'is_int', ARRAY_FILTER_USE_KEY), array_map('gettype', $a), array_map(null, $a, [1]));
    show(array_find($a, fn($v) => $v === 'a'), array_find_key($a, fn($v) => !$v), array_any($a, fn($v) => !$v), array_all($a, fn($v) => $v));
    show(array_search('3', $a), array_search('3', $a, true), in_array('a', $a), array_first($a), array_key_last($a), array_is_list($a));
}
$rows = [['id' => 3, 'n' => 'a'], (object) ['id' => 'k', 'n' => 'b'], ['n' => 'c'], 5];
show(array_column($rows, 'n'), array_column($rows, 'n', 'id'), array_fill(-1, 3, 0), array_fill_keys([1.5, '2'], 0), array_combine(['a', 'a'], [1, 2]));
show(array_reduce([1, 2, 3], function ($carry, $v) { $carry[] = $v * 2; return $carry; }, []), array_sum([PHP_INT_MAX, 1]));
foreach ([[1, 7, 3], [2, 0, -1], ['a', 'e', 2], [0, 1, 0.25], ['1', '3'], ['a', 2], [1, 2, 5], [1, 2, -1], [0, PHP_INT_MAX], [0, INF]] as $args) attempt(fn() => range(...$args));
attempt(fn() => array_fill(PHP_INT_MAX, 2, 0));
attempt(fn() => max([]));
attempt(function () { $a = 1; $n = extract(['a' => 2, 'b' => 3, 4 => 5], EXTR_PREFIX_SAME, 'p'); return compact('n', ['a', 'b', ['p_a']], 'none'); });
attempt(function () { $from = ['a' => 1]; extract($from, EXTR_REFS); $a++; return $from; });
--EXPECT--
["3",0,"a"] {"3":"a","4":3.5} [[3,"3",0],["a",3.5]] [[3,"3",0],{"3":"a","4":3.5}] [3.5,"a",0,"3",3] {"4":3.5,"3":"a","2":0,"1":"3","0":3} 
[3,"3",0,"a",3.5,0] [0,3,"3",0,"a",3.5] [0,1,2,3,4] [0,1] [3,"3",0,"a",3.5] [3,"3",0,"a",3.5] 
{"0":3,"1":"3","2":0,"3":"a","4":3.5,"x":1,"5":"a","Y":[1],"6":null} {"0":3,"1":"3","2":0,"3":"a","4":"a","x":1,"Y":[1],"-2":null} {"0":3,"1":"3","2":0,"3":"a","4":3.5,"x":1,"5":"a","Y":[1],"6":null} {"0":3,"1":"3","2":0,"3":"a","4":3.5,"Y":{"1":2}} 
[array_flip(): Can only flip string and integer values, entry skipped]
[array_count_values(): Can only count string and integer values, entry skipped]
[array_sum(): Addition is not supported on type string]
[array_product(): Multiplication is not supported on type string]
{"3":1,"0":2,"a":3} {"3":2,"0":1,"a":1} 9.5 0 0 "a" 5 
{"0":3,"1":"3","3":"a","4":3.5} [3,"3",0,"a",3.5] ["integer","string","integer","string","double"] [[3,1],["3",null],[0,null],["a",null],[3.5,null]] 
"a" 2 true false 
0 1 true 3 4 true 
{"0":"a","Y":[1]} {"Y":[1],"-2":null} [[1,"a",[1]],[null]] [{"x":1,"4":"a","Y":[1]},{"-2":null}] {"0":null,"Y":[1],"1":"a","x":1} {"-2":null,"Y":[1],"4":"a","x":1} 
{"x":1,"0":"a","Y":[1],"1":null,"2":0,"3":0} {"0":0,"1":0,"x":1,"2":"a","Y":[1],"3":null} ["x",4,"Y",-2] [] [1,"a",[1],null] {"X":1,"4":"a","Y":[1],"-2":null} 
{"x":1,"0":"a","Y":[1],"1":null,"2":"a","3":null} {"x":1,"4":"a","Y":[1],"-2":null} {"x":[1,1],"0":"a","Y":[1,1],"1":null,"2":"a","3":null} {"x":1,"4":"a","Y":[1,2],"-2":null} 
[array_flip(): Can only flip string and integer values, entry skipped]
[array_flip(): Can only flip string and integer values, entry skipped]
[array_count_values(): Can only count string and integer values, entry skipped]
[array_count_values(): Can only count string and integer values, entry skipped]
[array_sum(): Addition is not supported on type string]
[array_sum(): Addition is not supported on type array]
[array_product(): Multiplication is not supported on type string]
[array_product(): Multiplication is not supported on type array]
{"1":"x","a":4} {"1":1,"a":1} 1 0 null [1] 5 
{"x":1,"4":"a","Y":[1]} {"4":"a","-2":null} {"x":"integer","4":"string","Y":"array","-2":"NULL"} [[1,1],["a",null],[[1],null],[null,null]] 
"a" -2 true false 
false false true 1 -2 false 
["a","b","c"] {"3":"a","k":"b","4":"c"} {"-1":0,"0":0,"1":0} {"1.5":0,"2":0} {"a":2} 
[2,4,6] 9.223372036854776e+18 
[1,4,7] 
[2,1,0] 
["a","c","e"] 
[0,0.25,0.5,0.75,1] 
["1","2","3"] 
[range(): Argument #2 ($end) must be a single byte string if argument #1 ($start) is a single byte string, argument #1 ($start) converted to 0]
[0,1,2] 
ValueError: range(): Argument #3 ($step) must be less than the range spanned by argument #1 ($start) and argument #2 ($end)
ValueError: range(): Argument #3 ($step) must be greater than 0 for increasing ranges
ValueError: The supplied range exceeds the maximum array size by 9223372035781033984 elements: start=0, end=9223372036854775807, step=1. Calculated size: 9223372036854775807. Maximum size: 1073741824.
ValueError: range(): Argument #2 ($end) must be a finite number, INF provided
Error: Cannot add element to the array as the next element is already occupied
ValueError: max(): Argument #1 ($value) must contain at least one element
[compact(): Undefined variable $none]
{"n":2,"a":1,"b":3,"p_a":2} 
{"a":2} 
