--TEST--
Endless recursion meets memory_limit, and prints a short trace
--INI--
memory_limit=8M
fatal_error_backtraces=1
--FILE--
<?php
function f($n) { return f($n + 1) + 1; }
ini_set("display_errors", 0);
register_shutdown_function(function () {
    $error = error_get_last();
    echo strstr($error["message"], " (", true), "\n", count($error["trace"]), " frames\n";
});
ini_set("error_log", __DIR__ . "/recursion.log");
f(0);
--EXPECTF--
Allowed memory size of 8388608 bytes exhausted
1000 frames
