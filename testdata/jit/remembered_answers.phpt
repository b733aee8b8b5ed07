--TEST--
Answers that optimized code remembers change when the request changes them
--FILE--
<?php
class Base { const LIMIT = 3; protected const SECRET = 4; public $shown; private function hidden() {} static function peek($n) { return constant($n); } }
#[AllowDynamicProperties] class Child extends Base implements Countable { function count(): int { return 0; } }
function ask($subject, $class, $constant, $function, $property) {
    return json_encode([
        class_exists($class, false), interface_exists($class), defined($constant), function_exists($function), is_callable($function),
        ini_get('precision'), ini_get($class), method_exists($subject, 'hidden'), property_exists($subject, $property), is_a($subject, $class),
        is_subclass_of($subject, 'Countable'), get_parent_class($subject), get_debug_type($subject), gettype($subject), error_reporting(),
    ]);
}
function show(...$arguments) {
    $seen = [];
    for ($i = 0; $i < 4000; $i++) $seen[ask(...$arguments)] = 1;
    echo implode("\n", array_keys($seen)), "\n";
}
error_reporting(E_ALL);
show($child = new Child, 'Late', 'LATE', 'late', 'added');
eval('class Late extends Child {} function late() {}');
show($child, 'Late', 'LATE', 'late', 'added');
define('LATE', 1);
$child->added = 1;
error_reporting(E_ERROR);
show($child, 'Late', 'LATE', 'late', 'added');
ini_set('precision', '9');
show(new Child, 'Late', 'LATE', 'late', 'added');
show(new Late, 'Late', 'LATE', 'late', 'shown');
show('Late', 'Countable', 'Base::LIMIT', 'Base::peek', 'shown');
show(new class extends Base {}, 'Base', 'Base::SECRET', 'strlen', 'shown');

for ($i = 0, $sum = 0; $i < 4000; $i++) {
    $sum += constant('Base::LIMIT') + Base::peek('Base::SECRET') + strlen(trim(['a', ' b ', '', "c\n"][$i & 3]) . rtrim(['', 'd '][$i & 1]) . ltrim([' e', ''][$i & 1]));
    try { $sum += constant('Base::SECRET'); } catch (Error) { $sum += 100; }
}
echo $sum, "\n";
--EXPECT--
[false,false,false,false,false,"14",false,true,false,false,true,"Base","Child","object",30719]
[true,false,false,true,true,"14",false,true,false,false,true,"Base","Child","object",30719]
[true,false,true,true,true,"14",false,true,true,false,true,"Base","Child","object",1]
[true,false,true,true,true,"9",false,true,false,false,true,"Base","Child","object",1]
[true,false,true,true,true,"9",false,true,true,true,true,"Child","Late","object",1]
[false,true,true,false,true,"9",false,false,true,false,true,"Child","string","string",1]
[true,false,false,true,true,"9",false,true,true,true,false,"Base","Base@anonymous","object",1]
435000
