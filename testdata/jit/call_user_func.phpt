--TEST--
call_user_func and names of functions in hot code
--FILE--
<?php
class A { static function s($x) { return "s$x"; } function m($x) { return "m$x"; } private function p($x) { return "p$x"; }
    function __call($name, $args) { return $name . $args[0]; } function own($x) { return call_user_func([$this, 'p'], $x); } }
function twice($x) { return $x . $x; }
function change(&$x) { return ++$x; }
function trace($x) { return count(debug_backtrace()); }
function apply($f, $x) { return call_user_func($f, $x) . $x; }
function direct($f, $x) { return $f($x); }
set_error_handler(function ($level, $message) { echo $message, "\n"; });
for ($i = 0, $all = ''; $i < 3000; $i++) $all = md5($all . apply($i % 2 ? 'twice' : 'strrev', $i) . direct($i % 3 ? 'twice' : 'abs', $i));
echo $all, "\n";
foreach (['change', 'TWICE', '\twice', 'A::s', ['A', 's'], [new A, 'm'], [new A, 'p'], [new A, 'own'], 'trace', fn(&$x) => $x, 'nothing', 'A::m', 5, 'compact'] as $f) {
    try { echo apply($f, 1), "\n"; } catch (Error $e) { echo get_class($e), ': ', $e->getMessage(), "\n"; }
}
try { direct('nothing', 1); } catch (Error $e) { echo $e->getMessage(), "\n"; }
try { call_user_func('nothing', print("too early\n")); } catch (Error $e) { echo $e->getMessage(), "\n"; }
echo call_user_func('twice', $undefined), call_user_func(fn() => "none\n");
--EXPECTF--
a32cc91c3d0140cbbd13884278b6c887
change(): Argument #1 ($x) must be passed by reference, value given
21
111
111
s11
s11
m11
p11
p11
21
{closure:%s}(): Argument #1 ($x) must be passed by reference, value given
11
TypeError: call_user_func(): Argument #1 ($callback) must be a valid callback, function "nothing" not found or invalid function name
TypeError: call_user_func(): Argument #1 ($callback) must be a valid callback, non-static method A::m() cannot be called statically
TypeError: call_user_func(): Argument #1 ($callback) must be a valid callback, no array or string given
Error: Cannot call compact() dynamically
Call to undefined function nothing()
call_user_func(): Argument #1 ($callback) must be a valid callback, function "nothing" not found or invalid function name
Undefined variable $undefined
none
