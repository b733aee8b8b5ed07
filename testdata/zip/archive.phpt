--TEST--
ZipArchive writes, edits, reads and extracts
--FILE--
<?php
function show(...$v) { echo json_encode($v), "\n"; }
mkdir($dir = sys_get_temp_dir() . '/zip' . bin2hex(random_bytes(6)));
file_put_contents("$dir/source.txt", str_repeat('source ', 100));
$z = new ZipArchive;
show($z->open("$dir/a.zip"), $z->open("$dir/source.txt"), $z->open("$dir/a.zip", ZipArchive::CREATE));
show($z->addFromString('a/é.txt', 'one'), $z->addFile("$dir/source.txt", 'part', 7, 6), $z->addEmptyDir('empty'), $z->addEmptyDir('empty'), $z->getStatusString());
$z->addFromString('../../up.txt', 'up');
$z->addGlob("$dir/*.txt", 0, ['remove_all_path' => true, 'add_path' => 'g/']);
foreach (['aes' => ZipArchive::EM_AES_256, 'old' => ZipArchive::EM_TRAD_PKWARE] as $name => $method) {
    $z->addFromString($name, "secret $name");
    $z->setEncryptionName($name, $method, 'word');
}
$z->setCompressionName('g/source.txt', ZipArchive::CM_BZIP2);
$z->setMtimeName('part', 1700000000);
$z->setCommentIndex(0, 'first');
$z->setArchiveComment('all');
show($z->numFiles, $z->lastId, $z->close(), $z->open("$dir/a.zip", ZipArchive::EXCL), $z->open("$dir/a.zip"));
show(count($z), $z->comment, $z->getCommentName('a/é.txt'), $z->statName('part'), $z->locateName('SOURCE.txt', ZipArchive::FL_NOCASE | ZipArchive::FL_NODIR));
show($z->getFromName('none'), $z->status, $z->getFromIndex(4, 10), $z->getFromName('aes'), $z->getStatusString());
$z->setPassword('other');
show($z->getFromName('aes'), $z->status);
show($z->renameName('part', 'aes'), $z->renameIndex(1, 'moved'), $z->deleteName('empty/'), $z->getNameIndex(2), $z->close());
$z->open("$dir/a.zip", ZipArchive::RDONLY);
$z->setPassword('word');
show($z->getFromName('aes'), stream_get_contents($z->getStream('old')), file_get_contents("zip://$dir/a.zip#moved"), $z->deleteIndex(0), $z->extractTo("$dir/out/in"));
$z->close();
try { $z->close(); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
$files = iterator_to_array(new RecursiveIteratorIterator(new RecursiveDirectoryIterator($dir, FilesystemIterator::SKIP_DOTS), RecursiveIteratorIterator::CHILD_FIRST));
krsort($files);
foreach ($files as $path => $file) {
    echo substr($path, strlen($dir)), "\n";
    $file->isDir() ? rmdir($path) : unlink($path);
}
rmdir($dir);
--EXPECTF--
[9,19,true]
[true,true,true,false,"File already exists"]
[7,6,true,10,true]
[7,"all","first",{"name":"part","index":1,"crc":1602912115,"size":6,"mtime":1700000000,"comp_size":6,"comp_method":0,"encryption_method":0},4]
[false,9,"source sou",false,"No password provided"]
[false,27]
[false,true,true,false,true]
["secret aes","secret old","source",false,true]
Invalid or uninitialized Zip object
/source.txt
/out/in/up.txt
/out/in/old
/out/in/moved
/out/in/g/source.txt
/out/in/g
/out/in/aes
/out/in/a/é.txt
/out/in/a
/out/in
/out
/a.zip
