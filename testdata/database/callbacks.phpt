--TEST--
SQL calls PHP: functions, aggregates, collations, the authorizer and blobs
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$db = new Pdo\Sqlite("sqlite:file.db");
$db->exec("create table t (v); insert into t values ('a10'), ('a9'), (2), (null)");
$db->createFunction("twice", fn($v) => is_string($v) ? "$v$v" : $v * 2, 1);
$db->createFunction("fail", fn() => throw new DomainException("from PHP"));
$db->createFunction("again", fn() => $db->query("select count(*) from t")->fetchColumn());
$db->createAggregate("joined", fn($all, $row, $v) => "$all$row:$v ", fn($all, $rows) => "$all/$rows");
$db->createCollation("human", strnatcmp(...));
show($db->query("select twice(v), again() from t order by v collate human")->fetchAll(PDO::FETCH_NUM), $db->query("select joined(v) from t")->fetchColumn());
attempt(fn() => $db->query("select fail()"));
$db->setAuthorizer(fn($action) => $action == 9 ? Pdo\Sqlite::DENY : Pdo\Sqlite::OK);
attempt(fn() => $db->exec("delete from t"));
$blob = $db->openBlob("t", "v", 1, flags: Pdo\Sqlite::OPEN_READWRITE);
show(fwrite($blob, "b"), fwrite($blob, "too long"), stream_get_contents($blob, offset: 0), fclose($blob));
$old = new PDO("sqlite:file.db");
show($old->sqliteCreateFunction("one", fn() => 1), $old->query("select one(), v from t")->fetch(PDO::FETCH_NUM));
$shared = fn() => new PDO("sqlite::memory:", options: [PDO::ATTR_PERSISTENT => true]);
show($shared()->exec("create table kept (a)"), $shared()->query("select count(*) from kept")->fetchColumn());
--EXPECT--
[[[0,4],[4,4],["a9a9",4],["a10a10",4]],"1:a10 2:a9 3:2 4: /5"]
DomainException: from PHP
PDOException: SQLSTATE[HY000]: General error: 23 not authorized
[fwrite(): It is not possible to increase the size of a BLOB]
[1,false,"b10",true]
[Method PDO::sqliteCreateFunction() is deprecated since 8.5, use Pdo\Sqlite::createFunction() instead]
[true,[1,"b10"]]
[0,0]
