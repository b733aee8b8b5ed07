--TEST--
Paths, links, directories, patterns and the status cache
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
foreach (["", "/", "a", "/a", "a/b//", "/a/b.tar.gz", ".x", "a/."] as $p) show(basename($p), dirname($p), dirname($p, 2), pathinfo($p));
show(mkdir("a/b/c", 0755, true), mkdir("a"), touch("a/x.txt", 100, 50), touch("a/.hidden"), symlink("a/b", "l"), link("a/x.txt", "h"));
show(filemtime("h"), fileatime("h"), stat("h")["nlink"], filetype("l"), is_dir("l"), readlink("l"), filesize("none"));
show(substr(realpath("l/../x.txt"), strlen(getcwd())), realpath("a/x.txt/"), realpath("none"), symlink("loop", "loop"), realpath("loop"));
show(scandir("a"), scandir("a", SCANDIR_SORT_DESCENDING), glob("a/*"), glob("{a,l}/*", GLOB_BRACE | GLOB_ONLYDIR | GLOB_MARK), glob("z*", GLOB_NOCHECK));
foreach ([["*.t?t", "a.txt", 0], ["*", ".a", FNM_PERIOD], ["a*c", "a/c", FNM_PATHNAME], ["[!a-c]", "d", 0], ["[[:upper:]]x", "AX", FNM_CASEFOLD], ["\\*", "*", 0]] as $case) show(fnmatch(...$case));
show(chmod("h", 0600), decoct(fileperms("h")), file_put_contents("h", "abc"), filesize("h"), copy("h", "a"), copy("h", "c"), rename("c", "d"), rename("c", "d"));
show(rmdir("a"), unlink("none"), chdir("a/b"), basename(getcwd()), file_exists("c"), chdir("none"), chdir($dir));
$d = dir("a/b");
for ($names = []; ($name = $d->read()) !== false;) $names[] = $name;
sort($names);
show($names, $d->close());
attempt(fn() => $d->read());
--EXPECT--
["","","",{"basename":"","filename":""}]
["","/","/",{"dirname":"/","basename":"","filename":""}]
["a",".",".",{"dirname":".","basename":"a","filename":"a"}]
["a","/","/",{"dirname":"/","basename":"a","filename":"a"}]
["b","a",".",{"dirname":"a","basename":"b","filename":"b"}]
["b.tar.gz","/a","/",{"dirname":"/a","basename":"b.tar.gz","extension":"gz","filename":"b.tar"}]
[".x",".",".",{"dirname":".","basename":".x","extension":"x","filename":""}]
[".","a",".",{"dirname":"a","basename":".","extension":"","filename":""}]
[mkdir(): File exists]
[true,false,true,true,true,true]
[filesize(): stat failed for none]
[100,50,2,"link",true,"a/b",false]
["/a/x.txt",false,false,true,false]
[[".","..",".hidden","b","x.txt"],["x.txt","b",".hidden","..","."],["a/b","a/x.txt"],["a/b/","l/c/"],["z*"]]
[true]
[false]
[false]
[true]
[true]
[true]
[copy(): The second argument to copy() function cannot be a directory]
[rename(c,d): No such file or directory]
[true,"100600",3,3,false,true,true,false]
[rmdir(a): Directory not empty]
[unlink(none): No such file or directory]
[chdir(): No such file or directory (errno 2)]
[false,false,true,"b",true,false,true]
[[".","..","c"],null]
TypeError: Directory::read(): cannot use Directory resource after it has been closed
