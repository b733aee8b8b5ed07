--TEST--
Destructors still run after an uncaught exception
--FILE--
<?php
class Noisy { function __destruct() { echo "destructed\n"; } }
$kept = new Noisy;
throw new Exception('end');
--EXPECTF--

Fatal error: Uncaught Exception: end in %s:4
Stack trace:
#0 {main}
  thrown in %s on line 4
destructed
