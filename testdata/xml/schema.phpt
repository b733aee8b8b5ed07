--TEST--
Validation by XML Schema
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

$schema = <<<'XSD'
<xs:schema xmlns:xs="http://www.w3.org/2001/XMLSchema">
  <xs:simpleType name="code"><xs:restriction base="xs:string"><xs:pattern value="[a-z]\d"/></xs:restriction></xs:simpleType>
  <xs:complexType name="base"><xs:sequence><xs:element name="n" type="xs:int"/></xs:sequence><xs:attribute name="k" type="code" use="required"/></xs:complexType>
  <xs:element name="a"><xs:complexType><xs:complexContent><xs:extension base="base">
    <xs:choice minOccurs="0" maxOccurs="unbounded"><xs:element name="b"/><xs:element name="c"/></xs:choice>
  </xs:extension></xs:complexContent></xs:complexType></xs:element>
</xs:schema>
XSD;
foreach (['<a k="a1"><n>1</n><c/><b/></a>', '<a k="11" u="1"><n>x</n></a>', '<a>t</a>', '<a k="a1"><d/></a>', '<z/>'] as $xml) {
    $d = new DOMDocument();
    $d->loadXML($xml);
    attempt(fn() => $d->schemaValidateSource($schema));
}
--EXPECT--
[true]
DOMDocument::schemaValidateSource(): Element 'a', attribute 'k': [facet 'pattern'] The value '11' is not accepted by the pattern '[a-z]\d'.
DOMDocument::schemaValidateSource(): Element 'a', attribute 'u': The attribute 'u' is not allowed.
DOMDocument::schemaValidateSource(): Element 'n': 'x' is not a valid value of the atomic type 'xs:int'.
[false]
DOMDocument::schemaValidateSource(): Element 'a': The attribute 'k' is required but missing.
DOMDocument::schemaValidateSource(): Element 'a': Character content other than whitespace is not allowed because the content type is 'element-only'.
DOMDocument::schemaValidateSource(): Element 'a': Missing child element(s). Expected is ( n ).
[false]
DOMDocument::schemaValidateSource(): Element 'd': This element is not expected. Expected is ( n ).
[false]
DOMDocument::schemaValidateSource(): Element 'z': No matching global declaration available for the validation root.
[false]
