--TEST--
Hooks, readonly and asymmetric visibility across a hierarchy
--FILE--
<?php
class Plain { public int $n = 1; public $last = 'z'; function peek() { return $this->n; } }
#[AllowDynamicProperties]
class Hooked extends Plain {
    public int $n = 2 { get => parent::$n::get() * 10; set { $this->n = $value + 1; } }
    public string $label { get => "n=$this->n"; }
    public private(set) array $log = [];
    function __construct(public readonly int $id = 7) {}
    function with(int $id) { return clone($this, ['id' => $id]); }
}
$h = new Hooked; $h->n = 4; $h->n++; $h->extra = true;
var_dump($h->peek(), $h, $h->with(8)->id);
echo json_encode($h), "\n";
foreach ($h as $k => $v) echo $k, ' ';
foreach ([fn() => $h->label = 'x', fn() => $h->log[] = 1, fn() => $h->id = 1, function () use ($h) { unset($h->n); }, function () use ($h) { $r = &$h->n; }] as $f) {
    try { $f(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECTF--
int(520)
object(Hooked)#1 (5) {
  ["n"]=>
  int(52)
  ["last"]=>
  string(1) "z"
  ["log"]=>
  array(0) {
  }
  ["id"]=>
  int(7)
  ["extra"]=>
  bool(true)
}
int(8)
{"n":520,"last":"z","label":"n=520","log":[],"id":7,"extra":true}
n last label log id extra Property Hooked::$label is read-only
Cannot indirectly modify private(set) property Hooked::$log from global scope
Cannot modify readonly property Hooked::$id
Cannot unset hooked property Hooked::$n
Indirect modification of Hooked::$n is not allowed
