--TEST--
#[Override] needs a parent member, also from a trait
--FILE--
<?php
trait T { #[Override] function f() {} }
class P { function f() {} public $p; }
class Good extends P { use T; #[Override] public $p; }
echo "good\n";
class Bad { use T; }
--EXPECTF--
good

Fatal error: Bad::f() has #[\Override] attribute, but no matching parent method exists in %s on line 2
