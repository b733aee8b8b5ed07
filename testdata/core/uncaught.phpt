--TEST--
An uncaught exception shows its chain
--FILE--
<?php
class Noisy { public $link; function __construct(public string $name) {} function __destruct() { echo "~$this->name "; } }

$kept = new Noisy('kept');
register_shutdown_function(fn() => var_dump(error_get_last()['type'], $GLOBALS['kept']->name));
set_exception_handler(function ($e) { echo "handler\n"; throw new ErrorException('outer', 1, E_NOTICE, 'elsewhere', 7, $e); });
function fail(#[SensitiveParameter] $secret, ...$rest) { throw new LogicException('inner'); }
fail('hidden', "a long string with\na newline", 1.0, [], null, key: new stdClass);
--EXPECTF--
handler

Fatal error: Uncaught LogicException: inner in %s:7
Stack trace:
#0 %s(8): fail(Object(SensitiveParameterValue), 'a long string w...', 1.0, Array, NULL, key: Object(stdClass))
#1 {main}

Next ErrorException: outer in elsewhere:7
Stack trace:
#0 [internal function]: {closure:%s:6}(Object(LogicException))
#1 {main}
  thrown in elsewhere on line 7
int(1)
string(4) "kept"
~kept 
