--TEST--
Faulty patterns warn, and limits set the last error
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message, "\n"; });
foreach (['', 'abc', '/a', '(a', '/a/Q', '/(/'] as $pattern) {
    preg_match($pattern, '');
}
foreach ([['/a/u', "\xFF", 0], ['/a/u', 'éa', 1], ['/a/', 'a', 2], ['/^(\w+\s?)+$/', str_repeat('word', 20) . '!', 0]] as [$pattern, $subject, $offset]) {
    echo json_encode(preg_match($pattern, $subject, $m, 0, $offset)), ' ', preg_last_error_msg(), "\n";
}
--EXPECT--
preg_match(): Empty regular expression
preg_match(): Delimiter must not be alphanumeric, backslash, or NUL byte
preg_match(): No ending delimiter '/' found
preg_match(): No ending matching delimiter ')' found
preg_match(): Unknown modifier 'Q'
preg_match(): Compilation failed: missing closing parenthesis at offset 1
false Malformed UTF-8 characters, possibly incorrectly encoded
false The offset did not correspond to the beginning of a valid UTF-8 code point
false Internal error
false Backtrack limit exhausted
