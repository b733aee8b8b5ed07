--TEST--
A user wrapper sees PHP's sequence of calls
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
class Tape {
    public $context;
    private int $at = 0;
    function __call($name, $args) {
        echo $name, json_encode($name == "stream_open" ? array_slice($args, 0, 2) : $args, JSON_UNESCAPED_SLASHES), " ";
        return match ($name) {
            "stream_read" => $this->at++ ? "" : "<?php return 7;\n", "stream_eof" => $this->at > 1, "stream_write" => strlen($args[0]),
            "stream_tell" => 3, "stream_stat", "url_stat" => ["mode" => 0100644], "dir_readdir" => $this->at++ ? false : "entry",
            default => true,
        };
    }
}
show(stream_wrapper_register("tape", "Tape"), stream_wrapper_register("tape", "Tape"));
show(file_get_contents("tape://a"));
show(file_put_contents("tape://a", "data"));
show(include "tape://a");
$f = fopen("tape://a", "r+", false, stream_context_create(["tape" => ["k" => 1]]));
show(fgets($f), fseek($f, 3), ftell($f), flock($f, LOCK_EX | LOCK_NB), ftruncate($f, 2), stream_set_blocking($f, false));
show(stream_context_get_options(stream_get_meta_data($f)["wrapper_data"]->context), fclose($f));
show(is_file("tape://a"), is_dir("tape://a"), unlink("tape://a"), rename("tape://a", "tape://b"), mkdir("tape://d", 0700, true), touch("tape://a", 5), chmod("tape://a", 0600));
show(scandir("tape://d"), rename("tape://a", "b"), stream_wrapper_unregister("tape"), stream_wrapper_restore("file"));
--EXPECT--
[stream_wrapper_register(): Protocol tape:// is already defined.]
[true,false]
stream_open["tape://a","rb"] stream_stat[] stream_read[8192] stream_eof[] stream_read[8192] stream_eof[] stream_close[] ["<?php return 7;\n"]
stream_open["tape://a","wb"] stream_write["data"] stream_flush[] stream_close[] [4]
stream_open["tape://a","rb"] stream_set_option[2,0,8192] stream_stat[] stream_read[8192] stream_eof[] stream_read[8192] stream_eof[] stream_close[] [7]
stream_open["tape://a","r+"] stream_read[8192] stream_eof[] stream_seek[3,0] stream_tell[] stream_lock[6] stream_truncate[2] stream_set_option[1,0,null] ["<?php return 7;\n",0,3,true,true,true]
stream_eof[] stream_close[] [{"tape":{"k":1}},true]
url_stat["tape://a",6] unlink["tape://a"] rename["tape://a","tape://b"] mkdir["tape://d",448,9] stream_metadata["tape://a",1,[5,5]] stream_metadata["tape://a",6,384] [true,false,true,true,true,true,true]
dir_opendir["tape://d",0] dir_readdir[] dir_readdir[] dir_closedir[] [rename(): Cannot rename a file across wrapper types]
[stream_wrapper_restore(): file:// was never changed, nothing to restore]
[["entry"],false,true,true]
