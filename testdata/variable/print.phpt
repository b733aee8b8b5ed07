--TEST--
Printing values, with references and cycles
--FILE--
<?php
set_error_handler(function ($level, $message) { echo "[$message]\n"; });
enum Size: string { case Big = 'b'; }
#[AllowDynamicProperties] class Box { public int $later; protected $p = [1.0, -0.0, 1e100]; private $q = Size::Big; }
class Masked { public $secret = 1; function __debugInfo() { return [7 => "it's\0"]; } }
$box = new Box; $box->{0} = new Masked; $box->self = $box; $shared = PHP_INT_MIN;
$all = [$box, &$shared, "k'\0" => (object) ['a' => null], false];
var_dump($all); print_r($all); var_export($all); echo "\n";
$box->self = null;
debug_zval_dump([str_repeat('a', $shared & 1 | 2), &$shared]);
--EXPECTF--
array(4) {
  [0]=>
  object(Box)#3 (4) {
    ["later"]=>
    uninitialized(int)
    ["p":protected]=>
    array(3) {
      [0]=>
      float(1)
      [1]=>
      float(-0)
      [2]=>
      float(1.0E+100)
    }
    ["q":"Box":private]=>
    enum(Size::Big)
    ["0"]=>
    object(Masked)#4 (1) {
      [7]=>
      string(5) "it's%0"
    }
    ["self"]=>
    *RECURSION*
  }
  [1]=>
  &int(-9223372036854775808)
  ["k'%0"]=>
  object(stdClass)#5 (1) {
    ["a"]=>
    NULL
  }
  [2]=>
  bool(false)
}
Array
(
    [0] => Box Object
        (
            [p:protected] => Array
                (
                    [0] => 1
                    [1] => -0
                    [2] => 1.0E+100
                )

            [q:Box:private] => Size Enum:string
                (
                    [name] => Big
                    [value] => b
                )

            [0] => Masked Object
                (
                    [7] => it's%0
                )

            [self] => Box Object
 *RECURSION*
        )

    [1] => -9223372036854775808
    [k'%0] => stdClass Object
        (
            [a] => 
        )

    [2] => 
)
[var_export does not handle circular references]
array (
  0 => 
  \Box::__set_state(array(
     'p' => 
    array (
      0 => 1.0,
      1 => -0.0,
      2 => 1.0E+100,
    ),
     'q' => 
    \Size::Big,
     '0' => 
    \Masked::__set_state(array(
       'secret' => 1,
    )),
     'self' => NULL,
  )),
  1 => -9223372036854775807-1,
  'k\'' . "\0" . '' => 
  (object) array(
     'a' => NULL,
  ),
  2 => false,
)
array(2) packed refcount(1){
  [0]=>
  string(2) "aa" refcount(1)
  [1]=>
  reference refcount(3) {
    int(-9223372036854775808)
  }
}
