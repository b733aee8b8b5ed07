--TEST--
Attributes, enums and constants
--FILE--
<?php
#[Attribute(Attribute::TARGET_CLASS | Attribute::TARGET_CLASS_CONSTANT)]
class Tag { function __construct(public string $name, public mixed $more = null) {} }
#[Tag('e', more: [Color::Red]), Unknown]
enum Color: int { #[Tag([])] case Red = 1; #[Tag('a'), Tag('b')] const Best = self::Red; #[Tag('m')] function m() {} }
#[Deprecated('gone', since: '2')] const OLD = [1];
$enum = new ReflectionEnum(Color::class);
echo $enum->getAttributes()[0], $enum->getBackingType(), $enum->getCase('Red')->getBackingValue(), "\n", new ReflectionConstant('OLD');
var_dump($enum->getAttributes(Tag::class, ReflectionAttribute::IS_INSTANCEOF)[0]->newInstance()->more);
foreach ([$enum->getAttributes()[1], $enum->getCase('Red')->getAttributes()[0], $enum->getReflectionConstant('Best')->getAttributes()[0],
    $enum->getMethod('m')->getAttributes()[0]] as $attribute) {
    try { $attribute->newInstance(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
}
OLD;
--EXPECTF--
Attribute [ Tag ] {
  - Arguments [2] {
    Argument #0 [ 'e' ]
    Argument #1 [ more = [Color::Red] ]
  }
}
int1
Constant [ <deprecated> array OLD ] { Array }
array(1) {
  [0]=>
  enum(Color::Red)
}
Attribute class "Unknown" not found
Tag::__construct(): Argument #1 ($name) must be of type string, array given, called in %s on line 5
Attribute "Tag" must not be repeated
Attribute "Tag" cannot target method (allowed targets: class, class constant)

Deprecated: Constant OLD is deprecated since 2, gone in %s on line 14
