--TEST--
Sessions in files: formats, ids and errors
--FILE--
<?php
ob_start();
set_error_handler(function ($level, $text) { echo preg_replace('/ \((started|path).*/', '', $text), "\n"; });
mkdir($dir = sys_get_temp_dir() . '/' . uniqid('session', true));
session_save_path($dir);
ini_set('session.gc_probability', 0);
class Cart { public $items = [1]; function __wakeup() { echo "woke\n"; } }
foreach (['php', 'php_binary', 'php_serialize'] as $format) {
    session_id(strtr($format, '_', '-'));
    session_start(['serialize_handler' => $format]);
    $_SESSION = ['a' => $cart = new Cart, 'same' => $cart, 'x' => 1, 5 => 'number'];
    $_SESSION['y'] = &$_SESSION['x'];
    session_write_close();
    echo addcslashes(file_get_contents("$dir/sess_" . session_id()), "\0..\37"), "\n";
    $_SESSION = [];
    session_start();
    $_SESSION['y']++;
    var_dump($_SESSION['a'] === $_SESSION['same'], $_SESSION['x']);
    session_reset();
    var_dump($_SESSION['x'], session_destroy(), session_id(), session_status());
}
session_start(['serialize_handler' => 'php']);
var_dump(session_start(), session_name('other'), ini_set('session.name', 'other'), session_id('x'), session_encode());
var_dump(session_decode('a|i:1;'), session_decode('b|s:1:"x";'), session_encode());
$old = session_id();
var_dump(session_regenerate_id(true), $old != session_id(), is_file("$dir/sess_$old"), strlen(session_create_id('p-')), session_create_id('/'));
touch("$dir/sess_stale", 1);
var_dump(session_gc(), session_decode('broken'), session_status(), $_SESSION, session_destroy(), session_unset());
session_id('../x');
var_dump(session_start());
session_id('invented');
session_start(['use_strict_mode' => true, 'read_and_close' => true]);
var_dump(session_id() == 'invented', session_status(), session_name('a=b'), session_module_name(), session_cache_expire(), session_cache_limiter());
var_dump(session_set_cookie_params(['Lifetime' => 5, 'secure' => 'yes', 'samesite' => 'Lax', 'odd' => 1]), session_set_cookie_params(7, '/p', null, null, true));
echo json_encode(session_get_cookie_params()), "\n";
array_map(unlink(...), glob("$dir/*"));
rmdir($dir);
--EXPECT--
session_write_close(): Skipping numeric key 5
a|O:4:"Cart":1:{s:5:"items";a:1:{i:0;i:1;}}same|r:1;x|i:1;y|R:5;
woke
bool(true)
int(2)
woke
int(1)
bool(true)
string(0) ""
int(1)
session_write_close(): Skipping numeric key 5
\001aO:4:"Cart":1:{s:5:"items";a:1:{i:0;i:1;}}\004samer:1;\001xi:1;\001yR:5;
woke
bool(true)
int(2)
woke
int(1)
bool(true)
string(0) ""
int(1)
a:5:{s:1:"a";O:4:"Cart":1:{s:5:"items";a:1:{i:0;i:1;}}s:4:"same";r:2;s:1:"x";i:1;i:5;s:6:"number";s:1:"y";R:6;}
woke
bool(true)
int(2)
woke
int(1)
bool(true)
string(0) ""
int(1)
session_start(): Ignoring session_start() because a session is already active
session_name(): Session name cannot be changed when a session is active
ini_set(): Session ini settings cannot be changed when a session is active
session_id(): Session ID cannot be changed when a session is active
bool(true)
bool(false)
bool(false)
bool(false)
bool(false)
bool(true)
bool(true)
string(16) "a|i:1;b|s:1:"x";"
session_create_id(): Prefix cannot contain special characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed
bool(true)
bool(true)
bool(false)
int(34)
bool(false)
session_decode(): Failed to decode session object. Session has been destroyed
session_destroy(): Trying to destroy uninitialized session
int(1)
bool(false)
int(1)
array(0) {
}
bool(false)
bool(false)
session_start(): Session ID is too long or contains illegal characters. Only the A-Z, a-z, 0-9, "-", and "," characters are allowed
session_start(): Failed to read session data: files
bool(false)
session_name(): session.name "a=b" must not be numeric, empty, contain null bytes or any of the following characters "=,;.[ \t\r\n\013\014"
bool(false)
int(1)
string(9) "PHPSESSID"
string(5) "files"
int(180)
string(7) "nocache"
session_set_cookie_params(): Argument #1 ($lifetime_or_options) contains an unrecognized key "odd"
bool(true)
bool(true)
{"lifetime":7,"path":"\/p","domain":"","secure":true,"partitioned":false,"httponly":true,"samesite":"Lax"}
