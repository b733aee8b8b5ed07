--TEST--
Replacing and splitting, with limits, references and nested calls
--FILE--
<?php
echo preg_replace('/(a)(b)?/', '[\2${1}0\\\\\$1$3]', 'ab a a', 2, $count), " $count\n";
echo json_encode(preg_filter(['/a/', '/b/'], ['b'], ['k' => 'ax', 'x'])), "\n";
echo preg_replace_callback('/\d+/', fn($m) => preg_replace('/\d/', '<$0>', $m[0]), 'a12 b3'), "\n";
echo preg_replace_callback_array(['/a/' => fn() => 'b', '/b+/' => fn($m) => strlen($m[0])], 'abb'), "\n";
echo json_encode([preg_split('//u', 'aé'), preg_split('/(,) ?/', 'a, b,,c', 3, PREG_SPLIT_DELIM_CAPTURE | PREG_SPLIT_NO_EMPTY)]), "\n";
echo preg_quote("a.b/c#\0", '/'), "\n";
--EXPECT--
[ba0\$1] [a0\$1] a 2
{"k":"x"}
a<1><2> b<3>
3
[["","a","\u00e9",""],["a",",","b",",",",c"]]
a\.b\/c\#\000
