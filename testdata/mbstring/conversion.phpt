--TEST--
Substitution, detection, entities, kana and mail headers
--FILE--
<?php
foreach ([0x2A, 'none', 'long', 'entity'] as $substitute) {
    mb_substitute_character($substitute);
    echo mb_convert_encoding("a€\xFF", 'ASCII'), "\n";
}
echo mb_detect_encoding("\x93\xFA\x96\x7B", 'ASCII, UTF-8, EUC-JP, SJIS'), json_encode(mb_detect_encoding("\xFF", 'UTF-8', true)), "\n";
$variables = ['k' => ["\xE9"], (object) ['p' => "\xFC"]];
echo mb_convert_variables('UTF-8', 'latin1', $variables), json_encode($variables), "\n";
echo $entities = mb_encode_numericentity('aé', $map = [0x80, 0xFFFF, 0, 0xFFFF], null, true), mb_decode_numericentity("$entities&#26085", $map), "\n";
echo mb_convert_kana('ｶﾞｷ１ab', 'KVnR'), mb_convert_kana('がパ', 'hk'), "\n";
echo $header = mb_encode_mimeheader('Re: ' . str_repeat('größe ', 9), 'UTF-8', 'Q', "\n"), "\n", mb_decode_mimeheader($header), "|\n";
mb_parse_str('a[]=%C3%A9&b=1', $query);
echo json_encode($query), mb_http_input(), "\n";
--EXPECT--
a**
a
aU+20AC*
a&#x20AC;*
SJISfalse
ISO-8859-1{"k":["\u00e9"],"0":{"p":"\u00fc"}}
a&#xE9;aé日
ガキ1ａｂｶﾞﾊﾟ
Re: =?UTF-8?Q?gr=C3=B6=C3=9Fe=20gr=C3=B6=C3=9Fe=20gr=C3=B6=C3=9Fe=20gr?=
 =?UTF-8?Q?=C3=B6=C3=9Fe=20gr=C3=B6=C3=9Fe=20gr=C3=B6=C3=9Fe=20gr=C3=B6?=
 =?UTF-8?Q?=C3=9Fe=20gr=C3=B6=C3=9Fe=20gr=C3=B6=C3=9Fe=20?=
Re: größe größe größe größe größe größe größe größe größe |
{"a":["\u00e9"],"b":"1"}UTF-8
