--TEST--
Functions that describe classes, constants and calls
--FILE--
<?php
interface Named {} trait Helps {} enum Kind {}
class Base implements Named { use Helps; const A = 1; private const B = 2; public $a = 1; protected static $b = [2]; private $c;
    private function hidden() {} function inside() { return [get_class_vars('Base'), get_class_methods($this), get_called_class(), defined('self::B')]; } }
class Child extends Base {}
class_alias('Child', 'Other');
echo json_encode([(new Other)->inside(), get_class_vars('Child'), get_parent_class('Other'), is_a('Other', 'Named', true), is_subclass_of(new Base, 'Base'),
    method_exists('Child', 'hidden'), property_exists('Base', 'c'), class_exists('Kind'), class_exists('Named'), trait_exists('Helps'), defined('Base::B'),
    class_implements('Child'), class_parents(new Child), class_uses('Base'), strcmp('a', 'ab'), strncasecmp('abX', 'ABy', 2)]), "\n";
$list = [1]; $alias = &$list[0]; define('Space\LIST', $list); $alias = 2;
function arguments($first) { $first = 'changed'; return [func_get_args(), func_num_args(), get_defined_vars()]; }
echo json_encode([constant('space\LIST'), arguments(1, 2)]), "\n";
try { call_user_func('func_get_args'); } catch (Error $e) { echo $e->getMessage(); }
--EXPECT--
[[{"a":1,"c":null,"b":[2]},["hidden","inside"],"Child",true],{"a":1},"Base",true,false,false,true,true,false,true,false,{"Named":"Named"},{"Base":"Base"},{"Helps":"Helps"},-1,0]
[[1],[["changed",2],2,{"first":"changed"}]]
func_get_args() cannot be called from the global scope
