--TEST--
Positions survive removals, copies and resizing
--FILE--
<?php
$map = ['a' => 1, 'b' => 2, 'c' => 3, 'd' => 4];
unset($map[key($map)]);
echo key($map), array_key_first($map), "\n";
end($map); next($map);
$copy = $map; $copy['e'] = 5;
var_dump(key($map), key($copy));
$object = new ArrayObject(['p', 'q', 'r']);
$iterators = [$object->getIterator(), $object->getIterator(), $object->getIterator()];
unset($iterators[0]);
$iterators[2]->seek(2);
unset($object[0], $iterators[1]);
$object['key'] = 's';
echo $iterators[2]->current(), "\n";
$fixed = SplFixedArray::fromArray(range('a', 'h'));
$fixed->setSize(7); $fixed->setSize(2); $fixed->setSize(3);
echo json_encode($fixed), "\n";
--EXPECT--
bb
NULL
string(1) "b"
r
["a","b",null]
