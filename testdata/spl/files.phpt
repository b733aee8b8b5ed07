--TEST--
File information, directory iterators and file objects
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
mkdir("d/sub", 0777, true);
file_put_contents("d/a.csv", "x,y\n\n\"1\n2\",3\n");
touch("d/sub/b.txt");
$info = new SplFileInfo("d/a.csv/");
show($info->getPath(), $info->getFilename(), $info->getExtension(), $info->getBasename(".csv"), $info->getSize(), "{$info->getPathInfo()}", $info->getType());
attempt(fn() => new SplFileInfo("none")->getSize());
attempt(fn() => new DirectoryIterator("none"));
attempt(fn() => new SplFileObject("d"));
$found = [];
$all = new RecursiveIteratorIterator(new RecursiveDirectoryIterator("d/", FilesystemIterator::SKIP_DOTS), RecursiveIteratorIterator::SELF_FIRST);
foreach ($all as $path => $entry) $found[$path] = [$all->getSubPathname(), $entry->isDir()];
ksort($found);
$glob = new GlobIterator("d/*/*", FilesystemIterator::KEY_AS_FILENAME | FilesystemIterator::CURRENT_AS_PATHNAME);
show($found, count($glob), iterator_to_array($glob), iterator_count(new DirectoryIterator("d")));
$file = $info->openFile();
$file->setCsvControl(escape: "");
foreach ([0, 1, 3, 7, 8, 14, 15] as $flags) { $file->setFlags($flags); show(iterator_to_array($file)); }
$file->setFlags(0);
show($file->seek(2), $file->key(), $file->current(), $file->rewind(), $file->fgetcsv(), $file->current(), $file->fgets(), $file->key());
$temp = new SplTempFileObject;
show($temp->fputcsv(["a b", 1], escape: ""), $temp->rewind(), $temp->fgetc(), $temp->fread(9), $temp->eof(), $temp->getFilename());
attempt(fn() => $temp->fgets());
--EXPECT--
["d","a.csv","csv","a",13,"d","file"]
RuntimeException: SplFileInfo::getSize(): stat failed for none
UnexpectedValueException: DirectoryIterator::__construct(none): Failed to open directory: No such file or directory
LogicException: Cannot use SplFileObject with directories
[{"d/a.csv":["a.csv",false],"d/sub":["sub",true],"d/sub/b.txt":["sub/b.txt",false]},1,{"b.txt":"d/sub/b.txt"},4]
[["x,y\n","\n","\"1\n","2\",3\n",""]]
[["x,y","","\"1","2\",3",""]]
[["x,y","","\"1","2\",3",""]]
[["x,y","\"1","2\",3"]]
[[["x","y"],[null],["1\n2","3"],[null]]]
[[["x","y"],[null],["1\n2","3"]]]
[{"0":["x","y"],"2":["1\n2","3"]}]
[null,2,"\"1\n",null,["x","y"],"x,y\n","\n",1]
[8,null,"\"","a b\",1\n",true,"php://temp"]
RuntimeException: Cannot read from file php://temp
