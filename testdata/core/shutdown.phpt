--TEST--
A request ends with shutdown functions, then destructors, then buffers
--FILE--
<?php
class Noisy { public $link; function __construct(public string $name) {} function __destruct() { echo "~$this->name "; } }

ob_start(fn($text) => "[$text]");
$shared = $alias = new Noisy('shared');
$first = new Noisy('first');
$last = new Noisy('last');
register_shutdown_function(function ($word) {
    echo "$word ";
    register_shutdown_function(function () { echo "late "; exit; });
    register_shutdown_function(fn() => print "skipped ");
}, 'shutdown');
function leave() { $local = new Noisy('local'); try { exit("exit "); } finally { echo "finally "; } }
leave();
--EXPECT--
[exit ~local shutdown late ~last ~first ~shared ]
