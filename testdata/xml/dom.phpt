--TEST--
Reading, changing and writing a DOM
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

$d = new DOMDocument();
$d->loadXML('<r xmlns:p="urn:p" a="1" p:b="2"><x>1</x><p:y>t<z/></p:y><!--c--></r>');
$r = $d->documentElement;
show($r === $d->firstChild, $r->childNodes->length, $r->childNodes[1]->namespaceURI, $r->attributes['a']->value, $r->textContent, $r->lastChild->getNodePath());
$live = $d->getElementsByTagName('x');
$r->append($d->createElement('x', 'a &amp; b'), '<text>', $d->createElementNS('urn:p', 'p:n'));
$r->setAttributeNS('urn:z', 'z:k', "\"\n");
$r->appendChild($d->createElementNS('urn:q', 'q'));
$r->firstChild->replaceWith($d->createCDATASection(']]>'));
show($live->length, $live[0]->nodeValue);
echo $d->saveXML(), $r->childNodes[1]->C14N(), "\n";
$copy = new DOMDocument('1.0', 'ISO-8859-1');
$copy->formatOutput = true;
$copy->appendChild($copy->createElement('list'))->append($copy->importNode($r->childNodes[1], true), $copy->createElement('price', '€'));
echo $copy->saveXML();
foreach ([fn() => $r->appendChild($r), fn() => $r->appendChild($copy->firstChild), fn() => $d->createElement('1'), fn() => $r->nodeName = 'n', fn() => $r->append(1)] as $f) {
    attempt($f);
}
$text = $r->appendChild(new DOMText('héllo'));
show($text->splitText(2)->data, $text->length, $r->isEqualNode($r->cloneNode(true)), $r->compareDocumentPosition($text));
class Tagged extends DOMElement {}
$other = clone $d;
$other->registerNodeClass('DOMElement', 'Tagged');
show($other->documentElement::class);
--EXPECT--
[true,3,"urn:p","1","1t","/r/comment()"]
[1,"a & b"]
<?xml version="1.0"?>
<r xmlns:p="urn:p" xmlns:z="urn:z" a="1" p:b="2" z:k="&quot;&#10;"><![CDATA[]]]]><![CDATA[>]]><p:y>t<z/></p:y><!--c--><x>a &amp; b</x>&lt;text&gt;<p:n/><q xmlns="urn:q"/></r>
<p:y xmlns:p="urn:p" xmlns:z="urn:z">t<z></z></p:y>
<?xml version="1.0" encoding="ISO-8859-1"?>
<list>
  <p:y xmlns:p="urn:p">t<z/></p:y>
  <price>&#8364;</price>
</list>
DOMException: Hierarchy Request Error
DOMException: Wrong Document Error
DOMException: Invalid Character Error
Error: Cannot modify readonly property DOMElement::$nodeName
TypeError: DOMElement::append(): Argument #1 must be of type DOMNode|string, int given
["llo",2,true,20]
["Tagged"]
