--TEST--
Builtins survive PHP code that frees what they are reading
--FILE--
<?php
class Thief {
    function __toString() { $GLOBALS["loot"] = null; return "b"; }
    function __isset($name) { $GLOBALS["loot"] = null; return true; }
    function __get($name) { return $name; }
}
$loot = str_repeat("a", rand(3, 3));
var_dump([&$loot] < [new Thief]);

$loot = new Thief;
echo json_encode(array_column([&$loot], "v", "k")), "\n";

$lines = (function () { yield str_repeat("a", rand(3, 3)); yield "b"; })();
$filter = new CallbackFilterIterator($lines, function (&$line) { echo $line, "\n"; return true; });
set_error_handler(function () use ($filter) { set_error_handler(fn() => true); $filter->next(); });
$filter->rewind();

$loot = str_repeat("c", rand(3, 3));
set_error_handler(function () { $GLOBALS["loot"] = null; });
$span = new DateInterval("P1D");
$span->__unserialize(["extra" => &$loot]);
echo $span->extra, "\n";

foreach ([true, []] as $handler) {
    try { xml_set_default_handler(xml_parser_create(), $handler); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
--EXPECTF--
bool(true)
{"k":"v"}
b
aaa
ccc
xml_set_default_handler(): Argument #2 ($handler) an object must be set via xml_set_object() to be able to lookup method
xml_set_default_handler(): Argument #2 ($handler) must be of type callable|string|null
