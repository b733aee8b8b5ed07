--TEST--
Literals that come up again are encoded by the flags of each call
--FILE--
<?php
$rows = array_fill(0, 300, ['a/b' => "é<\"\\", 'key' => '12', "\u{2028}" => 'x']);
foreach ([0, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE, JSON_HEX_TAG | JSON_NUMERIC_CHECK, 0] as $flags) {
    $one = json_encode($rows[0], $flags);
    echo $one, ' ', var_export(json_encode($rows, $flags) === '[' . implode(',', array_fill(0, 300, $one)) . ']', true), "\n";
}
echo json_encode([...$rows, "\xff"]) === false ? json_last_error_msg() : 'encoded', "\n";
--EXPECT--
{"a\/b":"\u00e9<\"\\","key":"12","\u2028":"x"} true
{"a/b":"é<\"\\","key":"12","\u2028":"x"} true
{"a\/b":"\u00e9\u003C\"\\","key":12,"\u2028":"x"} true
{"a\/b":"\u00e9<\"\\","key":"12","\u2028":"x"} true
Malformed UTF-8 characters, possibly incorrectly encoded
