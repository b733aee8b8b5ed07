--TEST--
Repeated accesses keep hooks, magic methods and dynamic properties apart
--FILE--
<?php
class Counter {
    public int $n = 0 { get => $this->n + 100; set => $value - 100; }
    function viaHook() { return $this->n; }
}
class Doubled extends Counter { public int $n = 0 { set { $this->n = ($value - 100) * 2; } } }
$sum = 0;
foreach ([new Counter, new Doubled] as $c) {
    for ($i = 0; $i < 300; $i++) { $c->n = $i; $sum += $c->viaHook() + $c->n; }
    var_dump($sum, (array) $c);
}
$o = new stdClass; $o->a = 0; $o->s = '';
for ($i = 0; $i < 300; $i++) {
    $copy = clone $o;
    if ($i == 200) $ref = &$o->a;
    $o->a++; $o->a += 2; $o->s = "v$i"; $o->a = $o->a - 1;
    $sum += $copy->a + isset($o->s) + empty($o->none);
}
var_dump($sum, $ref, $o);
function anonymous($name) { return eval("return new class { public \$$name = 1; };"); }
echo json_encode([anonymous('x'), anonymous('y')]), "\n";
--EXPECTF--
int(89700)
array(1) {
  ["n"]=>
  int(199)
}
int(209100)
array(1) {
  ["n"]=>
  int(398)
}
int(299598)
int(600)
object(stdClass)#1 (2) {
  ["a"]=>
  &int(600)
  ["s"]=>
  string(4) "v299"
}
[{"x":1},{"y":1}]
