--TEST--
Compression round trips, in one piece and in many
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$text = str_repeat("compress me, ", 5000);
show(gzinflate(gzdeflate($text)) === $text, gzuncompress(gzcompress($text, 9)) === $text, gzdecode(gzencode("")), zlib_decode(gzencode("x")), zlib_decode(gzdeflate("y")));
show(gzuncompress(hex2bin("789ccb48cdc9c90700062c0215")), bin2hex(substr(gzencode("a", 9), 0, 10)), bin2hex(substr(gzcompress("a", 1), 0, 2)));
show(gzinflate("junk"), gzdecode(substr(gzencode($text), 0, -5)), gzinflate(gzdeflate($text), 10));
attempt(fn() => gzcompress("", 10));
$deflate = deflate_init(ZLIB_ENCODING_DEFLATE, ["dictionary" => "compress"]);
$inflate = inflate_init(ZLIB_ENCODING_DEFLATE, ["dictionary" => "compress"]);
show(inflate_add($inflate, deflate_add($deflate, "compress it")), inflate_get_status($inflate));
$rest = "";
foreach (str_split(deflate_add($deflate, "!", ZLIB_FINISH)) as $byte) $rest .= inflate_add($inflate, $byte);
show($rest, inflate_get_status($inflate));
$gz = gzopen("f.gz", "w9");
show(gzwrite($gz, "one\ntwo\n"), gzclose($gz), gzdecode(file_get_contents("f.gz")), gzfile("f.gz"), file_get_contents("compress.zlib://f.gz"));
$gz = gzopen("f.gz", "r");
show(gzgets($gz), gzseek($gz, 1), gzread($gz, 2), gztell($gz), gzread($gz, 99), gzeof($gz));
file_put_contents("php://filter/zlib.deflate/resource=raw", $text);
show(gzinflate(file_get_contents("raw")) === $text, file_get_contents("php://filter/zlib.inflate/resource=raw") === $text);
--EXPECT--
[true,true,"","x","y"]
["hello","1f8b0800000000000203","7801"]
[gzinflate(): data error]
[gzdecode(): data error]
[gzinflate(): insufficient memory]
[false,false,false]
ValueError: gzcompress(): Argument #2 ($level) must be between -1 and 9
["compress it",0]
["!",1]
[8,true,"one\ntwo\n",["one\n","two\n"],"one\ntwo\n"]
["one\n",0,"ne",3,"\ntwo\n",true]
[true,true]
