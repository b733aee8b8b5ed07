--TEST--
PDO on SQLite: binding, fetch modes, errors and transactions
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
$db = PDO::connect("sqlite::memory:");
show($db::class, $db->errorInfo(), $db->exec("create table t (id integer primary key, kind text, n real, data blob)"), $db->errorCode());
$insert = $db->prepare("insert into t (kind, n, data) values (:kind, :n, :data)");
$insert->execute(["kind" => "a", ":n" => 1.5, "data" => null]);
$insert->bindParam("kind", $kind);
$insert->bindValue(2, "7x", PDO::PARAM_INT);
$insert->bindValue(":data", fopen("data:,a%00b", "r"), PDO::PARAM_LOB);
foreach (["a", "b"] as $kind) $insert->execute();
show($db->lastInsertId(), $insert->rowCount(), $db->quote("it's"), $db->query("select typeof(data), data from t where id = 3")->fetch());
class Row { private $kind; public $id; function __construct($tag = null) { echo "($tag$this->kind)"; } }
foreach ([PDO::FETCH_NUM, PDO::FETCH_OBJ, PDO::FETCH_KEY_PAIR, PDO::FETCH_COLUMN | PDO::FETCH_GROUP, PDO::FETCH_ASSOC | PDO::FETCH_UNIQUE, PDO::FETCH_BOTH | PDO::FETCH_GROUP, PDO::FETCH_COLUMN] as $mode) {
    show($db->query("select kind, id from t")->fetchAll($mode));
}
$q = fn() => $db->query("select kind, id from t limit 2");
show($q()->fetchAll(PDO::FETCH_CLASS, "Row", ["!"]), $q()->fetchAll(PDO::FETCH_CLASS | PDO::FETCH_PROPS_LATE, "Row"), $q()->fetchObject("Row"));
show($q()->fetchAll(PDO::FETCH_FUNC, fn($a, $b) => "$a$b"), $q()->fetchColumn(1), $q()->fetch(PDO::FETCH_LAZY)->kind, iterator_to_array($q()), $q()->getColumnMeta(1));
show($db->query("select 1 a, 2 a")->fetch(PDO::FETCH_NAMED), $db->query("select id from t where 0")->columnCount());
$s = $q();
$s->bindColumn("id", $id);
show($s->fetch(PDO::FETCH_BOUND), $id, $s->closeCursor(), $s->fetch());
foreach ([fn() => $db->exec("nonsense"), fn() => $db->exec("insert into t (id) values (1)"), fn() => $insert->execute(["x" => 1]), fn() => $q()->fetchColumn(5),
    fn() => $db->commit(), fn() => $q()->fetchAll(PDO::FETCH_LAZY), fn() => $q()->setFetchMode(PDO::FETCH_COLUMN), fn() => $q()->fetch(99), fn() => $db->quote("a\0"),
    fn() => $q()->fetchAll(PDO::FETCH_CLASS, "stdClass", [1]), fn() => $q()->fetchAll(PDO::FETCH_NUM, 1), fn() => $q()->fetch(PDO::FETCH_FUNC),
    fn() => $db->setAttribute(PDO::ATTR_ERRMODE, 9), fn() => $db->setAttribute(PDO::ATTR_CASE, []), fn() => $db->setAttribute(PDO::ATTR_STATEMENT_CLASS, ["stdClass"]),
    fn() => new PDO("sqlite:none/db"), fn() => new PDO("other:"), fn() => new PDO("sqlite"), fn() => new PDOStatement()->fetch(), fn() => $s->queryString = ""] as $f) attempt($f);
try { $db->query("select * from none"); } catch (PDOException $e) { show($e->getCode(), $e->errorInfo, $db->errorInfo()); }
show($db->beginTransaction(), $db->exec("delete from t"), $db->inTransaction(), $db->rollBack(), $db->exec("begin"), $db->inTransaction(), $db->exec("commit"));
$db->setAttribute(PDO::ATTR_ERRMODE, PDO::ERRMODE_WARNING);
$db->setAttribute(PDO::ATTR_STRINGIFY_FETCHES, true);
$db->setAttribute(PDO::ATTR_CASE, PDO::CASE_UPPER);
show($db->prepare("("), $db->query("select n, null x from t")->fetch(PDO::FETCH_ASSOC));
$insert->execute(["kind" => 1]);
$insert->debugDumpParams();
--EXPECT--
["Pdo\\Sqlite",["",null,null],0,"00000"]
["3",1,"'it''s'",{"typeof(data)":"blob","0":"blob","data":"a\u0000b","1":"a\u0000b"}]
[[["a",1],["a",2],["b",3]]]
[[{"kind":"a","id":1},{"kind":"a","id":2},{"kind":"b","id":3}]]
[{"a":2,"b":3}]
[{"a":[1,2],"b":[3]}]
[{"a":{"id":2},"b":{"id":3}}]
[{"a":[{"id":1,"1":1},{"id":2,"1":2}],"b":[{"id":3,"1":3}]}]
[["a","a","b"]]
(!a)(!a)()()(a)[[{"id":1},{"id":2}],[{"id":1},{"id":2}],{"id":1}]
[["a1","a2"],1,"a",[{"kind":"a","0":"a","id":1,"1":1},{"kind":"a","0":"a","id":2,"1":2}],{"native_type":"integer","pdo_type":1,"sqlite:decl_type":"INTEGER","table":"t","flags":[],"name":"id","len":-1,"precision":0}]
[{"a":[1,2]},1]
[true,"1",true,false]
PDOException: SQLSTATE[HY000]: General error: 1 near "nonsense": syntax error
PDOException: SQLSTATE[23000]: Integrity constraint violation: 19 UNIQUE constraint failed: t.id
PDOException: SQLSTATE[HY000]: General error: 25 column index out of range
ValueError: Invalid column index
PDOException: There is no active transaction
ValueError: PDOStatement::fetchAll(): Argument #1 ($mode) PDO::FETCH_LAZY cannot be used with PDOStatement::fetchAll()
ArgumentCountError: PDOStatement::setFetchMode() expects exactly 2 arguments for the fetch mode provided, 1 given
[["a",1]]
PDOException: SQLite PDO::quote does not support null bytes
ValueError: PDOStatement::fetchAll(): Argument #3 must be empty when class provided in argument #2 ($class) does not have a constructor
ArgumentCountError: PDOStatement::fetchAll() expects exactly 1 argument for the fetch mode provided, 2 given
ValueError: PDOStatement::fetch(): Argument #1 ($mode) PDO::FETCH_FUNC can only be used with PDOStatement::fetchAll()
ValueError: PDO::setAttribute(): Argument #2 ($value) Error mode must be one of the PDO::ERRMODE_* constants
TypeError: Attribute value must be of type int for selected attribute, array given
TypeError: PDO::setAttribute(): Argument #2 ($value) PDO::ATTR_STATEMENT_CLASS class must be derived from PDOStatement
PDOException: SQLSTATE[HY000] [14] unable to open database file
PDOException: could not find driver
PDOException: PDO::__construct(): Argument #1 ($dsn) must be a valid data source name
Error: PDOStatement object is uninitialized
Error: Property queryString is read only
["HY000",["HY000",1,"no such table: none"],["HY000",1,"no such table: none"]]
[true,3,true,true,3,true,3]
[PDO::prepare(): SQLSTATE[HY000]: General error: 1 near "(": syntax error]
[false,{"N":"1.5","X":null}]
SQL: [55] insert into t (kind, n, data) values (:kind, :n, :data)
Params:  1
Key: Name: [5] :kind
paramno=0
name=[5] ":kind"
is_param=1
param_type=2
