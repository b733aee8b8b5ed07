--TEST--
Differences, intersections and unique values
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
$a = ['a' => 1, 'b' => '1', 2 => 'x', 3 => 2.0, 'C' => 'X', 5 => null]; $b = ['a' => '1', 'c' => 'x', 3 => 2, 9 => ''];
foreach (['diff', 'intersect'] as $op) {
    show("array_$op"($a, $b), "array_{$op}_key"($a, $b), "array_{$op}_assoc"($a, $b));
    foreach ([fn($x, $y) => strcasecmp("$x", "$y"), fn($x, $y) => $x == $y ? 0 : 1] as $f) {
        show("array_u$op"($a, $b, $f), "array_{$op}_ukey"($a, $b, $f), "array_{$op}_uassoc"($a, $b, $f), "array_u{$op}_assoc"($a, $b, $f), "array_u{$op}_uassoc"($a, $b, $f, $f));
    }
}
enum Suit: int { case A = 1; case B = 2; }
show(array_unique($a), array_unique([2, '2.0', 1, 2], SORT_NUMERIC), array_unique([Suit::B, Suit::A, Suit::B, [1], [1]], SORT_REGULAR));
--EXPECT--
{"C":"X"} {"b":"1","2":"x","C":"X","5":null} {"b":"1","2":"x","C":"X","5":null} 
[] {"b":"1","2":"x","5":null} {"b":"1","2":"x","C":"X","5":null} {"b":"1","2":"x","C":"X","5":null} {"b":"1","2":"x","5":null} 
{"a":1,"b":"1","2":"x","3":2,"C":"X"} {"b":"1","2":"x","C":"X","5":null} {"b":"1","2":"x","C":"X","5":null} {"b":"1","2":"x","C":"X","5":null} {"b":"1","2":"x","C":"X","5":null} 
{"a":1,"b":"1","2":"x","3":2,"5":null} {"a":1,"3":2} {"a":1,"3":2} 
{"a":1,"b":"1","2":"x","3":2,"C":"X","5":null} {"a":1,"3":2,"C":"X"} {"a":1,"3":2} {"a":1,"3":2} {"a":1,"3":2,"C":"X"} 
{"5":null} [] [] {"a":1,"3":2} [] 
{"a":1,"2":"x","3":2,"C":"X","5":null} {"0":2,"2":1} {"0":2,"1":1,"3":[1]} 
