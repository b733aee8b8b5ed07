--TEST--
With assertions off, a direct call is skipped and a dynamic one passes
--INI--
zend.assertions=0
--FILE--
<?php
$dynamic = 'assert';
var_dump(assert(print 'evaluated'), $dynamic(false));
?>
--EXPECT--
bool(true)
bool(true)
