--TEST--
Headers are checked, and refused once output has begun
--FILE--
<?php
ob_start();
header_register_callback(fn() => $GLOBALS['sent'] = true);
var_dump(http_response_code());
header('Location: /elsewhere');
header("X-A: 1\r\nX-B: 2");
var_dump(http_response_code(404), headers_sent());
foreach ([fn() => setcookie('a=b'), fn() => setrawcookie('a', 'b;c'), fn() => setcookie('a', 'b', ['odd' => 1])] as $try) try { $try(); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
ob_end_flush();
header('X-Late: 1');
var_dump($sent, headers_sent($file, $line), $line);
--EXPECTF--
bool(false)

Warning: Header may not contain more than a single header, new line detected in %s on line 6
int(302)
bool(false)
setcookie(): Argument #1 ($name) cannot contain "=", ",", ";", " ", "\t", "\r", "\n", "\013", or "\014"
setrawcookie(): Argument #2 ($value) cannot contain ",", ";", " ", "\t", "\r", "\n", "\013", or "\014"
setcookie(): option "odd" is invalid

Warning: Cannot modify header information - headers already sent by (output started at %s:9) in %s on line 10
bool(true)
bool(true)
int(9)
