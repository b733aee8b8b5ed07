--TEST--
Serializing values, references and the magic methods
--INI--
error_reporting=E_ALL & ~E_DEPRECATED
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
enum Mode { case On; }
class Plain { public int $a = 1; protected $b; private $c = 0.1; }
class Sleepy { public $keep = 1; private $own = 2; public $drop = 3; function __sleep() { return ['keep', 'own']; } function __wakeup() { echo "awake\n"; } }
class Modern { public $data; function __serialize() { return [5 => $this->data]; } function __unserialize($d) { $this->data = $d[5]; } }
class Legacy implements Serializable {
    function __construct(public $data) {}
    function serialize() { return serialize($this->data); }
    function unserialize($s) { $this->data = unserialize($s); }
}
$o = new Plain; $m = new Modern; $m->data = $o; $x = [1];
$text = serialize([$o, &$x, 7 => &$x, 3 => &$o->a, $m, new Sleepy, new Legacy($o), Mode::On, Mode::On, -INF, "a\"b", (object) [1]]);
echo strtr($text, "\0", '~'), "\n";
$copy = unserialize($text);
$copy[1][] = 2;
show($copy[7], $copy[8]->data === $copy[0], $copy[10]->data === $copy[0], $copy[12] === Mode::On);
attempt(function () use (&$copy) { $copy[3] = 'text'; });
attempt(fn() => serialize(fn() => 1));
attempt(fn() => serialize(new class {}));
--EXPECT--
a:12:{i:0;O:5:"Plain":3:{s:1:"a";i:1;s:4:"~*~b";N;s:8:"~Plain~c";d:0.1;}i:1;a:1:{i:0;i:1;}i:7;R:6;i:3;R:3;i:8;O:6:"Modern":1:{i:5;r:2;}i:9;O:6:"Sleepy":2:{s:4:"keep";i:1;s:11:"~Sleepy~own";i:2;}i:10;C:6:"Legacy":4:{r:2;}i:11;E:7:"Mode:On";i:12;r:15;i:13;d:-INF;i:14;s:3:"a"b";i:15;O:8:"stdClass":1:{s:1:"0";i:1;}}
awake
[1,2] true true true 
TypeError: Cannot assign string to reference held by property Plain::$a of type int
Exception: Serialization of 'Closure' is not allowed
Exception: Serialization of 'class@anonymous' is not allowed
