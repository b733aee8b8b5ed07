--TEST--
Archives in each format are written, read, included and extracted
--INI--
phar.readonly=0
--FILE--
<?php
mkdir($dir = realpath(sys_get_temp_dir()) . '/phar' . bin2hex(random_bytes(6)));
function show(...$v) { echo str_replace($GLOBALS['dir'], '', json_encode($v, JSON_UNESCAPED_SLASHES)), "\n"; }
function attempt($f) { try { $f(); } catch (Exception $e) { show($e::class, $e->getMessage()); } }
foreach (['a.phar', 'b.phar.tar', 'c.phar.zip'] as $name) {
    $p = new Phar("$dir/$name");
    $p->startBuffering();
    $p['bin/main.php'] = '<?php show(__FILE__, Phar::running(false), require __DIR__ . "/../lib/x.php", include "lib/x.php");';
    $p->addFromString('lib/x.php', '<?php return basename(__FILE__);');
    $p->addEmptyDir('empty');
    $p->setMetadata(['v' => 1]);
    $p['lib/x.php']->setMetadata('note');
    $p->setStub("<?php Phar::mapPhar('$name[0]'); require 'phar://$name[0]/bin/main.php'; __HALT_COMPILER();");
    if ($name != 'b.phar.tar') $p->compressFiles($name == 'a.phar' ? Phar::BZ2 : Phar::GZ);
    $p->stopBuffering();
    copy("$dir/$name", $copy = "$dir/copy-$name");
    $q = new Phar($copy);
    show($name == "a.phar" ? count($q) : 0, $q->getMetadata(), $q->getSignature()['hash_type'], $q['lib/x.php']->getMetadata(), $q['lib/x.php']->isCompressed(), isset($q['lib']), isset($q['no']));
    show(scandir("phar://$copy"), filesize("phar://$copy/lib/x.php"), is_dir("phar://$copy/lib"), array_keys(iterator_to_array(new RecursiveIteratorIterator($q))));
    if ($name == 'a.phar') include $copy;
    attempt(fn() => $q['no']);
}
file_put_contents("$dir/bad.phar", str_replace('mapPhar', 'mapPhat', file_get_contents("$dir/a.phar")));
attempt(fn() => new Phar("$dir/bad.phar"));
attempt(fn() => new Phar("$dir/x.txt"));
$d = new PharData("$dir/data.tar");
$d->addFromString('d/f.txt', 'text');
$d["g.txt"] = "more";
file_put_contents("phar://$dir/a.phar/new.txt", "new");
show(rename("phar://$dir/a.phar/new.txt", "phar://$dir/a.phar/lib/n.txt"), file("phar://$dir/a.phar/lib/n.txt"), unlink("phar://$dir/a.phar/lib/n.txt"));
$gz = $d->compress(Phar::GZ);
show($gz->getPath(), $gz->isCompressed(), $gz['g.txt']->getContent(), $gz->getSignature(), $gz->extractTo("$dir/out"), file_get_contents("$dir/out/d/f.txt"));
attempt(fn() => $gz->extractTo("$dir/out", 'g.txt'));
attempt(fn() => $d->setStub('<?php __HALT_COMPILER();'));
show((new PharData("$dir/tree.zip"))->buildFromDirectory("$dir/out", '/f\.txt$/'));
foreach (new RecursiveIteratorIterator(new RecursiveDirectoryIterator($dir, FilesystemIterator::SKIP_DOTS), RecursiveIteratorIterator::CHILD_FIRST) as $path => $file) {
    $file->isDir() ? rmdir($path) : unlink($path);
}
rmdir($dir);
--EXPECTF--
[3,{"v":1},"SHA-256","note",true,true,false]
[["bin","empty","lib"],32,true,["phar:///copy-a.phar/bin/main.php","phar:///copy-a.phar/lib/x.php"]]
["phar:///copy-a.phar/bin/main.php","/copy-a.phar","x.php","x.php"]
["BadMethodCallException","Entry no does not exist"]
[0,{"v":1},"SHA-256","note",false,true,false]
[["bin","empty","lib"],32,true,["phar:///copy-b.phar.tar/bin/main.php","phar:///copy-b.phar.tar/lib/x.php"]]
["BadMethodCallException","Entry no does not exist"]
[0,{"v":1},"SHA-256","note",true,true,false]
[["bin","empty","lib"],32,true,["phar:///copy-c.phar.zip/bin/main.php","phar:///copy-c.phar.zip/lib/x.php"]]
["BadMethodCallException","Entry no does not exist"]
["UnexpectedValueException","phar \"/bad.phar\" SHA256 signature could not be verified: broken signature"]
["UnexpectedValueException","Cannot create phar '/x.txt', file extension (or combination) not recognised or the directory does not exist"]
[true,["new"],true]
["/data.tar.gz",4096,"more",false,true,"text"]
["PharException","Extraction from phar \"/data.tar.gz\" failed: Cannot extract \"g.txt\" to \"/out/g.txt\", path already exists"]
["UnexpectedValueException","A Phar stub cannot be set in a plain tar archive"]
[{"d/f.txt":"/out/d/f.txt"}]
