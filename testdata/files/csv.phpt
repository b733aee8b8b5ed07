--TEST--
CSV records survive a round trip, across lines
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$f = fopen("php://memory", "w+");
foreach ([[1, "a b", 'q"q', "two\nlines", null, 1.5], [], ['a\\"b', "", "\t"]] as $row) fputcsv($f, $row, escape: "\\");
fputcsv($f, ["a;b", "c"], ";", "'", "", "\r\n");
show(stream_get_contents($f, offset: 0), rewind($f));
while ($row = fgetcsv($f, escape: "\\")) show($row);
attempt(fn() => fgetcsv($f, -1, escape: ""));
attempt(fn() => fputcsv($f, [], "ab", escape: ""));
show(fscanf(fopen("data:,12 ab", "r"), "%d %s"));
file_put_contents("page", '<meta name="a.b" content=\'x y\'><META NAME=k CONTENT=v></head><meta name="late" content="no">');
show(get_meta_tags("page"));
--EXPECT--
["1,\"a b\",\"q\"\"q\",\"two\nlines\",,1.5\n\n\"a\\\"b\",,\"\t\"\n'a;b';c\r\n",true]
[["1","a b","q\"q","two\nlines","","1.5"]]
[[null]]
[["a\\\"b","","\t"]]
[["'a;b';c"]]
ValueError: fgetcsv(): Argument #2 ($length) must be between 0 and 9223372036854775806
ValueError: fputcsv(): Argument #3 ($separator) must be a single character
[[12,"ab"]]
[{"a_b":"x y","k":"v"}]
