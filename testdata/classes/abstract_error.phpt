--TEST--
Missing methods and hooks are listed
--FILE--
<?php
interface I { function a(); function b(); public $p { get; set; } }
class C implements I { }
--EXPECTF--

Fatal error: Class C contains 4 abstract methods and must therefore be declared abstract or implement the remaining methods (I::a, I::b, I::$p::get, ...) in %s on line 3
