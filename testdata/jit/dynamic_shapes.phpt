--TEST--
stdClass writes, computed keys, foreach by reference and spread calls agree in every tier
--FILE--
<?php
class D { function __construct(public $n) {} function __destruct() { echo "~$this->n "; } }
function fill($o, $v) { $o->a = $v; $o->{'7'} = $v; $o->n ??= 0; $o->n++; $o->s = 's'; $o->s .= $o->n; $o->l[] = 1; return $o; }
function literal($k, $v) { return [$k => $v, 'x' => 1, $k => 2, $v]; }
function walk(array $a, $grow) {
    $copy = $a;
    foreach ($a as $k => &$v) {
        $v = $k . $v;
        if ($grow && count($a) < 5) { $a["n$k"] = 0; $kept = $a; }
        if ($grow === 2) unset($a[1]);
    }
    unset($v);
    return json_encode([$a, $copy]);
}
function three($a = 0, $b = 0, $c = 0, ...$rest) { return json_encode([$a, $b, $c, $rest]); }
function spread($list) { return three(...$list) . three(...$list, ...[8]) . three(...$list, z: 9) . json_encode($list); }
function convert($s, $t, $n) { echo $n, ' ', (int) $s, ' ', $s <=> $t, ';'; }
for ($i = 0; $i < 6; $i++) {
    $o = (object) ['a' => $i];
    $view = (array) $o;
    $alias = 0;
    if ($i > 3) $o->a = &$alias;
    fill($o, $i == 2 ? $view : $i);
    echo json_encode([$view, $o, fill(new stdClass, 1), $alias]), "\n";
    echo json_encode(literal([1, 'k', '2', 'x', PHP_INT_MAX - 1, -5][$i], $i == 3 ? new D($i) : "v$i")), "\n";
    echo walk($i & 1 ? ['p' => 1, 1 => 2] : [1, 2, 3], $i % 3), "\n";
    $list = $i == 4 ? [1 => 1, 0 => 2] : range(0, $i % 3);
    if ($i == 5) $r = &$list[0];
    echo spread($list), "\n";
    convert(['12', ' 1e3', 'x', '10', '99999999999999999999', ''][$i], '9', $i < 4 ? $i * 1000 : "s$i");
    echo "\n";
}
--EXPECT--
[{"a":0},{"a":0,"7":0,"n":1,"s":"s1","l":[1]},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},0]
{"1":2,"x":1,"2":"v0"}
[["01","12","23"],[1,2,3]]
[0,0,0,[]][0,8,0,[]][0,0,0,{"z":9}][0]
0 12 1;
[{"a":1},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},0]
{"k":2,"x":1,"0":"v1"}
[{"p":"p1","1":"12","np":"np0","n1":"n10","nnp":"nnp0"},{"p":1,"1":2}]
[0,1,0,[]][0,1,8,[]][0,1,0,{"z":9}][0,1]
1000 1000 1;
[{"a":2},{"a":{"a":2},"7":{"a":2},"n":1,"s":"s1","l":[1]},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},0]
{"2":2,"x":1,"3":"v2"}
[{"0":"01","2":"23","n0":"n00","n2":"n20","nn0":"nn00"},[1,2,3]]
[0,1,2,[]][0,1,2,[8]][0,1,2,{"z":9}][0,1,2]
2000 0 1;
[{"a":3},{"a":3,"7":3,"n":1,"s":"s1","l":[1]},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},0]
~3 {"x":2,"0":{"n":3}}
[{"p":"p1","1":"12"},{"p":1,"1":2}]
[0,0,0,[]][0,8,0,[]][0,0,0,{"z":9}][0]
3000 10 1;
[{"a":4},{"a":4,"7":4,"n":1,"s":"s1","l":[1]},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},4]
{"9223372036854775806":2,"x":1,"9223372036854775807":"v4"}
[{"0":"01","1":"12","2":"23","n0":"n00","n1":"n10"},[1,2,3]]
[1,2,0,[]][1,2,8,[]][1,2,0,{"z":9}]{"1":1,"0":2}
s4 9223372036854775807 1;
[{"a":5},{"a":5,"7":5,"n":1,"s":"s1","l":[1]},{"a":1,"7":1,"n":1,"s":"s1","l":[1]},5]
{"-5":2,"x":1,"-4":"v5"}
[{"p":"p1","np":"np0","nnp":"nnp0","nnnp":"nnnp0","nnnnp":"nnnnp0"},{"p":1,"1":2}]
[0,1,2,[]][0,1,2,[8]][0,1,2,{"z":9}][0,1,2]
s5 0 -1;
