--TEST--
A WeakMap drops entries with their keys
--FILE--
<?php
$map = new WeakMap; $keys = [new stdClass, new stdClass, new stdClass];
foreach ($keys as $i => $key) $map[$key] = [$i];
$map[$keys[0]][] = 'more'; $copy = clone $map; unset($key, $keys[1]);
foreach ($map as $key => &$value) $value[] = spl_object_id($key);
unset($value);
echo json_encode([iterator_to_array($map, false), iterator_to_array($copy, false), isset($map[$map])]), "\n";
foreach ([fn() => $map[1], fn() => $map[] = 1, fn() => $map[$copy]] as $try) try { $try(); } catch (Error $e) { echo $e->getMessage(), "\n"; }
var_dump(WeakReference::create($map) === WeakReference::create($map));
--EXPECT--
[[[0,"more",2],[2,4]],[[0,"more"],[2]],false]
WeakMap key must be an object
Cannot append to WeakMap
Object WeakMap#5 not contained in WeakMap
bool(true)
