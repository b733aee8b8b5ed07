--TEST--
dechex at each length
--FILE--
<?php
foreach ([0, 9, 10, 15, 16, 0x9a, 0xf09, 0xabcdef, 0x1234567, 0x89abcdef, 0xffffffff, 0x100000000, -1] as $n) echo dechex($n), ' ';
echo "\n";
--EXPECT--
0 9 a f 10 9a f09 abcdef 1234567 89abcdef ffffffff 100000000 ffffffffffffffff 
