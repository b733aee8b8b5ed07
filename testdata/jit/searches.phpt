--TEST--
String searches and readers of state give the same in hot code
--FILE--
<?php
function find($s, $needle) { return [strpos($s, $needle), stripos($s, $needle), strrpos($s, $needle), str_contains($s, $needle), pow(strlen($s) + .5, 1.5)]; }
$text = 'Abc abd aBc abc and a much longer tail: abe';
for ($i = 0, $all = ''; $i < 4000; $i++) {
    $all = md5($all . json_encode(find(substr($text, 0, $i % 44), ['', 'a', 'bc', 'abc', 'abe', 'A'][$i % 7 % 6])));
}
function growing() { for ($s = str_repeat('x', 3), $n = 0; !str_contains($s, 'yyy'); $n++) $s .= $n > 500 ? 'y' : 'x'; return $n; }
function state($json) { json_decode($json); return json_last_error() . (int) headers_sent(); }
for ($i = 0; $i < 2000; $i++) $all = md5($all . state($i % 3 ? '1' : '{'));
echo $all, ' ', growing(), ' ', state('1'), ' ', state('['), "\n";
--EXPECT--
7fab589148573a49e3c14501f7b3f968 504 01 41
