--TEST--
A pattern gives the same results once it is machine code, and a changed subject is checked again
--FILE--
<?php
$total = 0;
for ($i = 0; $i < 5000; $i++) {
    preg_match('/^(?<user>\w+)@(?:(\d+)|[a-z]+)\.(?i:org)$/', "box$i@" . ($i % 2 ? $i : 'mail') . '.Org', $m);
    $total += strlen($m['user']) + (int) ($m[2] ?? 0);
}
echo $total, "\n";
$text = str_repeat('é', 200);
echo preg_match('/é/u', $text);
$text[0] = "\xFF";
echo json_encode(preg_match('/é/u', $text)), "\n";
--EXPECT--
6283890
1false
