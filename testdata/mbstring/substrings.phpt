--TEST--
Positions and lengths count characters in any encoding
--FILE--
<?php
foreach (['UTF-8', 'SJIS', 'UTF-16LE', 'ISO-2022-JP'] as $e) {
    [$text, $needle] = mb_convert_encoding([' aб日本語Бz ', 'б'], $e, 'UTF-8');
    $parts = [mb_substr($text, -6, 3, $e), mb_strcut($text, 4, 8, $e), mb_strimwidth($text, 1, 5, '', $e), mb_trim($text, null, $e),
        mb_strtoupper($text, $e), mb_str_split($text, 4, $e), mb_strrichr($text, $needle, false, $e)];
    echo mb_strlen($text, $e), mb_strpos($text, $needle, 0, $e), mb_strripos($text, $needle, -2, $e), ' ', mb_strwidth($text, $e),
        json_encode(mb_convert_encoding($parts, 'UTF-8', $e), JSON_UNESCAPED_UNICODE), "\n";
}
$long = str_repeat('aé日', 100);
echo mb_substr($long, 200, 2), mb_substr($long, 100, 2), mb_strlen($long), mb_substr($long, -1), "\n";
$long .= 'z';
echo mb_strlen($long), mb_substr("a\xE3\x81b", 1), mb_str_pad('é', 6, '日本', STR_PAD_BOTH), mb_ucfirst('ǆa'), "\n";
--EXPECT--
926 12["日本語","日本","aб日","aб日本語Бz"," AБ日本語БZ ",[" aб日","本語Бz"," "],"Бz "]
926 12["日本語","日本語Б","aб日","aб日本語Бz"," AБ日本語БZ ",[" aб日","本語Бz"," "],"Бz "]
926 12["日本語","б日本語","aб日","aб日本語Бz"," AБ日本語БZ ",[" aб日","本語Бz"," "],"Бz "]
926 12["日本語","б","aб日","aб日本語Бz"," AБ日本語БZ ",[" aб日","本語Бz"," "],"Бz "]
日aé日300日
301?b日本é日本日ǅa
