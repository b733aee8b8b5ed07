--TEST--
An error handler sees what the file being compiled declares
--FILE--
<?php
set_error_handler(function ($level, $message) { var_dump($message, class_exists('A', false), function_exists('g')); });
file_put_contents($path = tempnam(sys_get_temp_dir(), 'php'), '<?php class A { function f(int $x = null) {} } function g() {}');
require $path;
unlink($path);
--EXPECTF--
string(114) "A::f(): Implicitly marking parameter $x as nullable is deprecated, the explicit nullable type must be used instead"
bool(true)
bool(true)
