--TEST--
What was read from a memory stream does not change with it
--FILE--
<?php
foreach (['php://memory', 'php://temp'] as $url) {
    $h = fopen($url, 'w+');
    var_dump(stream_get_contents($h), feof($h));
    fwrite($h, str_repeat('ab', 4));
    rewind($h);
    $all = stream_get_contents($h);
    $keyed = [$all => 1];
    rewind($h);
    var_dump(feof($h), fwrite($h, 'XY'), fread($h, 6), feof($h), fread($h, 1), feof($h), ftell($h));
    fwrite($h, $all);
    $longer = stream_get_contents($h, null, 0);
    ftruncate($h, 3);
    ftruncate($h, 5);
    fseek($h, 0, SEEK_END);
    fwrite($h, '!');
    rewind($h);
    $last = fread($h, 100);
    fclose($h);
    echo json_encode([$all, $longer, $last, isset($keyed['abababab'])]), "\n";
}
--EXPECT--
string(0) ""
bool(true)
bool(false)
int(2)
string(6) "ababab"
bool(false)
string(0) ""
bool(true)
int(8)
["abababab","XYababababababab","XYa\u0000\u0000!",true]
string(0) ""
bool(true)
bool(false)
int(2)
string(6) "ababab"
bool(false)
string(0) ""
bool(true)
int(8)
["abababab","XYababababababab","XYa\u0000\u0000!",true]
