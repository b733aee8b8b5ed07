--TEST--
Settings change, restore and refuse bad values
--INI--
precision=10
include_path=start
error_reporting=E_ALL&~E_NOTICE
--FILE--
<?php
$pi = M_PI;
var_dump(ini_set('precision', 5), "$pi", ini_set('precision', '-2'), ini_set('short_open_tag', '0'), ini_get('no.such'));
ini_restore('precision');
var_dump("$pi", set_include_path('a'), get_include_path() , ini_get_all(null)['precision'], error_reporting());
foreach (['1k', '0x10M', ' -2 g', '010', '5x', 'k', '1kk', '0b2', '9223372036854775807k'] as $size) echo ini_parse_quantity($size), "\n";
--EXPECTF--
string(2) "10"
string(6) "3.1416"
bool(false)
bool(false)
bool(false)
string(11) "3.141592654"
string(5) "start"
string(1) "a"
array(3) {
  ["global_value"]=>
  string(2) "10"
  ["local_value"]=>
  string(2) "10"
  ["access"]=>
  int(7)
}
int(30711)
1024
16777216
-2147483648
8

Warning: Invalid quantity "5x": unknown multiplier "x", interpreting as "5" for backwards compatibility in %s on line 6
5

Warning: Invalid quantity "k": no valid leading digits, interpreting as "0" for backwards compatibility in %s on line 6
0

Warning: Invalid quantity "1kk", interpreting as "1k" for backwards compatibility in %s on line 6
1024

Warning: Invalid quantity "0b2": no valid leading digits, interpreting as "0" for backwards compatibility in %s on line 6
0

Warning: Invalid quantity "9223372036854775807k": value is out of range, using overflow result for backwards compatibility in %s on line 6
-1024
