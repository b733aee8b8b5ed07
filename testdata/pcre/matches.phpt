--TEST--
preg_match and preg_match_all shape their results by flags
--FILE--
<?php
foreach ([0, PREG_OFFSET_CAPTURE, PREG_UNMATCHED_AS_NULL] as $flags) {
    echo preg_match('/(?<word>[a-z]+)(-)?(\d)(!)?/', 'A bc7', $m, $flags), json_encode($m), "\n";
}
foreach ([PREG_PATTERN_ORDER, PREG_SET_ORDER, PREG_SET_ORDER | PREG_UNMATCHED_AS_NULL] as $flags) {
    echo preg_match_all('/(*:digit)(\d)|(?<letter>x)/', '1x2', $m, $flags), json_encode($m), "\n";
}
echo preg_match_all('/\b|é/u', 'é a', $m, PREG_OFFSET_CAPTURE), json_encode($m), "\n";
echo preg_match('/\G\w/', 'a bc', $m, 0, -2), $m[0], "\n";
echo json_encode(preg_grep('/^\d+$/', ['a' => 12, 'x', '3'], PREG_GREP_INVERT)), "\n";
--EXPECT--
1{"0":"bc7","word":"bc","1":"bc","2":"","3":"7"}
1{"0":["bc7",2],"word":["bc",2],"1":["bc",2],"2":["",-1],"3":["7",4]}
1{"0":"bc7","word":"bc","1":"bc","2":null,"3":"7","4":null}
3{"0":["1","x","2"],"1":["1","","2"],"letter":["","x",""],"2":["","x",""],"MARK":{"0":"digit","2":"digit"}}
3[{"0":"1","1":"1","MARK":"digit"},{"0":"x","1":"","letter":"x","2":"x"},{"0":"2","1":"2","MARK":"digit"}]
3[{"0":"1","1":"1","letter":null,"2":null,"MARK":"digit"},{"0":"x","1":null,"letter":"x","2":"x"},{"0":"2","1":"2","letter":null,"2":null,"MARK":"digit"}]
5[[["",0],["\u00e9",0],["",2],["",3],["",4]]]
1b
["x"]
