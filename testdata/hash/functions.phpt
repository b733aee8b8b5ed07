--TEST--
Digests, keyed codes and key derivation
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
attempt(fn() => [hash('SHA256', 'tusk'), hash('xxh3', 'tusk', options: ['seed' => 9]), hash_hmac('md5', 'tusk', str_repeat('k', 100))]);
attempt(fn() => [hash_pbkdf2('sha1', 'pass', 'salt', 3, 45), hash_pbkdf2('md4', '', '', 1), bin2hex(hash_hkdf('sha224', 'key', 70, 'info', 'salt'))]);
$context = hash_init('ripemd160', HASH_HMAC, 'key');
hash_update($context, 'tu');
$copy = hash_copy($context);
hash_update($copy, 'sk');
attempt(fn() => [hash_final($context), hash_final($copy) === hash_hmac('ripemd160', 'tusk', 'key')]);
attempt(fn() => hash_final($context));
$context = hash_init('sha3-256');
hash_update($context, 'tusk');
attempt(fn() => hash_final(unserialize(serialize($context))));
attempt(fn() => hash_hmac('crc32', '', ''));
attempt(fn() => [hash_equals('a', 'a'), hash_equals('a', 'b'), hash_equals('a', 'aa')]);
attempt(fn() => [hash_file('md5', 'data:,tusk') === hash('md5', 'tusk'), hash_hmac_file('sha1', 'data:,tusk', 'key')]);
$context = hash_init('crc32c');
attempt(fn() => [hash_update_stream($context, fopen('data:,walrus', 'r'), 3), hash_update_file($context, 'data:,tusk'), hash_final($context)]);
attempt(fn() => hash_equals('', null));
--EXPECT--
["b50476d5b80f635141ce35d06a35fb0ed25ce1b356bffb76718a73ebfcea4c8a","951bead8d64ab6b7","0626a42de6f7523f6b7313dc33336310"]
["e4ce90dd57e1f1447de7b6961fcbaa87de899389fb0d2","6e1d179b497210f8133cf37415073380","0ff75af37d8684eb5b7a470cd4dedabd33995a58af80d43175f5ce7bf4a155874bbe9a04e28acda715303f4a87213b02edd746eda23d9e6235fd8b08ef1f0bcd8823d2145fce"]
["c82dbf78a95749b08bbcd3420a19b0becfa05f0a",true]
TypeError: hash_final(): Argument #1 ($context) must be a valid, non-finalized HashContext
'13031101aadb5fc8938a40da0f131e41dafa17eade78f6b202360a89b1bd2417'
ValueError: hash_hmac(): Argument #1 ($algo) must be a valid cryptographic hashing algorithm
[true,false,false]
[true,"48087ebac1271032dc19926554b5152a839eec4d"]
[3,true,"e05f57e4"]
TypeError: hash_equals(): Argument #2 ($user_string) must be of type string, null given
