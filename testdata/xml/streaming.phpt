--TEST--
XMLWriter, XMLReader and the event parser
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

$w = XMLWriter::toMemory();
$w->setIndent(true);
$w->startDocument('1.0', 'UTF-8');
$w->startElementNs('p', 'list', 'urn:p');
foreach (['a<', 'b'] as $i => $text) {
    xmlwriter_start_element($w, 'item');
    $w->writeAttribute('n', "$i");
    $w->writeElement('text', $text);
    $w->writeElement('empty');
    $w->endElement();
}
$w->writeComment('end');
$w->endDocument();
echo $xml = $w->outputMemory();
attempt(fn() => xmlwriter_start_element($w, '1'));

$reader = new XMLReader();
$reader->XML($xml, null, LIBXML_NOBLANKS);
while ($reader->read()) {
    echo "$reader->depth:$reader->nodeType:$reader->name:$reader->value:", $reader->getAttribute('n'), ' ';
}
$stream = fopen('php://memory', 'w+');
fwrite($stream, '<r>' . str_repeat('<row><v>1</v></row>', 3000) . '</r>');
rewind($stream);
$reader = XMLReader::fromStream($stream);
for ($reader->read(), $reader->read(), $sum = 0; $reader->name === 'row'; $reader->next()) {
    $sum += (int) $reader->expand()->textContent;
}
show($sum);

$parser = xml_parser_create_ns();
xml_set_element_handler($parser, fn($p, $name, $attributes) => print("<$name " . implode($attributes) . '>'), fn($p, $name) => print('</>'));
foreach (str_split($xml, 5) as $piece) {
    xml_parse($parser, $piece);
}
show(xml_parse($parser, '', true));
xml_parse_into_struct(xml_parser_create(), '<a b="1">t<c>x&amp;y</c></a>', $values, $index);
show($values, $index);
$parser = xml_parser_create();
show(xml_parse($parser, "<a>\n<b></a>", true), xml_error_string(xml_get_error_code($parser)), xml_get_current_line_number($parser));
--EXPECT--
<?xml version="1.0" encoding="UTF-8"?>
<p:list xmlns:p="urn:p">
 <item n="0">
  <text>a&lt;</text>
  <empty/>
 </item>
 <item n="1">
  <text>b</text>
  <empty/>
 </item>
 <!--end-->
</p:list>
ValueError: xmlwriter_start_element(): Argument #2 ($name) must be a valid element name, "1" given
0:1:p:list:: 1:1:item::0 2:1:text:: 3:3:#text:a<: 2:15:text:: 2:1:empty:: 1:15:item::0 1:1:item::1 2:1:text:: 3:3:#text:b: 2:15:text:: 2:1:empty:: 1:15:item::1 1:8:#comment:end: 0:15:p:list:: [3000]
<URN:P:LIST ><ITEM 0><TEXT ></><EMPTY ></></><ITEM 1><TEXT ></><EMPTY ></></></>[1]
[[{"tag":"A","type":"open","level":1,"attributes":{"B":"1"},"value":"t"},{"tag":"C","type":"complete","level":2,"value":"x&y"},{"tag":"A","type":"close","level":1}],{"A":[0,2],"C":[1]}]
[0,"Mismatched tag",2]
