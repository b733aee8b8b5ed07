--TEST--
ReflectionClass and its members
--FILE--
<?php
namespace App;
interface Named { function name(): string; }
/** A base. */
abstract class Base { const int LIMIT = 3; protected static ?array $all = null; private $hidden = 1; function name(): string { return 'base'; } }
#[\AllowDynamicProperties]
final class Item extends Base implements Named {
    public string $title = 'x' { get => "[$this->title]"; }
    function __construct(public readonly int|float $size = self::LIMIT, string &...$rest) {}
    private static function make(?Named $from = null, array $o = ['a' => 1.0]): static { return new static(9); }
}
$class = new \ReflectionClass(Item::class);
echo $class;
$item = $class->newInstanceArgs(['size' => 2]);
$item->extra = 1;
echo json_encode([$class->getShortName(), $class->getConstants(), $class->getDefaultProperties(), $class->getInterfaceNames(),
    array_column((new \ReflectionObject($item))->getProperties(), 'name'), $class->getMethod('name')->getPrototype()->class,
    $class->getMethod('make')->invoke(null)->size, \Reflection::getModifierNames($class->getProperty('size')->getModifiers())]), "\n";
$title = $class->getProperty('title');
var_dump($title->getValue($item), $title->getRawValue($item), (new \ReflectionProperty(Base::class, 'hidden'))->getValue($item));
class Unbuilt extends \ReflectionClass { function __construct() {} }
foreach ([fn() => $class->getMethod('none'), fn() => new \ReflectionClass('None'), fn() => $class->name = 'x', fn() => (new Unbuilt)->getName(),
    fn() => (new \ReflectionClass('Generator'))->newInstanceWithoutConstructor()] as $f) {
    try { $f(); } catch (\Throwable $e) { echo $e::class, ': ', $e->getMessage(), "\n"; }
}
--EXPECTF--
Class [ <user> <iterateable> final class App\Item extends App\Base implements App\Named ] {
  @@ %s 7-11

  - Constants [1] {
    Constant [ public int LIMIT ] { 3 }
  }

  - Static properties [1] {
    Property [ protected static ?array $all = NULL ]
  }

  - Static methods [1] {
    Method [ <user> static private method make ] {
      @@ %s 10 - 10

      - Parameters [2] {
        Parameter #0 [ <optional> ?App\Named $from = NULL ]
        Parameter #1 [ <optional> array $o = ['a' => 1.0] ]
      }
      - Return [ static ]
    }
  }

  - Properties [2] {
    Property [ public string $title = 'x' { get; } ]
    Property [ public protected(set) readonly int|float $size ]
  }

  - Methods [2] {
    Method [ <user, ctor> public method __construct ] {
      @@ %s 9 - 9

      - Parameters [2] {
        Parameter #0 [ <optional> int|float $size = self::LIMIT ]
        Parameter #1 [ <optional> string &...$rest ]
      }
    }

    Method [ <user, inherits App\Base, prototype App\Named> public method name ] {
      @@ %s 5 - 5

      - Parameters [0] {
      }
      - Return [ string ]
    }
  }
}
["Item",{"LIMIT":3},{"all":null,"title":"x"},["App\\Named"],["title","size","all","extra"],"App\\Named",9,["public","protected(set)","readonly"]]
string(3) "[x]"
string(1) "x"
int(1)
ReflectionException: Method App\Item::none() does not exist
ReflectionException: Class "None" does not exist
ReflectionException: Cannot set read-only property ReflectionClass::$name
Error: Internal error: Failed to retrieve the reflection object
ReflectionException: Class Generator is an internal class marked as final that cannot be instantiated without invoking its constructor
