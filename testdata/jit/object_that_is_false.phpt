--TEST--
An object with its own conversion to bool may be false
--FILE--
<?php
function f($o) { return [!$o, empty($o), $o == true, $o ? 1 : 0]; }
foreach ([gmp_init(0), simplexml_load_string('<a/>')] as $false) {
    for ($t = 0; $t < 60; $t++) $result = f($t < 50 ? new stdClass : $false);
    echo json_encode($result), "\n";
}
--EXPECT--
[true,true,false,0]
[true,true,false,0]
