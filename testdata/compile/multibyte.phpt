--TEST--
zend.multibyte converts a script's strings to the internal encoding
--INI--
zend.multibyte=1
internal_encoding=SJIS
--FILE--
<?php
declare(encoding='UTF-8');
echo bin2hex('表'), ' ', bin2hex("ソ\n"), "\n";
?>
--EXPECT--
955c 835c0a
