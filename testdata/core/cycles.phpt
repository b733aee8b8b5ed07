--TEST--
The collector frees cycles through objects, references, generators and weak maps
--FILE--
<?php
class Noisy { public $link; function __construct(public string $name) {} function __destruct() { echo "~$this->name "; } }

function report($what) { echo "$what ", gc_collect_cycles(), "\n"; }
$a = new stdClass; $a->list = [$a, [1, $a]]; unset($a); report('object');
$a = [1]; $a[] = &$a; unset($a); report('reference');
$a = new Noisy('a'); $a->link = $a; $keep = [$a]; unset($a); report('held'); unset($keep); report('released');
class Phoenix { public $self; function __destruct() { $GLOBALS['saved'] = $this; } }
$a = new Phoenix; $a->self = $a; unset($a); report('revived'); var_dump($saved->self === $saved); unset($saved); report('dead');
function hold($box) { yield; }
$a = new Noisy('generator'); $a->link = hold($a); $a->link->current(); unset($a); gc_collect_cycles(); echo "\n";
$map = new WeakMap; $key = new Noisy('key'); $map[$key] = [$key]; $weak = WeakReference::create($key);
report('entry kept'); unset($key); gc_collect_cycles(); var_dump(count($map), $weak->get());
for ($head = $a = new stdClass, $i = 0; $i < 60000; $i++) $a = $a->next = new stdClass;
$a->next = $head; unset($a, $head); report('ring');
--EXPECT--
object 3
reference 1
held 0
released ~a 1
revived 0
bool(true)
dead 1
~generator 
entry kept 0
~key int(0)
NULL
ring 60001
