--TEST--
The mb_ereg functions read Oniguruma's syntax
--FILE--
<?php
echo mb_ereg('(?<hex>\h+)(x)?(?<rest>[a-z&&[^aeiou]]{,2})', 'é1Fgha', $m), json_encode($m), "\n";
echo mb_eregi_replace('(É)\s*', '<\1>', 'é É'), mb_ereg_replace_callback('\d', fn($m) => $m[0] * 2, '1 4a'), "\n";
echo json_encode(mb_split('、|\s', '日、本 語', 2)), mb_regex_set_options('ix'), mb_regex_set_options(), "\n";
mb_regex_encoding('SJIS');
mb_ereg_search_init("\x95\x5C\\a", '\\\\ A');
echo json_encode([mb_ereg_search_pos(), mb_ereg_search_getregs(), mb_ereg_search()]), "\n";
set_error_handler(function ($level, $message) { echo $message, "\n"; });
mb_ereg('(a', '');
--EXPECT--
1{"0":"1Fgh","1":"1F","2":"gh","hex":"1F","rest":"gh"}
<é><É>2 8a
["\u65e5","\u672c \u8a9e"]prixr
[[2,2],["\\a"],false]
mb_ereg(): mbregex compile err: end pattern with unmatched parenthesis
