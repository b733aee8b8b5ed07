--TEST--
iconv converts, counts and reports bad input
--FILE--
<?php
set_error_handler(function ($level, $message) { echo $message, "\n"; });
foreach ([['ISO-8859-2', 'ł'], ['CP1250', 'š'], ['UTF-16', 'a'], ['ASCII//IGNORE', "aé\xFFb"], ['ASCII//TRANSLIT', 'ß€“”'], ['ASCII', 'é'], ['UTF-16', "\xC3"], ['nothing', '']] as [$to, $text]) {
    echo bin2hex(iconv('UTF-8', $to, $text)), "\n";
}
echo iconv_strlen('aé日'), iconv_substr('aé日本', -3, -1), iconv_strpos('éaéa', 'a', 2), iconv_strrpos('éaéa', 'é'), "\n";
echo $header = iconv_mime_encode('Subject', str_repeat('größe ', 9), ['line-break-chars' => "\n"]), "\n";
echo json_encode(iconv_mime_decode_headers("$header\nTo: a\nTo: =?latin1?Q?=E9_b?=\n\nbody: no")), "\n";
--EXPECT--
b3
9a
feff0061
6162
73734555522222
iconv(): Detected an illegal character in input string

iconv(): Detected an incomplete multibyte character in input string

iconv(): Wrong encoding, conversion from "UTF-8" to "nothing" is not allowed

3é日32
Subject: =?UTF-8?B?Z3LDtsOfZSBncsO2w59lIGdyw7bDn2UgZ3LDtsOfZSBncg==?=
 =?UTF-8?B?w7bDn2UgZ3LDtsOfZSBncsO2w59lIGdyw7bDn2UgZ3LDtsOfZSA=?=
{"Subject":"gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe gr\u00f6\u00dfe ","To":["a","\u00e9 b"]}
