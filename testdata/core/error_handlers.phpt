--TEST--
Error handlers stack, filter by level and fall through
--FILE--
<?php
set_error_handler(function ($level, $text) { echo "outer $level $text\n"; return str_contains($text, 'mine'); });
set_error_handler(fn($level, $text) => print("inner $text " . error_reporting() . "\n"), E_USER_WARNING);
@trigger_error('quiet', E_USER_WARNING);
trigger_error('not for inner');
restore_error_handler();
trigger_error('mine', E_USER_DEPRECATED);
echo $missing;
print_r(array_diff_key(error_get_last(), ['file' => 0]));
restore_error_handler();
var_dump(get_error_handler());
ini_set('ignore_repeated_errors', '1');
for ($i = 0; $i < 3; $i++) echo $again;
ini_set('html_errors', '1');
constant('PHP_EOL') && hex2bin('<');
--EXPECTF--
inner quiet 4437

Notice: not for inner in %s on line 5
outer 16384 mine
outer 2 Undefined variable $missing

Warning: Undefined variable $missing in %s on line 8
Array
(
    [type] => 2
    [message] => Undefined variable $missing
    [line] => 8
)
NULL

Warning: Undefined variable $again in %s on line 13
<br />
<b>Warning</b>:  hex2bin(): Hexadecimal input string must have an even length in <b>%s</b> on line <b>15</b><br />
