--TEST--
Faults are reported, expansion is bounded, and external entities stay unread by default
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}

libxml_use_internal_errors(true);
function load(string $xml, int $flags = 0): void {
    libxml_clear_errors();
    $d = new DOMDocument();
    show($d->loadXML($xml, $flags) ? $d->documentElement->textContent : [libxml_get_last_error()->code, libxml_get_last_error()->message]);
}
foreach (['<a><b></a>', '<a b="1" b="2"/>', '<a>&x;</a>', "<a>\xff</a>", '<a/><b/>', str_repeat('<a>', 300), '<!DOCTYPE a [<!ENTITY e "&e;">]><a>&e;</a>'] as $xml) {
    load($xml);
}
$nested = '<!ENTITY e0 "0123456789">';
for ($i = 1; $i < 10; $i++) {
    $nested .= "<!ENTITY e$i '" . str_repeat('&e' . ($i - 1) . ';', 10) . "'>";
}
load("<!DOCTYPE a [$nested]><a>&e1;</a>");
load("<!DOCTYPE a [$nested]><a>&e9;</a>");
load("<!DOCTYPE a [$nested]><a b='&e9;'/>");
$file = tempnam(sys_get_temp_dir(), 'xml');
file_put_contents($file, 'outside');
foreach ([0, LIBXML_NOENT, LIBXML_NOENT | LIBXML_NO_XXE] as $flags) {
    load("<!DOCTYPE a [<!ENTITY e SYSTEM '$file'>]><a>[&e;]</a>", $flags);
}
file_put_contents($file, '<b>included</b>');
$d = new DOMDocument();
$d->loadXML("<a xmlns:xi='http://www.w3.org/2001/XInclude'><xi:include href='$file'/></a>");
show($d->xinclude(), $d->textContent);
unlink($file);
load("<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9\r\n</a>");
--EXPECT--
[[76,"Opening and ending tag mismatch: b line 1 and a\n"]]
[[42,"Attribute b redefined\n"]]
[[26,"Entity 'x' not defined\n"]]
[[81,"Invalid bytes in character encoding\n"]]
[[5,"Extra content at the end of the document\n"]]
[[114,"Excessive depth in document: 256, use XML_PARSE_HUGE option\n"]]
[[89,"Detected an entity reference loop\n"]]
["0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123456789"]
[[114,"Maximum entity amplification factor exceeded, see xmlCtxtSetMaxAmplification.\n"]]
[[114,"Maximum entity amplification factor exceeded, see xmlCtxtSetMaxAmplification.\n"]]
["[]"]
["[outside]"]
["[]"]
[1,"included"]
["é\n"]
