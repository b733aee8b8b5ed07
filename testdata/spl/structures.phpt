--TEST--
Lists, heaps, fixed arrays and object storage
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
$list = new SplDoublyLinkedList;
for ($i = 0; $i < 20; $i++) $i % 3 ? $list->push("v$i") : $list->unshift($i);
$list->add(2, 'in'); unset($list[17]); $list[0] = $list->pop();
show(iterator_to_array(clone $list), $list->serialize());
$queue = new SplQueue; $queue[] = 1; $queue->setIteratorMode(SplQueue::IT_MODE_DELETE);
foreach ($queue as $v) { echo $v; if ($v < 4) $queue->enqueue($v + 1); }
$stack = new SplStack; $stack->push('a'); $stack->push('b'); show(count($queue), $stack[0], iterator_to_array(unserialize(serialize($stack))));
attempt(fn() => $queue->dequeue());
foreach ([fn($i) => $i * 7 % 4, fn($i) => 'p' . $i * 7 % 4] as $priority) {
    $jobs = new SplPriorityQueue; $heap = new SplMinHeap;
    for ($i = 0; $i < 20; $i++) { $jobs->insert("j$i", $priority($i)); $heap->insert($priority($i)); }
    echo implode(' ', [...clone $jobs]), "\n", implode(' ', [...unserialize(serialize($heap))]), "\n";
}
$heap = new class extends SplMaxHeap { function compare($a, $b): int { throw new Exception('no order'); } };
$heap->insert(1); attempt(fn() => $heap->insert(2)); attempt(fn() => $heap->top());
$fixed = SplFixedArray::fromArray([2 => 'c', 0 => 'a']); $fixed->setSize(5); $fixed['3'] = [1]; $fixed->setSize(4);
show($fixed, isset($fixed[1]), serialize($fixed), iterator_to_array($fixed->getIterator()));
attempt(fn() => $fixed[4]); attempt(fn() => $fixed['x']);
$s = new SplObjectStorage; $x = new stdClass; $y = new stdClass; $s[$x] = 1; $s[$y] = $x; $s[$x] = 2;
foreach ($s as $i => $o) show($i, $s[$o]);
$t = new SplObjectStorage; $t->unserialize($s->serialize()); $u = clone $s; unset($u[$x]);
show(serialize($t), $s->removeAll($u), isset($s[$x]), isset($s[$y])); attempt(fn() => $s[$y]);
$byClass = new class extends SplObjectStorage { function getHash($o): string { return $o::class; } };
$byClass[$x] = 1; $byClass[$y] = 2; show(count($byClass), $byClass[$x]);
--EXPECT--
["v19",15,"in",12,9,6,3,0,"v1","v2","v4","v5","v7","v8","v10","v11","v13","v16","v17"] "i:0;:s:3:\"v19\";:i:15;:s:2:\"in\";:i:12;:i:9;:i:6;:i:3;:i:0;:s:2:\"v1\";:s:2:\"v2\";:s:2:\"v4\";:s:2:\"v5\";:s:2:\"v7\";:s:2:\"v8\";:s:3:\"v10\";:s:3:\"v11\";:s:3:\"v13\";:s:3:\"v16\";:s:3:\"v17\";" 
12340 "b" {"1":"b","0":"a"} 
RuntimeException: Can't shift from an empty datastructure
j1 j9 j17 j5 j13 j18 j14 j10 j2 j6 j3 j15 j7 j19 j11 j16 j8 j0 j12 j4
0 0 0 0 0 1 1 1 1 1 2 2 2 2 2 3 3 3 3 3
j1 j9 j17 j5 j13 j18 j14 j10 j2 j6 j3 j15 j7 j19 j11 j16 j8 j0 j12 j4
p0 p0 p0 p0 p0 p1 p1 p1 p1 p1 p2 p2 p2 p2 p2 p3 p3 p3 p3 p3
Exception: no order
RuntimeException: Heap is corrupted, heap properties are no longer ensured.
["a",null,"c",[1]] false "O:13:\"SplFixedArray\":4:{i:0;s:1:\"a\";i:1;N;i:2;s:1:\"c\";i:3;a:1:{i:0;i:1;}}" ["a",null,"c",[1]] 
OutOfBoundsException: Index invalid or out of range
TypeError: Cannot access offset of type string on SplFixedArray
0 2 
1 {} 
"O:16:\"SplObjectStorage\":2:{i:0;a:4:{i:0;O:8:\"stdClass\":0:{}i:1;i:2;i:2;O:8:\"stdClass\":0:{}i:3;r:3;}i:1;a:0:{}}" 1 true false 
UnexpectedValueException: Object not found
1 2 
