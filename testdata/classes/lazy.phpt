--TEST--
Lazy ghosts and proxies
--FILE--
<?php
class User { public int $id; public $name = 'none'; public array $tags = []; function __destruct() { echo "bye\n"; } }
$class = new ReflectionClass(User::class);
$tries = 0;
$ghost = $class->newLazyGhost(function ($o) use (&$tries) { $o->name = 'ghost'; if (!$tries++) throw new Exception('not yet'); });
$class->getProperty('id')->setRawValueWithoutLazyInitialization($ghost, 4);
var_dump($ghost->id, $ghost);
try { $ghost->name; } catch (Exception $e) { echo $e->getMessage(), "\n"; }
var_dump($class->isUninitializedLazyObject($ghost));
$ghost->tags[] = 'a';
echo json_encode($ghost), "\n";
$proxy = $class->newLazyProxy(fn() => $ghost);
var_dump((array) $proxy, isset($proxy->id));
$proxy->id += 1;
$copy = clone $proxy;
$copy->id = 9;
var_dump($proxy, $copy->id);
unset($copy, $proxy, $e);
$class->resetAsLazyGhost($ghost, fn() => 1);
try { $ghost->id; } catch (TypeError $e) { echo $e->getMessage(), "\n"; }
--EXPECTF--
int(4)
lazy ghost object(User)#3 (1) {
  ["id"]=>
  int(4)
  ["tags"]=>
  uninitialized(array)
}
not yet
bool(true)
{"id":4,"name":"ghost","tags":["a"]}
array(0) {
}
bool(true)
lazy proxy object(User)#5 (1) {
  ["instance"]=>
  object(User)#3 (3) {
    ["id"]=>
    int(5)
    ["name"]=>
    string(5) "ghost"
    ["tags"]=>
    array(1) {
      [0]=>
      string(1) "a"
    }
  }
}
int(9)
bye
bye
Lazy object initializer must return NULL or no value
