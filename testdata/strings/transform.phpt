--TEST--
Trimming, case, escaping, wrapping and encodings
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}
function attempt(Closure $f): void {
    try {
        show($f());
    } catch (Throwable $e) {
        echo $e::class, ': ', $e->getMessage(), "\n";
    }
}
set_error_handler(fn($level, $message) => print("$message\n"));

show(trim(" a\0"), rtrim('v1.20', '0..9'), ltrim('xxa', 'x'), strtoupper('straße in a long sentence'), lcfirst('AB'), ucwords('a-b c', '-'), strrev('0123456789'));
attempt(fn() => trim('a', 'z..a'));
show(str_pad('x', 6, 'ab', STR_PAD_BOTH), str_repeat('-', 11), str_rot13('Why?'), str_increment('Az9'), str_decrement('Aa0'), chr(65), ord('a'));
show(addslashes("it's a \"long\" \\ text\0 to scan"), stripslashes('a\\\'b\\0\\'), addcslashes("a\n\x7fz", "\0..\37z\177"), stripcslashes('\x41\101\n\q'), quotemeta('1+1'));
show(nl2br("a\r\nb\n\nc"), wordwrap('The quick brown fox', 10), wordwrap('abcdefgh ij', 3, "<>", true));
show(strip_tags('<p title=">">a <b>b</b><!-- c --><?php d ?> 1 < 2</p>', ['b']));
show(str_getcsv(' "a ""b""",c\\"d,,"e\\"f"', escape: '\\'), str_getcsv('', escape: ''));
$bytes = implode(array_map(chr(...), range(0, 255)));
show(md5(base64_encode($bytes)), base64_decode(chunk_split(base64_encode($bytes)), true) === $bytes, base64_decode('YQ'), base64_decode('Y*Q', true), hex2bin(bin2hex($bytes)) === $bytes);
show(quoted_printable_encode(str_repeat('é', 14) . "=\r\n"), quoted_printable_decode("a=3D=\r\nb"), convert_uuencode('test'), convert_uudecode(convert_uuencode($bytes)) === $bytes);
show(sha1('a'), crc32('a'), strlen(uniqid('p', true)), uniqid() !== uniqid());
show(setlocale(LC_ALL, 'xx_XX', 'C'), setlocale(LC_CTYPE, 0), localeconv()['decimal_point'], nl_langinfo(ABMON_3));
--EXPECT--
["a","v1.","a","STRAßE IN A LONG SENTENCE","aB","A-B c","9876543210"]
trim(): Invalid '..'-range, '..'-range needs to be incrementing
[""]
["abxaba","-----------","Jul?","Ba0","z9","A",97]
["it\\'s a \\\"long\\\" \\\\ text\\0 to scan","a'b\u0000","a\\n\\177\\z","AA\nq","1\\+1"]
["a<br />\r\nb<br />\n<br />\nc","The quick\nbrown fox","abc<>def<>gh<>ij"]
["a <b>b</b> 1 < 2"]
[["a \"b\"","c\\\"d","","e\\\"f"],[null]]
["22b393fe586838478742ce7fa899d897",true,"a",false,true]
["=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=C3=A9=\r\n=C3=A9=C3=A9=3D\r\n","a=b","$=&5S=```\n`\n",true]
["86f7e437faa5a7fce15d1ddcb9eaeaea377667b8",3904355907,24,true]
["C","C",".","Mar"]
