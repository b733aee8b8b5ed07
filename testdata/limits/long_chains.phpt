--TEST--
Chains of any length are freed
--FILE--
<?php
class Node { public $next; }
class Counted extends Node { static $freed = 0; function __destruct() { self::$freed++; } }
foreach (["Node", "Counted"] as $class) {
    for ($head = null, $i = 0; $i < 60000; $i++) { $node = new $class; $node->next = $head; $head = $node; }
    $node = $head = null;
}
for ($nest = [], $i = 0; $i < 60000; $i++) $nest = [$nest];
$nest = null;
echo Counted::$freed, "\n";
--EXPECTF--
60000
