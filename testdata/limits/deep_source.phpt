--TEST--
Source that nests too deep is refused
--FILE--
<?php
foreach (["(" => ")", "[" => "]", "if (1) {" => "}"] as $open => $close) {
    try { eval(str_repeat($open, 100000) . str_repeat($close, 100000) . ";"); } catch (ParseError $e) { echo $e->getMessage(), "\n"; }
}
eval(str_repeat("\$x + ", 50000) . "1;");
--EXPECTF--
memory exhausted
memory exhausted
memory exhausted

Fatal error: Maximum nesting depth of 40000 reached during compilation. Try splitting expression in %s on line 1
