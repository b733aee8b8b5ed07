--TEST--
include searches include_path and the script's directory, and open_basedir confines it
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
mkdir("lib"); mkdir("other");
file_put_contents("lib/a.php", '<?php return basename(__FILE__) . (include "b.php");');
file_put_contents("lib/b.php", '<?php return "b";');
file_put_contents("other/c.php", '<?php return "c";');
symlink("other", "alias");
show(include "lib/a.php", include_once "alias/c.php", include_once "other/../other/c.php");
set_include_path("none" . PATH_SEPARATOR . "other");
show(include "c.php", basename(stream_resolve_include_path("c.php")), stream_resolve_include_path("x.php"), include "./c.php");
show(include "data:,x", include "php://filter/read=string.tolower/resource=lib/b.php");
show(ini_set("open_basedir", $dir), file_exists("/etc/passwd"), file_get_contents("/etc/passwd"), ini_set("open_basedir", "/"), is_file("lib/a.php"));
restore_error_handler(); error_reporting(0);
--EXPECT--
["a.phpb","c",true]
[include(./c.php): Failed to open stream: No such file or directory]
[include(): Failed opening './c.php' for inclusion (include_path='none:other')]
["c","c.php",false,false]
[include(): data:// wrapper is disabled in the server configuration by allow_url_include=0]
[include(data:,x): Failed to open stream: no suitable wrapper could be found]
[include(): Failed opening 'data:,x' for inclusion (include_path='none:other')]
[false,"b"]
[file_exists(): open_basedir restriction in effect. File(/etc/passwd) is not within the allowed path(s): (DIR)]
[file_get_contents(): open_basedir restriction in effect. File(/etc/passwd) is not within the allowed path(s): (DIR)]
[file_get_contents(/etc/passwd): Failed to open stream: Operation not permitted]
["",false,false,false,true]
