--TEST--
The SQLite3 class
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$db = new SQLite3(":memory:");
show($db->exec("create table t (a, b)"), $db->exec("nonsense"), $db->lastErrorCode(), $db->query("("), SQLite3::escapeString("it's"));
$insert = $db->prepare("insert into t values (:a, ?)");
$insert->bindParam("a", $a, SQLITE3_INTEGER);
show($insert->bindValue(2, 1.5), $insert->bindValue("none", 1), $insert->paramCount(), $insert->readOnly());
foreach (["1", 2] as $a) $insert->execute();
show($insert->getSQL(true), $db->lastInsertRowID(), $db->changes(), $db->querySingle("select count(*) from t"), $db->querySingle("select * from t", true), $db->querySingle("select 1 where 0"));
$result = $db->query("select * from t");
show($result->numColumns(), $result->columnName(1), $result->columnType(0), $result->fetchArray(), $result->columnType(1), $result->fetchAll(SQLITE3_NUM), $result->reset(), $result->fetchArray(SQLITE3_ASSOC));
$result->finalize();
attempt(fn() => $result->fetchArray());
$copy = new SQLite3("copy.db");
$copy->createFunction("half", fn($n) => $n / 2);
show($db->backup($copy), $copy->querySingle("select half(a) from t"), $db->enableExceptions(true));
attempt(fn() => $db->exec("insert into none values (1)"));
show($db->close());
attempt(fn() => $insert->execute());
attempt(fn() => new SQLite3("none/db"));
--EXPECT--
[SQLite3::exec(): near "nonsense": syntax error]
[SQLite3::query(): Unable to prepare statement: near "(": syntax error]
[true,false,1,false,"it''s"]
[true,false,2,false]
["insert into t values (2, 1.5)",2,1,2,{"a":1,"b":1.5},null]
[2,"b",false,{"0":1,"a":1,"1":1.5,"b":1.5},2,[[2,1.5]],true,{"a":1,"b":1.5}]
Error: The SQLite3Result object has not been correctly initialised or is already closed
[true,0.5,false]
SQLite3Exception: no such table: none
[true]
Error: The SQLite3 object has not been correctly initialised or is already closed
Exception: Unable to open database: unable to open database file
