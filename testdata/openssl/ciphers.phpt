--TEST--
Ciphers give the bytes that OpenSSL gives
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
$text = 'The walrus and the carpenter were walking';
foreach (['aes-128-cbc', 'aes-192-ecb', 'aes-256-cfb', 'aes-128-cfb8', 'aes-128-ofb', 'AES-256-CTR', 'aes-256-gcm', 'aes-128-ccm', 'chacha20', 'chacha20-poly1305', 'des-ede3-cbc', 'des-ede-ofb'] as $name) {
    $iv = substr('0123456789abcdef', 0, openssl_cipher_iv_length($name));
    $sealed = openssl_encrypt($text, $name, 'short key', 0, $iv, $tag, 'header', 12);
    attempt(fn() => [$sealed, bin2hex($tag ?? ''), openssl_decrypt($sealed, $name, 'short key', 0, $iv, $tag, 'header') === $text]);
    if ($tag) attempt(fn() => openssl_decrypt($sealed, $name, 'short key', 0, $iv, $tag, 'forged'));
}
while (openssl_error_string());
attempt(fn() => openssl_decrypt('odd size', 'aes-128-ecb', 'key', OPENSSL_RAW_DATA));
attempt(fn() => openssl_error_string());
attempt(fn() => [openssl_digest('a', 'SHA512-256'), bin2hex(openssl_pbkdf2('p', 's', 21, 2))]);
--EXPECT--
["gzx1f6DPmN8t88sgdF0ZG3KviLuGKCQ3KlRia7WKIqCVZxL15R9IPwbiiAr0Pm3j","",true]
["3bsYydaLdEZThjPq+tsvLOqIpGCrlCB\/sDJBpn22fuMeuw6DNVsxYRC\/y6clvxBX","",true]
["lv8GjgY4X2pbWcFEPHipKLHqulUpydScET\/VR19jswGwV5y\/2AFaJc0=","",true]
["xdhcZSgQn2\/EtOp3HmXgd+ee+XH78TD5G0rkkkK0ofhzW49iGPyEF+Q=","",true]
["xRmW6I8cicPP4vfo8ME\/p8To3mkThic864+JhA9siUgu0wgH6C0AP\/Y=","",true]
["lv8GjgY4X2pbWcFEPHipKATDtP0HHYqi6PDTxZui5lfQokFO4g85WzM=","",true]
["4UMzb\/rwXr76o6kfeWwSY87FnFzk8miUwFdjO5ELtUg8XmcGk7ELuYk=","1c09615acce991a45d78f3ab",true]
false
["b2DUyuHSid5GebekV9geTj+YGlNZZuzpIWWqEIdjq5e0G8Poyj86\/ww=","7126ea8394ac4258a494465f",true]
false
["zOkvgvqvKh2m6jW4jLOnJok82cUhYUIoGQLYBTeuHY8DDZzBnr9361U=","",true]
["LGRMqchkzp740\/DvmiBbzHYaiEms+I0gJa52HIloLbtzrBafQhLVx+Q=","8464f439e632e398944a1536",true]
false
["6uvCfzxVlg39nwfy4DyynjqbYU2FsPWFy+frYA6au73q876DAlPH2JzCsosGmWFd","",true]
["EoHdiQOkCBfLOYw\/58dKvy6OldflLzrMfNY0U6ScX13HdALMipuAYjY=","",true]
false
'error:1C80006B:Provider routines::wrong final block length'
["455e518824bc0601f9fb858ff5c37d417d67c2f8e0df2babe4808858aea830f8","ea4b66d4030c711fa7c569b86856f404c929ee0a3a"]
