--TEST--
Members, layout and interfaces are inherited in order
--FILE--
<?php
interface Shape { const SIDES = 0; function area(): int|float; }
abstract class Base implements Shape, Countable {
    public $a = 1; protected ?int $b = 2; private $c = 'base';
    static $shared = []; const NAME = 'base';
    function count(): int { return 3; }
    private function secret() { return 'base'; }
    function tell() { return $this->secret() . $this->c . static::NAME . self::NAME; }
}
final class Square extends Base {
    public $d = self::NAME . '!'; public ?int $b = 5; private $c = 'square';
    const NAME = 'square';
    function area(int $scale = 1): int { return 4 * $scale; }
    function secret() { return 'square'; }
    function __toString() { return 'sq'; }
}
$s = new Square;
var_dump($s, $s->tell(), $s instanceof Stringable, count($s), Square::SIDES);
Square::$shared[] = 1;
echo json_encode([Base::$shared, get_class_methods($s), array_keys(class_implements($s))]), "\n";
echo (new Hoisted)->tell(), "\n";
class Early { function tell() { return 'hoisted'; } }
class Hoisted extends Early {}
try { new Late; } catch (Error $e) { echo $e->getMessage(), "\n"; }
class Late implements Countable { function count(): int { return 0; } }
try { class Orphan extends Missing {} } catch (Error $e) { echo $e->getMessage(), "\n"; }
var_dump(class_exists('Orphan'));
--EXPECTF--
object(Square)#1 (5) {
  ["a"]=>
  int(1)
  ["b"]=>
  int(5)
  ["c":"Base":private]=>
  string(4) "base"
  ["d"]=>
  string(7) "square!"
  ["c":"Square":private]=>
  string(6) "square"
}
string(18) "basebasesquarebase"
bool(true)
int(3)
int(0)
[[1],["area","secret","__toString","count","tell"],["Shape","Countable","Stringable"]]
hoisted
Class "Late" not found
Class "Missing" not found
bool(false)
