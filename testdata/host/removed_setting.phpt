--TEST--
A setting that PHP has removed stops the script
--INI--
safe_mode=1
--FILE--
<?php echo 'ran';
--EXPECTF--
Fatal error: Directive 'safe_mode' is no longer available in PHP in Unknown on line 0%A
