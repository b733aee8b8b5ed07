--TEST--
A memory stream starts empty after others have been freed
--FILE--
<?php
$kept = [];
for ($i = 0; $i < 6; $i++) {
    $h = fopen('php://memory', $i % 3 ? 'w+' : 'a+');
    echo ftell($h), json_encode([feof($h), stream_get_contents($h), stream_get_meta_data($h)['mode']]), "\n";
    fwrite($h, "text $i");
    if ($i == 1) stream_filter_append($h, 'string.toupper');
    if ($i == 2) fclose($h);
    if ($i == 3) $kept[] = $h;
}
rewind($kept[0]);
echo fgets($kept[0]), "\n";
--EXPECT--
0[false,"","a+b"]
0[false,"","w+b"]
0[false,"","w+b"]
0[false,"","a+b"]
0[false,"","w+b"]
0[false,"","w+b"]
text 3
