--TEST--
A script's own session handlers
--FILE--
<?php
ob_start();
ini_set('session.gc_probability', 0);
class Memory implements SessionHandlerInterface, SessionUpdateTimestampHandlerInterface, SessionIdInterface {
    public $data = [], $next = 0;
    function open($path, $name): bool { echo "open $name\n"; return true; }
    function close(): bool { echo "close\n"; return true; }
    function read($id): string { echo "read $id\n"; return $this->data[$id] ?? ''; }
    function write($id, $data): bool { echo "write $id $data\n"; $this->data[$id] = $data; return true; }
    function destroy($id): bool { echo "destroy $id\n"; return true; }
    function gc($lifetime): int { echo "gc $lifetime\n"; return 3; }
    function create_sid(): string { return 'id' . ++$this->next; }
    function validateId($id): bool { return isset($this->data[$id]); }
    function updateTimestamp($id, $data): bool { echo "touch $id\n"; return true; }
    function __destruct() { echo "gone\n"; }
}
mkdir($dir = sys_get_temp_dir() . '/' . uniqid('session', true));
session_save_path($dir);
session_set_save_handler(new class extends SessionHandler {
    function read($id): string { return strrev(parent::read($id)); }
    function write($id, $data): bool { return parent::write($id, strrev($data)); }
});
session_start();
$_SESSION['a'] = 1;
session_commit();
echo file_get_contents("$dir/sess_" . session_id()), "\n";
session_start();
var_dump($_SESSION, session_destroy(), session_module_name(), rmdir($dir));
$yes = fn() => true;
session_set_save_handler($yes, $yes, fn() => throw new Exception('unreadable'), $yes, $yes, $yes);
try { session_start(); } catch (Exception $e) { echo $e->getMessage(), session_status(), "\n"; }
session_set_save_handler(new Memory);
session_start();
$_SESSION['a'] = 1;
session_commit();
session_start();
var_dump(session_gc());
session_commit();
session_start();
session_regenerate_id();
register_shutdown_function(function () { $_SESSION['late'] = true; });
--EXPECTF--
;1:i|a
array(1) {
  ["a"]=>
  int(1)
}
bool(true)
string(4) "user"
bool(true)

Deprecated: session_set_save_handler(): Providing individual callbacks instead of an object implementing SessionHandlerInterface is deprecated in %s on line 30
unreadable1
open PHPSESSID
read id1
write id1 a|i:1;
close
open PHPSESSID
read id1
gc 1440
int(3)
touch id1
close
open PHPSESSID
read id1
write id1 a|i:1;
close
open PHPSESSID
read id2
write id2 a|i:1;late|b:1;
close
gone
