--TEST--
json_encode follows its flags and reports what it cannot encode
--FILE--
<?php
enum Suit: string { case Hearts = 'H'; }
class Point { public $x = 1.0; protected $hidden = 2; }
class Wrapped implements JsonSerializable { function jsonSerialize(): mixed { return [new Point, Suit::Hearts]; } }
$value = ['text' => "a/é😀<\"\x01\u{2028}", 'list' => [], 5 => new Wrapped, 'big' => 1e25, 'number' => '12'];
foreach ([0, JSON_UNESCAPED_UNICODE | JSON_UNESCAPED_SLASHES | JSON_HEX_TAG, JSON_PRETTY_PRINT | JSON_NUMERIC_CHECK | JSON_PRESERVE_ZERO_FRACTION] as $flags) {
    echo json_encode($value, $flags), "\n";
}
$loop = new stdClass;
$loop->self = $loop;
foreach ([$loop, NAN, "a\xFF", [[[1]]]] as $bad) {
    echo json_encode($bad, JSON_PARTIAL_OUTPUT_ON_ERROR, 2), ' ', json_last_error_msg(), "\n";
}
$loop->self = null;
--EXPECT--
{"text":"a\/\u00e9\ud83d\ude00<\"\u0001\u2028","list":[],"5":[{"x":1},"H"],"big":1.0e+25,"number":"12"}
{"text":"a/é😀\u003C\"\u0001\u2028","list":[],"5":[{"x":1},"H"],"big":1.0e+25,"number":"12"}
{
    "text": "a\/\u00e9\ud83d\ude00<\"\u0001\u2028",
    "list": [],
    "5": [
        {
            "x": 1.0
        },
        "H"
    ],
    "big": 1.0e+25,
    "number": 12
}
{"self":null} Recursion detected
0 Inf and NaN cannot be JSON encoded
null Malformed UTF-8 characters, possibly incorrectly encoded
[[[1]]] Maximum stack depth exceeded
