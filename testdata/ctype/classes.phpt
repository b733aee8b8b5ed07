--TEST--
Each class holds the bytes of the C locale
--FILE--
<?php
foreach (['alnum', 'alpha', 'cntrl', 'digit', 'graph', 'lower', 'print', 'punct', 'space', 'upper', 'xdigit'] as $class) {
    $members = array_filter(array_map('chr', range(0, 255)), "ctype_$class");
    echo $class, ' ', count($members), ' ', crc32(implode($members)), ' ', json_encode(array_map(fn($v) => @"ctype_$class"($v), ['', 65, 300, -300, null])), "\n";
}
--EXPECT--
alnum 62 3592501980 [false,true,true,false,false]
alpha 52 222967699 [false,true,false,false,false]
cntrl 33 524603232 [false,false,false,false,false]
digit 10 2793719750 [false,false,true,false,false]
graph 94 1745745883 [false,true,true,true,false]
lower 26 1277644989 [false,false,false,false,false]
print 95 3145994718 [false,true,true,true,false]
punct 32 4059502767 [false,false,false,false,false]
space 6 2359740458 [false,false,false,false,false]
upper 26 2885122082 [false,true,false,false,false]
xdigit 22 1534423534 [false,true,true,false,false]
