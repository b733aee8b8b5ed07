--TEST--
The old value's destructor can free the value that replaced it
--FILE--
<?php
class D {
    function __construct(public $n) {}
    function __destruct() { echo "(", $this->n; $GLOBALS['x'] = null; echo ")"; }
}
for ($t = 0; $t < 24; $t++) $x = new D($t);
echo "\n";
--EXPECT--
(0(1))(2(3))(4(5))(6(7))(8(9))(10(11))(12(13))(14(15))(16(17))(18(19))(20(21))(22(23))
