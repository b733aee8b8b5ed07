--TEST--
TCP, UDP and Unix sockets on the loopback interface
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$server = stream_socket_server("tcp://127.0.0.1:0");
$address = stream_socket_get_name($server, false);
$client = stream_socket_client("tcp://$address");
$peer = stream_socket_accept($server, 5, $name);
show($name === stream_socket_get_name($client, false), fwrite($client, "one\ntwo\nth"), fgets($peer));
$read = ["peer" => $peer, "client" => $client]; $none = null;
show(stream_select($read, $none, $none, 5), array_keys($read), fread($peer, 100));
stream_set_timeout($peer, 0, 1000);
show(fgets($peer), array_diff_key(stream_get_meta_data($peer), ["uri" => 0]), stream_set_blocking($peer, false), fread($peer, 1), feof($peer));
stream_set_blocking($peer, true); stream_set_timeout($peer, 5);
show(stream_socket_shutdown($client, STREAM_SHUT_WR), fread($peer, 1), feof($peer), stream_socket_accept($server, 0));
$udp = stream_socket_server("udp://127.0.0.1:0", flags: STREAM_SERVER_BIND);
$sender = stream_socket_client("udp://" . stream_socket_get_name($udp, false));
show(fwrite($sender, "ping"), stream_socket_recvfrom($udp, 2, STREAM_PEEK), stream_socket_recvfrom($udp, 9, 0, $from), stream_socket_sendto($udp, "pong", 0, $from), fread($sender, 9));
$local = stream_socket_server("unix://s");
$client = fsockopen("unix://s");
show(fwrite(stream_socket_accept($local), "hi"), stream_get_contents($client), stream_get_meta_data($client)["stream_type"]);
show(stream_socket_client("unix://none", $code, $message), $code, $message, stream_socket_client("tcp://127.0.0.1", $code, $message), $message);
--EXPECT--
[true,10,"one\n"]
[1,["peer"],"two\nth"]
[false,{"timed_out":true,"blocked":true,"eof":false,"stream_type":"tcp_socket/ssl","mode":"r+","unread_bytes":0,"seekable":false},true,"",false]
[stream_socket_accept(): Accept failed: Connection timed out]
[true,"",true,false]
[4,"pi","ping",4,"pong"]
[2,"hi","unix_socket"]
[stream_socket_client(): Unable to connect to unix://none (No such file or directory)]
[stream_socket_client(): Unable to connect to tcp://127.0.0.1 (Failed to parse address "127.0.0.1")]
[false,2,"No such file or directory",false,"Failed to parse address \"127.0.0.1\""]
