--TEST--
A yield replaces its value and key even if the old value's destructor throws
--FILE--
<?php
class D {
    function __construct(public $n, public $throws = false) {}
    function __destruct() { echo "~$this->n"; if ($this->throws) throw new Exception; }
}
function pairs($late) { for ($i = 0; $i < 4; $i++) yield new D("k$i") => new D("v$i", $i == 2 && $late); }
for ($t = 0; $t < 52; $t++) {
    ob_start();
    try { foreach (pairs($t > 50) as $k => $v) $k = $v = null; } catch (Exception) { echo ' caught'; }
    $text = ob_get_clean();
}
echo $text, "\n";
--EXPECT--
~v0~k0~v1~k1~v2~k2~v3~k3 caught
