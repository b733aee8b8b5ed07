--TEST--
The stream filter and the output handler convert text that comes in pieces
--FILE--
<?php
$file = fopen('php://memory', 'w+');
fwrite($file, "\xFF\xFEa\0\xE9\0\x3D\xD8\x00\xDE");
rewind($file);
stream_set_chunk_size($file, 3);
stream_filter_append($file, 'convert.iconv.UTF-16/UTF-8', STREAM_FILTER_READ);
$text = stream_get_contents($file);
mb_http_output('ISO-8859-1');
ob_start(fn($bytes) => bin2hex($bytes));
ob_start('mb_output_handler');
echo $text;
--EXPECT--
61e93f
