--TEST--
Odd offsets give the same messages at each depth
--FILE--
<?php
set_error_handler(fn($level, $text) => print("[$text] "));
foreach ([[], 'text'] as $start) foreach ([null, 1e30, '1x', 'x', []] as $offset) {
    foreach (['$c[$offset] ?? 0;', 'isset($c[$offset]);', 'unset($c[$offset][0]);'] as $code) {
        $c = $start;
        try { eval($code); } catch (Error $e) { echo $e->getMessage(); }
        echo "|";
    }
    echo "\n";
}
var_dump(array_keys(['-9223372036854775808' => 1, '9223372036854775808' => 2]));
--EXPECT--
[Using null as an array offset is deprecated, use an empty string instead] |[Using null as an array offset is deprecated, use an empty string instead] |[Using null as an array offset is deprecated, use an empty string instead] |
[The float 1.0E+30 is not representable as an int, cast occurred] |[The float 1.0E+30 is not representable as an int, cast occurred] |[The float 1.0E+30 is not representable as an int, cast occurred] |
|||
|||
Cannot access offset of type array on array|Cannot access offset of type array in isset or empty|Cannot access offset of type array on array|
||[String offset cast occurred] Cannot use string offset as an array|
|[The float 1.0E+30 is not representable as an int, cast occurred] [Implicit conversion from float 1.0E+30 to int loses precision] |[String offset cast occurred] Cannot use string offset as an array|
[Illegal string offset "1x"] ||Cannot use string offset as an array|
||Cannot unset string offsets|
Cannot access offset of type array on string||Cannot unset string offsets|
array(2) {
  [0]=>
  int(-9223372036854775808)
  [1]=>
  string(19) "9223372036854775808"
}
