--TEST--
XML in encodings with shift states
--FILE--
<?php
foreach (['UTF-7' => '+AOk-', 'ISO-2022-JP' => "\e\$B\$\"\e(B"] as $encoding => $text) {
    $xml = "<?xml version='1.0' encoding='$encoding'?><a>x{$text}y</a>";
    echo simplexml_load_string($xml), "\n";
    $reader = XMLReader::XML($xml);
    while ($reader->read()) echo $reader->value;
    $parser = xml_parser_create();
    xml_set_character_data_handler($parser, function ($parser, $data) { echo $data; });
    foreach (str_split($xml, 3) as $piece) xml_parse($parser, $piece);
    echo xml_parse($parser, '', true), "\n";
}
--EXPECT--
xéy
xéyxéy1
xあy
xあyxあy1
