--TEST--
ArrayObject and ArrayIterator
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "[$message]\n"; });
$a = new ArrayObject(['b' => 2, 'a' => 1], ArrayObject::ARRAY_AS_PROPS);
$a['list'][] = 1; $a->n = null; $a[] = 5; $a->a++;
show($a, count($a), isset($a['n']), $a->offsetExists('n'), $a['none'], serialize($a), $a->serialize());
$copy = clone $a; $copy->ksort(); unset($copy['list']); show($copy, $a == unserialize(serialize($a)));
foreach ($copy as &$v) $v = [$v]; unset($v); var_dump($copy);
attempt(fn() => $a->uasort(fn() => $a[] = 1));
attempt(fn() => $a[[]]);
$a = new ArrayObject(array_flip(range('a', 'h'))); $it = $a->getIterator(); $it->seek(5);
unset($a['a'], $a['b']); for ($i = 0; $i < 20; $i++) $a["k$i"] = $i;
show($it->key(), count($it));
$o = new class { public $shown = 1; private $hidden = 2; }; $a = new ArrayObject($o); $a['shown'] = 3; $a[0] = 4;
show($o, iterator_to_array($a), count($a));
--EXPECT--
[Undefined array key "none"]
{"b":2,"a":2,"list":[1],"n":null,"0":5} 5 false true null "O:11:\"ArrayObject\":4:{i:0;i:2;i:1;a:5:{s:1:\"b\";i:2;s:1:\"a\";i:2;s:4:\"list\";a:1:{i:0;i:1;}s:1:\"n\";N;i:0;i:5;}i:2;a:0:{}i:3;N;}" "x:i:2;a:5:{s:1:\"b\";i:2;s:1:\"a\";i:2;s:4:\"list\";a:1:{i:0;i:1;}s:1:\"n\";N;i:0;i:5;};m:a:0:{}" 
{"0":5,"a":2,"b":2,"n":null} true 
object(ArrayObject)#3 (1) {
  ["storage":"ArrayObject":private]=>
  array(4) {
    [0]=>
    array(1) {
      [0]=>
      int(5)
    }
    ["a"]=>
    array(1) {
      [0]=>
      int(2)
    }
    ["b"]=>
    array(1) {
      [0]=>
      int(2)
    }
    ["n"]=>
    array(1) {
      [0]=>
      NULL
    }
  }
}
Error: Modification of ArrayObject during sorting is prohibited
TypeError: Cannot access offset of type array on ArrayObject
"f" 26 
[ArrayObject::__construct(): Using an object as a backing array for ArrayObject is deprecated, as it allows violating class constraints and invariants]
{"shown":3,"0":4} {"shown":3,"0":4} 2 
