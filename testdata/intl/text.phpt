--TEST--
Normalization, grapheme clusters and domain names
--FILE--
<?php
function show(...$v) { echo json_encode($v), "\n"; }
$s = "Cafe\u{301} \u{1F468}\u{200D}\u{1F469} É\r\nﬁn";
foreach ([Normalizer::NFC, Normalizer::NFD, Normalizer::NFKC, Normalizer::NFKD, Normalizer::NFKC_CF] as $form) {
    show(Normalizer::normalize($s, $form), normalizer_is_normalized($s, $form));
}
show(normalizer_normalize("\xff"), grapheme_strlen($s), grapheme_strlen("\xff"), grapheme_str_split($s, 4));
show(grapheme_substr($s, 3, 3), grapheme_substr($s, -3), grapheme_substr($s, 2, -20), grapheme_substr($s, 40));
show(grapheme_strpos($s, 'e'), grapheme_strpos($s, 'é'), grapheme_stripos($s, 'é', 4), grapheme_strrpos($s, ' '), grapheme_strripos($s, 'É', -5));
show(grapheme_strstr('aébé', 'é'), grapheme_stristr($s, 'F', true), grapheme_levenshtein($s, 'Café'));
show(grapheme_extract($s, 5, GRAPHEME_EXTR_MAXBYTES, 0, $next), $next, grapheme_extract($s, 2, GRAPHEME_EXTR_COUNT, 5, $next), $next);
foreach (['Täst.DE', 'faß.de', '-a..b', 'ab--c.de', 'a_b.de', 'xn--tst-qla.de.', str_repeat('a', 64)] as $name) {
    show(idn_to_ascii($name, 0, INTL_IDNA_VARIANT_UTS46, $info), $info, idn_to_ascii($name, IDNA_NONTRANSITIONAL_TO_ASCII | IDNA_USE_STD3_RULES), idn_to_utf8($name));
}
foreach ([fn() => grapheme_strpos('é', 'a', 2), fn() => normalizer_normalize('a', 1), fn() => idn_to_ascii('')] as $f) {
    try { $f(); } catch (ValueError $e) { echo $e->getMessage(), "\n"; }
}
--EXPECTF--
["Caf\u00e9 \ud83d\udc68\u200d\ud83d\udc69 \u00c9\r\n\ufb01n",false]
["Cafe\u0301 \ud83d\udc68\u200d\ud83d\udc69 E\u0301\r\n\ufb01n",false]
["Caf\u00e9 \ud83d\udc68\u200d\ud83d\udc69 \u00c9\r\nfin",false]
["Cafe\u0301 \ud83d\udc68\u200d\ud83d\udc69 E\u0301\r\nfin",false]
["caf\u00e9 \ud83d\udc68\ud83d\udc69 \u00e9\r\nfin",false]
[false,11,null,["Cafe\u0301"," \ud83d\udc68\u200d\ud83d\udc69 \u00c9","\r\n\ufb01n"]]
["e\u0301 \ud83d\udc68\u200d\ud83d\udc69","\r\n\ufb01n","",""]
[false,3,7,6,3]
["\u00e9b\u00e9","Ca",7]
["Caf",3," \ud83d\udc68\u200d\ud83d\udc69",18]
["xn--tst-qla.de",{"result":"xn--tst-qla.de","isTransitionalDifferent":false,"errors":0},"xn--tst-qla.de","t\u00e4st.de"]
["fass.de",{"result":"fass.de","isTransitionalDifferent":true,"errors":0},"xn--fa-hia.de","fass.de"]
[false,{"result":"-a..b","isTransitionalDifferent":false,"errors":9},false,false]
[false,{"result":"ab--c.de","isTransitionalDifferent":false,"errors":32},false,false]
["a_b.de",{"result":"a_b.de","isTransitionalDifferent":false,"errors":0},false,"a_b.de"]
["xn--tst-qla.de.",{"result":"xn--tst-qla.de.","isTransitionalDifferent":false,"errors":0},"xn--tst-qla.de.","t\u00e4st.de."]
[false,{"result":"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa","isTransitionalDifferent":false,"errors":2},false,"aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa"]
grapheme_strpos(): Argument #3 ($offset) must be contained in argument #1 ($haystack)
normalizer_normalize(): Argument #2 ($form) must be a a valid normalization form
idn_to_ascii(): Argument #1 ($domain) must not be empty
