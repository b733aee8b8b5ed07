--TEST--
A string that was valid UTF-8 is checked again once it changes
--FILE--
<?php
for ($i = 0, $seen = []; $i < 4000; $i++) {
    $s = str_repeat('é', 2 + $i % 3);
    $before = mb_check_encoding($s, 'UTF-8') && preg_match('/./u', $s);
    $map = [$s . '' => 1, 'éé' => 2];
    if ($i & 1) $s[1] = 'x'; else $s .= "\xc3";
    $t = str_repeat('é', 2);
    $seen[json_encode([$before, mb_check_encoding($s, 'UTF-8'), preg_match('/./u', $s), mb_check_encoding($t, 'UTF-8'), $map[$t]])] = 1;
}
echo implode("\n", array_keys($seen)), "\n";
--EXPECT--
[true,false,false,true,2]
