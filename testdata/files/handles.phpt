--TEST--
Reading, writing and seeking agree on files, memory and temporary streams
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
foreach (["f", "php://memory", "php://temp", "php://temp/maxmemory:8"] as $name) {
    $f = fopen($name, "w+");
    show(fwrite($f, "one\r\ntwo\n\nlast"), ftell($f), rewind($f), fgets($f), fgets($f, 3), fgetc($f), feof($f));
    show(fwrite($f, "!"), fseek($f, -4, SEEK_END), fread($f, 4), feof($f), fread($f, 1), feof($f), fgets($f));
    show(fseek($f, 20), fwrite($f, "far", 2), fstat($f)["size"], ftruncate($f, 6), stream_get_contents($f, null, 0));
    fwrite($f, str_repeat("x", 20000) . "||y||");
    show(rewind($f), strlen(stream_get_line($f, 30000, "||")), stream_get_line($f, 0, "||"), stream_get_line($f, 9));
    show(array_diff_key(stream_get_meta_data($f), ["uri" => 0]), fclose($f));
    attempt(fn() => fread($f, 1));
}
show(fwrite(fopen("f", "r"), "x"), fopen("f", "x"), fopen("f", "q"), fopen("none/f", "w"));
file_put_contents("f", ["a\r\n", "\n", 1.5]);
show(file_put_contents("f", "\nz", FILE_APPEND | LOCK_EX), file("f"), file("f", FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES));
show(file_get_contents("f", offset: -3, length: 2), md5_file("f"), sha1_file("f"), hash_file("crc32b", "f"), readfile("f"));
show(file_get_contents("data:text/plain;base64,SGk="), file_get_contents("data://,a%20b"), file_get_contents("data:;x,y"));
attempt(fn() => fopen("a\0b", "r"));
attempt(fn() => fopen("", "r"));
echo "a"; fwrite(STDOUT, "b"); file_put_contents("php://output", "c"); fprintf(STDOUT, "%03d\n", 4);
--EXPECT--
[14,14,true,"one\r\n","tw","o",false]
[1,0,"last",false,"",true,false]
[0,2,22,true,"one\r\nt"]
[true,20006,"y",false]
[{"timed_out":false,"blocked":true,"eof":true,"wrapper_type":"plainfile","stream_type":"STDIO","mode":"w+","unread_bytes":0,"seekable":true},true]
TypeError: fread(): Argument #1 ($stream) must be an open stream resource
[14,14,true,"one\r\n","tw","o",false]
[1,0,"last",false,"",true,false]
[0,2,22,true,"one\r\nt"]
[true,20006,"y",false]
[{"timed_out":false,"blocked":true,"eof":true,"wrapper_type":"PHP","stream_type":"MEMORY","mode":"w+b","unread_bytes":0,"seekable":true},true]
TypeError: fread(): Argument #1 ($stream) must be an open stream resource
[14,14,true,"one\r\n","tw","o",false]
[1,0,"last",false,"",true,false]
[0,2,22,true,"one\r\nt"]
[true,20006,"y",false]
[{"wrapper_type":"PHP","stream_type":"TEMP","mode":"w+b","unread_bytes":0,"seekable":true},true]
TypeError: fread(): Argument #1 ($stream) must be an open stream resource
[14,14,true,"one\r\n","tw","o",false]
[1,0,"last",false,"",true,false]
[0,2,22,true,"one\r\nt"]
[true,20006,"y",false]
[{"wrapper_type":"PHP","stream_type":"TEMP","mode":"w+b","unread_bytes":0,"seekable":true},true]
TypeError: fread(): Argument #1 ($stream) must be an open stream resource
[fwrite(): Write of 1 bytes failed with errno=9 Bad file descriptor]
[fopen(f): Failed to open stream: File exists]
[fopen(f): Failed to open stream: `q' is not a valid mode for fopen]
[fopen(none/f): Failed to open stream: No such file or directory]
[false,false,false,false]
[2,["a\r\n","\n","1.5\n","z"],["a","1.5","z"]]
a

1.5
z["5\n","7c2c6aaa4f77f9107ff4143b0ca45ae4","e79d68c993c6be4d74a6b327fde78f91598fce90","87ccf658",9]
[file_get_contents(data:;x,y): Failed to open stream: rfc2397: illegal media type]
["Hi","a b",false]
ValueError: fopen(): Argument #1 ($filename) must not contain any null bytes
ValueError: Path must not be empty
abc004
