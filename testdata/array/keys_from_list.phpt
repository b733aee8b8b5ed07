--TEST--
Flipping, filling and combining a list whose later keys are of other kinds
--FILE--
<?php
$ref = 'r';
$value = str_repeat('v', 2);
$keys = ['x' . $value, 'y', 'x' . $value, '7', 'z', 3, &$ref, '', 'y'];
echo json_encode(array_flip($keys)), "\n", json_encode(array_fill_keys($keys, $value)), "\n";
echo json_encode(array_combine($keys, [$value, [$value], 2, 3, 4, 5, 6, 7, 8])), "\n";
$combined = array_combine(['a', 'b', 'c'], [$value, &$ref, 3]);
$ref = 'changed';
echo json_encode([$combined, array_combine(['a'], [$value]), array_combine(['a', 'b'], ['k' => 1, 'l' => 2]), array_flip(['k' => 'a', 'l' => 'b'])]), "\n";
--EXPECT--
{"xvv":2,"y":8,"7":3,"z":4,"3":5,"r":6,"":7}
{"xvv":"vv","y":"vv","7":"vv","z":"vv","3":"vv","r":"vv","":"vv"}
{"xvv":2,"y":8,"7":3,"z":4,"3":5,"r":6,"":7}
[{"a":"vv","b":"changed","c":3},{"a":"vv"},{"a":1,"b":2},{"a":"k","b":"l"}]
