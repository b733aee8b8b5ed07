--TEST--
yield from shows its chain in traces, shares generators and nests deeply
--FILE--
<?php
function leaf() { yield 1; debug_print_backtrace(); return 'result'; }
function via($inner) { return yield from $inner; }
foreach ($outer = via(via(leaf())) as $_);
echo $outer->getReturn(), "\n";
$shared = (function () { yield 1; yield 2; })();
[$a, $b] = [via($shared), via($shared)];
echo $a->current(), $b->current(); $a->next(); echo $b->current(); $a->next(); echo $b->current(), "\n";
function deep($n) { try { yield from $n ? deep($n - 1) : range(1, 20000); } finally { $GLOBALS['closed']++; } }
$closed = $sum = 0;
foreach (deep(20000) as $n) if (($sum += $n) > 2e8) break;
echo "$sum $closed";
--EXPECTF--
#0 %s(3): leaf()
#1 %s(3): via(Object(Generator))
#2 %s(4): via(Object(Generator))
result
1122
200010000 20001
