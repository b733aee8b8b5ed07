--TEST--
Password hashes are made, read and verified
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
$hash = password_hash('walrus', null, ['cost' => 4]);
attempt(fn() => [password_verify('walrus', $hash), password_verify('seal', $hash), password_get_info($hash), password_needs_rehash($hash, PASSWORD_BCRYPT)]);
$costs = ['memory_cost' => 64, 'time_cost' => 3];
$hash = password_hash('walrus', PASSWORD_ARGON2ID, $costs);
attempt(fn() => [password_verify('walrus', $hash), password_verify('seal', $hash), password_get_info($hash), password_needs_rehash($hash, 'argon2id', $costs)]);
attempt(fn() => [password_verify('', ''), password_verify('', '$argon2i$'), password_verify('x', '*0'), crypt('x', '*0'), crypt('x', '$1$a')]);
attempt(fn() => password_hash("a\0b", null));
attempt(fn() => password_hash('a', 'md5'));
--EXPECT--
[true,false,{"algo":"2y","algoName":"bcrypt","options":{"cost":4}},true]
[true,false,{"algo":"argon2id","algoName":"argon2id","options":{"memory_cost":64,"time_cost":3,"threads":1}},false]
[false,false,false,"*1","$1$a$TYcRT0JumNkKBBlirG1X4\/"]
ValueError: Bcrypt password must not contain null character
ValueError: password_hash(): Argument #2 ($algo) must be a valid password hashing algorithm
