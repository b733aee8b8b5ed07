--TEST--
SimpleXML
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

$s = simplexml_load_string('<r xmlns:p="urn:p" a="1"><x>1</x><x id="k">3</x><p:y>t</p:y><e/><n><m>0</m></n></r>');
show($s, (string) $s->x[1]['id'], $s->x + 1, count($s->x), (string) $s->children('p', true)->y, isset($s->q->r), empty($s->n->m), (bool) $s->nope);
foreach ($s as $name => $child) {
    echo "$name=$child\n";
}
$s->e = 'a&b';
$s->new->sub['k'] = 1;
$s->x[] = 'last';
unset($s->x[0], $s['a']);
$s->addChild('q:item', 'v', 'urn:q')->addAttribute('b', '<');
echo $s->asXML();
show(array_map(strval(...), $s->xpath('//x | //@id')), $s->getDocNamespaces(true), dom_import_simplexml($s->e)->nodeValue);
attempt(fn() => $s->e = []);
attempt(fn() => new SimpleXMLElement('<a'));
--EXPECT--
[{"@attributes":{"a":"1"},"x":["1","3"],"e":{},"n":{"m":"0"}},"k",2,2,"t",false,true,false]
x=1
x=3
e=
n=
<?xml version="1.0"?>
<r xmlns:p="urn:p"><x id="k">3</x><p:y>t</p:y><e>a&amp;b</e><n><m>0</m></n><new><sub k="1"/></new><x>last</x><q:item xmlns:q="urn:q" b="&lt;">v</q:item></r>
[["3","k","last"],{"p":"urn:p","q":"urn:q"},"a&b"]
TypeError: It's not possible to assign a complex type to properties, array given
SimpleXMLElement::__construct(): Entity: line 1: parser error : Couldn't find end of Start Tag a line 1
SimpleXMLElement::__construct(): <a
SimpleXMLElement::__construct():   ^
Exception: String could not be parsed as XML
