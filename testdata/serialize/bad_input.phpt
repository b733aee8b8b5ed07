--TEST--
Unserializing broken, hostile and restricted input
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
set_error_handler(function ($level, $message) { echo "[$message]\n"; });
class Typed { public int $n; }
foreach (['a:2:{i:0;i:1;}', 's:9:"a";', 'a:999999999:{}', 'i:99999999999999999999;', 'i:1;x', 'a:1:{i:0;R:2;}', 'a:1:{N;i:1;}', 'd:1e;', 'O:1:"-":0:{}',
    'a:3:{i:0;a:1:{i:0;i:7;}i:0;i:2;i:1;R:3;}', 'O:5:"Typed":1:{s:1:"n";s:1:"1";}', 'O:5:"Typed":1:{s:1:"z";i:1;}', 'O:7:"Closure":0:{}', 'E:7:"Typed:A";', 'C:5:"Typed":9:{}'] as $text) {
    attempt(fn() => unserialize($text));
}
attempt(fn() => unserialize(str_repeat('a:1:{i:0;', 5000) . 'N;'));
attempt(fn() => unserialize('a:1:{i:0;a:1:{i:0;N;}}', ['max_depth' => 1]));
$o = unserialize('O:5:"Typed":1:{s:1:"n";i:1;}', ['allowed_classes' => ['Other']]);
show($o::class, serialize($o), $o->n);
attempt(fn() => $o->n = 2);
attempt(fn() => $o->run());
--EXPECT--
[unserialize(): Unexpected end of serialized data]
[unserialize(): Error at offset 13 of 14 bytes]
false 
[unserialize(): Error at offset 2 of 8 bytes]
false 
[unserialize(): Error at offset 13 of 14 bytes]
false 
[unserialize(): Numerical result out of range]
9223372036854775807 
[unserialize(): Extra data starting at offset 4 of 5 bytes]
1 
[unserialize(): Error at offset 13 of 14 bytes]
false 
[unserialize(): Error at offset 7 of 12 bytes]
false 
[unserialize(): Error at offset 0 of 5 bytes]
false 
[unserialize(): Error at offset 0 of 12 bytes]
false 
[2,7] 
TypeError: Cannot assign string to property Typed::$n of type int
[Creation of dynamic property Typed::$z is deprecated]
{"z":1} 
Exception: Unserialization of 'Closure' is not allowed
[unserialize(): Class 'Typed' is not an enum]
[unserialize(): Error at offset 0 of 14 bytes]
false 
[Insufficient data for unserializing - 9 required, 1 present]
[unserialize(): Error at offset 15 of 16 bytes]
false 
[unserialize(): Maximum depth of 4096 exceeded. The depth limit can be changed using the max_depth unserialize() option or the unserialize_max_depth ini setting]
[unserialize(): Error at offset 36869 of 45002 bytes]
false 
[unserialize(): Maximum depth of 1 exceeded. The depth limit can be changed using the max_depth unserialize() option or the unserialize_max_depth ini setting]
[unserialize(): Error at offset 14 of 22 bytes]
false 
[main(): The script tried to access a property on an incomplete object. Please ensure that the class definition "Typed" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition]
"__PHP_Incomplete_Class" "O:5:\"Typed\":1:{s:1:\"n\";i:1;}" null 
Error: The script tried to modify a property on an incomplete object. Please ensure that the class definition "Typed" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition
Error: The script tried to call a method on an incomplete object. Please ensure that the class definition "Typed" of the object you are trying to operate on was loaded _before_ unserialize() gets called or provide an autoloader to load the class definition
