--TEST--
json_decode reads numbers, escapes and objects, and names each fault
--FILE--
<?php
var_dump(json_decode('{"a":{"7":0.1},"a\u00e9\n":[-0,-9223372036854775808,9223372036854775808,1E2,"\ud83d\ude00"]}'));
var_dump(json_decode('{"7":12345678901234567890}', true, 2, JSON_BIGINT_AS_STRING));
foreach (['', '[1}', "\"\n\"", "\"\xFF\"", '"\ud800"', '{"\u0000":1}', '[[1]]', '[1,]', '01', '{"a":1,"b":["x"'] as $text) {
    json_decode($text, null, 2);
    echo json_last_error_msg(), ' ', (int) json_validate($text), "\n";
}
try {
    json_decode('{', flags: JSON_THROW_ON_ERROR);
} catch (JsonException $e) {
    echo $e->getCode(), "\n";
}
--EXPECT--
object(stdClass)#2 (2) {
  ["a"]=>
  object(stdClass)#1 (1) {
    ["7"]=>
    float(0.1)
  }
  ["aé
"]=>
  array(5) {
    [0]=>
    int(0)
    [1]=>
    int(-9223372036854775808)
    [2]=>
    float(9.223372036854776E+18)
    [3]=>
    float(100)
    [4]=>
    string(4) "😀"
  }
}
array(1) {
  [7]=>
  string(20) "12345678901234567890"
}
Syntax error 0
State mismatch (invalid or malformed JSON) 0
Control character error, possibly incorrectly encoded 0
Malformed UTF-8 characters, possibly incorrectly encoded 0
Single unpaired UTF-16 surrogate in unicode escape 0
The decoded property name is invalid 1
Maximum stack depth exceeded 1
Syntax error 0
Syntax error 0
Maximum stack depth exceeded 0
4
