--TEST--
Warm code reads and writes through references, and returns them
--FILE--
<?php
class Typed { public int $n = 0; public array $list = []; }
function &pick(array &$a, $k) { return $a[$k]; }
function &counter() { static $n = 0; $n++; return $n; }
function &sometimes(array &$a, bool $plain) { if ($plain) return $a[0] + 0; return $a[0]; }
function bump(&$n, &$text, &$list, &$o) { $n += 2; $n++; $text .= $text[0] . $n; $list[] = $n; $list['k'][] = $text; $o->n = $n; $n = $n < 9 ? "$n" : $n; return $n; }
function fill(&$out) { $out = [$out]; }
function digits($s) { return preg_match('/(\d)(\d)?/', $s, $m) ? $m[1] . count($m) . (isset($m[2]) ? 'y' : 'n') : '-'; }
set_error_handler(function ($level, $message) { $GLOBALS['all'] .= $message; });
$all = '';
for ($i = 0; $i < 8000; $i++) {
    $a = [$i, 2];
    $copy = $a;
    $r = &pick($a, 1);
    $r++;
    $v = pick($a, 0);
    $v++;
    $s = &sometimes($a, $i > 7000 && $i % 2);
    $s += 5;
    $t = new Typed;
    [$n, $text, $list, $shared] = [$i % 9, 'x', [], $t->list];
    if ($i % 50 == 49) bump($t->n, $text, $t->list, $t); else bump($n, $text, $list, $t);
    unset($fresh, $r, $s);
    fill($fresh);
    $all = md5($all . json_encode([$a, $copy, $v, counter(), $n, $text, $list, $shared, $t, $fresh, digits("n$i")]));
}
echo $all, "\n";
--EXPECT--
9c329675509947300892e741fef8f303
