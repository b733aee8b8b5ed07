--TEST--
Hooks, magic methods and ArrayAccess behave alike in hot code
--FILE--
<?php
class Noisy { function __construct(public $n) {} function __destruct() { $GLOBALS['log'] .= "d$this->n"; } }
#[AllowDynamicProperties]
class Magic {
    public $plain = 1;
    private $hidden = 2;
    private $bag = [];
    function __get($name) {
        if ($name == 'throws') throw new LengthException('no');
        if ($name == 'again') return $this->again ?? 'guarded';
        if ($name == 'trace') return array_column(debug_backtrace(), 'function')[1] . debug_backtrace()[0]['line'];
        if ($name == 'pause') return Fiber::suspend(1);
        return $this->bag[$name] ?? "?$name";
    }
    function __set($name, $v) { if ($name == 'real') $this->real = $v; elseif ($name != 'drop') $this->bag[$name] = $v; $v = null; $GLOBALS['log'] .= 's'; }
    function __isset($name) { return $name == 'odd' ? [0] : isset($this->bag[$name]); }
    function __call($name, $args) { if ($name == 'fails') throw new LengthException('no'); return $name . json_encode($args) . func_num_args() . count(debug_backtrace()); }
    static function __callStatic($name, $args) { return static::class . $name . count($args); }
    private function secret() { return 'secret'; }
    static function make($n) { return static::class . $n; }
}
class Child extends Magic {}
class Hooked {
    public int $n = 0 { get => $this->n + 1; set { if ($value < 0) throw new LengthException('no'); $this->n = $value * 2; } }
    public string $text { get => "n$this->n"; }
    public private(set) int $sealed = 0 { set => $value; }
}
class Access implements ArrayAccess {
    public $a = [];
    #[ReturnTypeWillChange] function offsetExists($k) { return $k === 'odd' ? 'yes' : isset($this->a[$k]); }
    function offsetGet($k): mixed { return is_object($k) ? $k->n : $this->a[$k]; }
    function offsetSet($k, $v): void { if ($k === 'bad') throw new LengthException('no'); if (is_int($k)) $this->a[$k] = $v; $v = null; $GLOBALS['log'] .= 's'; }
    function offsetUnset($k): void {}
}
function get($o, $name) { return $o->$name; }
function set($o, $name, $v) { $o->$name = $v; }
function has($o, $name) { return isset($o->$name); }
function call($o, $name, $v) { return $o->$name($v); }
function attempt($f) { try { return json_encode($f()); } catch (Throwable $e) { return $e::class . $e->getLine(); } }

$all = '';
for ($i = 0; $i < 9000; $i++) {
    $log = '';
    $rare = $i > 7000 ? $i % 7 : 0;
    $m = $i % 2 ? new Magic : new Child;
    $h = new Hooked;
    $a = new Access;
    $m->x = $i;
    $m->drop = new Noisy(1);
    $h->n = $i;
    $a[1] = $i;
    $a['drop'] = new Noisy(2);
    if ($rare == 1) $m->real = 3;
    $log .= $m->x . $m->hidden . $m->again . $m->real . $h->n . $h->text . $a[1] . $a[new Noisy(3)] . (int) isset($m->x) . (int) isset($a[$i % 2]);
    $log .= $m->absent($i, 2) . $m->none() . $m->secret() . $m->named(1, b: 2) . $m->spread(...[1, 2]) . $m->make($i) . (new Child)->make(1) . Child::absent(1);
    $log .= attempt(fn() => get($m, ['x', 'throws', 'plain', 'trace', 'y' . $i, 'again', 'real'][$rare]));
    $log .= attempt(fn() => set($h, $rare == 2 ? 'sealed' : ($rare == 3 ? 'text' : 'n'), $rare == 4 ? -1 : 1));
    $log .= attempt(fn() => has($m, $rare ? 'odd' : 'x')) . attempt(fn() => isset($a[$rare ? 'odd' : 1]));
    $log .= attempt(fn() => call($m, ['absent', 'fails', 'make', 'secret'][$rare % 4], $i));
    $log .= attempt(function () use ($a, $rare) { $a[$rare ? 'bad' : 2] = 1; });
    if ($rare == 5) {
        $fiber = new Fiber(fn() => get($m, 'pause'));
        $fiber->start();
        $log .= get($m, 'x');
        $fiber->resume('resumed');
        $log .= $fiber->getReturn();
    }
    if ($i >= 8993) echo $log, "\n";
    $all = md5($all . $log);
}
echo $all, "\n";
--EXPECT--
ssd1ssd2d38993?hiddenguarded?real17987n179878993311absent[8993,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Magic8993Child1Childabsent1"guarded"nulltruetrueLengthException17LengthException328993resumed
ssd1ssd2d38994?hiddenguarded?real17989n179898994310absent[8994,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Child8994Child1Childabsent1"?real"nulltruetrue"Child8994"LengthException32
ssd1ssd2d38995?hiddenguarded?real17991n179918995311absent[8995,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Magic8995Child1Childabsent18995nulltruetrue"absent[8995]24"snull
ssd1ssd2sd38996?hiddenguarded317993n179938996310absent[8996,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Child8996Child1Childabsent1LengthException9nulltruetrueLengthException17LengthException32
ssd1ssd2d38997?hiddenguarded?real17995n179958997311absent[8997,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Magic8997Child1Childabsent11Error36truetrue"Magic8997"LengthException32
ssd1ssd2d38998?hiddenguarded?real17997n179978998310absent[8998,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Child8998Child1Childabsent1"get35"Error36truetrue"secret[8998]24"LengthException32
ssd1ssd2d38999?hiddenguarded?real17999n179998999311absent[8999,2]21none[]21secret[]21named{"0":1,"b":2}21spread[1,2]21Magic8999Child1Childabsent1"?y8999"LengthException24truetrue"absent[8999]24"LengthException32
83e5d4d5077f037f673c1aa4fc23bed3
