--TEST--
Keys that collide in a plain hash table
--INI--
max_execution_time=5
--FILE--
<?php
for ($i = 0; $i < 200000; $i++) $a[$i << 20] = $i;
echo count($a), " ", $a[7 << 20], "\n";
--EXPECTF--
200000 7
