--TEST--
mail() writes to sendmail_path, and keeps headers apart
--INI--
sendmail_path=dd
--FILE--
<?php
$box = tempnam(sys_get_temp_dir(), 'mail');
$sent = mail("a@example.test\nBcc: b@example.test", "Hi\r\n there", 'Body', ['From' => 'c@example.test', 'X-A' => ['1', '2']], "of=$box status=none");
echo str_replace("\r", '', file_get_contents($box));
unlink($box);
var_dump($sent);
var_dump(mail('a', 'b', 'c', "X-A: 1\r\n\r\nX-B: 2"));
foreach ([['X' => "a\r\nBcc: b"], ['X' => "a\nb"], ['X Y' => 'a'], ['to' => 'a'], ['cc' => ['a']], ['a'], ['X' => 1]] as $headers) {
    try { mail('a', 'b', 'c', $headers); } catch (Error $e) { echo $e::class, ': ', $e->getMessage(), "\n"; }
}
echo json_encode(@strptime('Feb 29 24 11:05 pm!', '%b %d %y %I:%M %p')), "\n";
--EXPECTF--
To: a@example.test Bcc: b@example.test
Subject: Hi
 there
From: c@example.test
X-A: 1
X-A: 2

Body
bool(true)

Warning: mail(): Multiple or malformed newlines found in additional_header in %s on line %d
bool(false)
ValueError: Header "X" contains CRLF characters that are used as a line separator and are not allowed in the header
ValueError: Header "X" contains LF character that is not allowed in the header
ValueError: Header name "X Y" contains invalid characters
ValueError: The additional headers cannot contain the "To" header
TypeError: Header "cc" must be of type string, array given
TypeError: Header name cannot be numeric, 0 given
TypeError: Header "X" must be of type array|string, int given
{"tm_sec":0,"tm_min":5,"tm_hour":23,"tm_mday":29,"tm_mon":1,"tm_year":124,"tm_wday":4,"tm_yday":59,"unparsed":"!"}
