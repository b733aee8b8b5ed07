--TEST--
Autoloaders run in order, and may change the list
--FILE--
<?php
$once = function ($class) use (&$once) { echo "once "; spl_autoload_unregister($once); };
spl_autoload_register($once);
spl_autoload_register(function ($class) { echo "last($class) "; if ($class === 'Found') { class Found {} } });
spl_autoload_register(fn() => print('first '), prepend: true);
var_dump(class_exists('\Found'), count(spl_autoload_functions()), interface_exists('Missing'), class_exists('Missing', false));
--EXPECT--
first once first last(Missing) bool(false)
int(2)
bool(false)
bool(false)
