--TEST--
str_starts_with and function_exists with a literal agree in every tier
--FILE--
<?php
function starts(string $s) { return [str_starts_with($s, ''), str_starts_with($s, "a\0"), str_starts_with($s, 'abcdefgh'), str_starts_with($s, 'abcdefghi')]; }
function exist() { return [function_exists('\StrLen'), function_exists('later')]; }
foreach (['abcdefghij', 'x', 'abcdefgh', 'a', '', "a\0b", substr('abcdefgh', 0, 7)] as $i => $s) {
    if ($i == 5) { function later() {} }
    echo implode('', array_map(intval(...), [...starts($s), ...exist()])), ' ';
}
--EXPECT--
101110 100010 101010 100010 100010 110011 100011
