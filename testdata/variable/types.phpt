--TEST--
Testing and converting types
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
foreach ([null, true, 1, 1.5, ' 1', '1 x', [], new ArrayObject, new class extends stdClass {}, 'strlen'] as $v) {
    show(gettype($v), get_debug_type($v), is_numeric($v), is_scalar($v), is_iterable($v), is_countable($v), is_callable($v), is_callable($v, true), boolval($v));
}
show(intval('0x1A', 0), intval(' -0b11', 0), intval('012', 0), intval('0o17', 8), intval('zz', 36), intval('ffffffffffffffffff', 16), intval(42.9, 8), floatval('1e3x'));
foreach (['INT', 'double', 'bool', 'array', 'object', 'null', 'resource', 'none'] as $type) attempt(function () use ($type) { $v = '3.5'; settype($v, $type); return $v; });
--EXPECT--
"NULL" "null" false false false false false false false 
"boolean" "bool" false true false false false false true 
"integer" "int" true true false false false false true 
"double" "float" true true false false false false true 
"string" "string" true true false false false true true 
"string" "string" false true false false false true true 
"array" "array" false false true true false false false 
"object" "ArrayObject" false false true true false false true 
"object" "stdClass@anonymous" false false false false false false true 
"string" "string" false true false false true true true 
26 -3 10 0 1295 9223372036854775807 42 1000 
3 
3.5 
true 
["3.5"] 
{"scalar":"3.5"} 
null 
ValueError: Cannot convert to resource type
ValueError: settype(): Argument #2 ($type) must be a valid type
