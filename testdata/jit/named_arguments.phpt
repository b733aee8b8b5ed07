--TEST--
Named arguments reach their parameters in every tier
--FILE--
<?php
class Point { function __construct(public int $x = 0, public float $y = 0, public string $tag = 'p', public array $more = []) {} function __call($n, $a) { return $a; } }
function big($a, $b = 'b', &$c = null, $d = 'd', $e = 'e', $f = 'f') { $c = "c$a"; return "$a$b$d$e$f" . func_num_args(); }
function small($a, $b = 2, $c = 3) { return $a * 100 + $b * 10 + $c; }
function rest($a = 0, ...$rest) { return [$a, $rest]; }
function attempt($f) { try { return $f(); } catch (Error $e) { return $e->getMessage(); } }
for ($i = 0; $i < 5; $i++) {
    $out = [];
    $n = $i < 4 ? $i : 0.5;
    echo json_encode([
        new Point(tag: "t$i", y: $n), small($n, c: 7), small(c: 1, a: $i), big(f: "f$i", a: $i, c: $out['c']), $out,
        rest(1, z: "z$i", y: 2), new Point()->magic(1, k: $i), str_pad(length: 4, string: "s$i", pad_type: STR_PAD_LEFT),
        attempt(fn() => small(b: $i)), attempt(fn() => small("a$i", a: 2)), attempt(fn() => small("a$i", nope: print('x'), c: print('y'))),
    ]), "\n";
}
--EXPECT--
x[{"x":0,"y":0,"tag":"t0","more":[]},27,21,"0bdef06",{"c":"c0"},[1,{"z":"z0","y":2}],{"0":1,"k":0},"  s0","small(): Argument #1 ($a) not passed","Named parameter $a overwrites previous argument","Unknown named parameter $nope"]
x[{"x":0,"y":1,"tag":"t1","more":[]},127,121,"1bdef16",{"c":"c1"},[1,{"z":"z1","y":2}],{"0":1,"k":1},"  s1","small(): Argument #1 ($a) not passed","Named parameter $a overwrites previous argument","Unknown named parameter $nope"]
x[{"x":0,"y":2,"tag":"t2","more":[]},227,221,"2bdef26",{"c":"c2"},[1,{"z":"z2","y":2}],{"0":1,"k":2},"  s2","small(): Argument #1 ($a) not passed","Named parameter $a overwrites previous argument","Unknown named parameter $nope"]
x[{"x":0,"y":3,"tag":"t3","more":[]},327,321,"3bdef36",{"c":"c3"},[1,{"z":"z3","y":2}],{"0":1,"k":3},"  s3","small(): Argument #1 ($a) not passed","Named parameter $a overwrites previous argument","Unknown named parameter $nope"]
x[{"x":0,"y":0.5,"tag":"t4","more":[]},77,421,"4bdef46",{"c":"c4"},[1,{"z":"z4","y":2}],{"0":1,"k":4},"  s4","small(): Argument #1 ($a) not passed","Named parameter $a overwrites previous argument","Unknown named parameter $nope"]
