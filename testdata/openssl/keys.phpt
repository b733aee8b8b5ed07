--TEST--
Keys sign, encrypt, agree and survive export
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
foreach ([[['private_key_bits' => 1024], 'sha256'], [['private_key_type' => OPENSSL_KEYTYPE_EC, 'curve_name' => 'secp384r1'], OPENSSL_ALGO_SHA384], [['private_key_type' => OPENSSL_KEYTYPE_ED25519], 0]] as [$options, $digest]) {
    $key = openssl_pkey_new($options);
    $details = openssl_pkey_get_details($key);
    openssl_pkey_export($key, $pem, 'secret');
    attempt(fn() => [$details['bits'], $details['type'], openssl_pkey_get_private($pem, 'wrong')]);
    openssl_sign('tusk', $signature, [$pem, 'secret'], $digest);
    attempt(fn() => [openssl_verify('tusk', $signature, $details['key'], $digest), openssl_verify('task', $signature, $details['key'], $digest)]);
}
$key = openssl_pkey_new(['private_key_bits' => 1024]);
$public = openssl_pkey_get_details($key)['key'];
openssl_public_encrypt('one', $sealed, $public, OPENSSL_PKCS1_OAEP_PADDING);
openssl_private_decrypt($sealed, $one, $key, OPENSSL_PKCS1_OAEP_PADDING);
openssl_private_encrypt('two', $sealed, $key);
openssl_public_decrypt($sealed, $two, $public);
openssl_seal('three', $sealed, $envelopes, [$public], 'aes-128-cbc', $iv);
openssl_open($sealed, $three, $envelopes[0], $key, 'aes-128-cbc', $iv);
echo "$one $two $three\n";
$a = openssl_pkey_new(['ec' => ['curve_name' => 'prime256v1', 'd' => 'alice']]);
$b = openssl_pkey_new(['ec' => ['curve_name' => 'prime256v1', 'd' => 'bob']]);
attempt(fn() => bin2hex(openssl_pkey_derive(openssl_pkey_get_details($a)['key'], $b)));
--EXPECT--
[1024,0,false]
[1,0]
[384,3,false]
[1,0]
[256,5,false]
[1,0]
one two three
'1172033f1fe66ab521bf5648615c59b9951c165e9d2feae448698bb86b1d97c0'
