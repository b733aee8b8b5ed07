--TEST--
The old value's destructor can free the value that replaced it, and its holder
--FILE--
<?php
class D {
    static $s;
    public $p;
    function __construct(public $n, public $then = null) {}
    function __destruct() { global $log; $log .= "($this->n"; if ($this->then) ($this->then)(); $log .= ')'; }
}
function clear() { $GLOBALS['x'] = $GLOBALS['a'][0] = $GLOBALS['o'] = D::$s = null; }
for ($t = 0; $t < 30; $t++) {
    $log = '';
    $x = new D('old', 'clear'); $x = new D('variable');
    $a[0] = new D('old', 'clear'); $a[0] = new D('element');
    D::$s = new D('old', 'clear'); D::$s = new D('static');
    $o = new D('holder'); $o->p = new D('old', 'clear'); $o->p = new D('property');
}
echo $log, "\n";
--EXPECT--
(old(variable))(old(element))(old(static))(old(holder)(property))
