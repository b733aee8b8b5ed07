--TEST--
Long texts give the same results under a time limit, when the work runs aside
--FILE--
<?php
$text = str_repeat("Héllo <b>wörld</b> ΟΔΟΣ 日本語 ", 20000);
set_time_limit(600);
foreach ([
    fn() => mb_convert_case($text, MB_CASE_TITLE),
    fn() => mb_strtolower($text),
    fn() => mb_convert_encoding($text, 'UTF-7'),
    fn() => mb_convert_encoding($text, 'ISO-8859-1') . mb_get_info('illegal_chars'),
    fn() => mb_strlen($text, 'SJIS') . mb_strwidth($text, 'EUC-JP') . mb_check_encoding($text, 'SJIS'),
    fn() => mb_stripos("{$text}end", 'END') . mb_strpos("{$text}end", 'end', 0, 'ISO-8859-1'),
    fn() => mb_strimwidth($text, 1, 590000, '…'),
    fn() => mb_decode_mimeheader(mb_encode_mimeheader($text)),
    fn() => mb_decode_numericentity(mb_encode_numericentity($text, [128, 65535, 0, 65535]), [128, 255, 0, 65535]),
    fn() => openssl_decrypt(openssl_encrypt($text, 'aes-128-gcm', 'key', 0, 'vector', $tag, 'more'), 'aes-128-gcm', 'key', 0, 'vector', $tag, 'more') . $tag,
    fn() => Dom\HTMLDocument::createFromString($text, LIBXML_NOERROR, 'UTF-8')->body->textContent,
    fn() => json_encode(date_parse_from_format(str_repeat(' ', 2000) . 'Y', str_repeat(' ', 2000) . '2020')['year']),
] as $work) {
    echo md5($work()), "\n";
}
--EXPECT--
e529f9ef43836e8386a04ae6ab94ce81
11dfabc2cd81aa16e9fe49a07b0294ac
e120f645f0f0ce09b76e4579fd886ab4
0e31f054618b185b4810ccc59f8bab19
8511d45d85ecccc2c80995e1f53888ce
b3ac5779b93560d377ca15975a29bfb0
11cd688784c52ff10e49869dbcf576a1
457fc8c89aeb9114c8f5ea00b6249264
402e20c138bd511e5c7f1255edbbb462
bd8c863564d503d586221441c8fb576e
fc90c9ed60e2458eebc36d58308f4efc
7b7a53e239400a13bd6be6c91c4f6c4e
