--TEST--
A memory stream starts afresh after another was dropped
--FILE--
<?php
for ($i = 0; $i < 3; $i++) {
    $h = fopen('php://memory', ['a+', 'r', 'w+'][$i]);
    echo json_encode([@fwrite($h, "one\ntwo"), ftell($h), rewind($h), fgets($h), stream_get_meta_data($h)]), "\n";
    stream_set_chunk_size($h, 3);
    $h = null;
}
--EXPECT--
[7,7,true,"one\n",{"timed_out":false,"blocked":true,"eof":false,"wrapper_type":"PHP","stream_type":"MEMORY","mode":"a+b","unread_bytes":3,"seekable":true,"uri":"php:\/\/memory"}]
[false,0,true,false,{"timed_out":false,"blocked":true,"eof":true,"wrapper_type":"PHP","stream_type":"MEMORY","mode":"rb","unread_bytes":0,"seekable":true,"uri":"php:\/\/memory"}]
[7,7,true,"one\n",{"timed_out":false,"blocked":true,"eof":false,"wrapper_type":"PHP","stream_type":"MEMORY","mode":"w+b","unread_bytes":3,"seekable":true,"uri":"php:\/\/memory"}]
