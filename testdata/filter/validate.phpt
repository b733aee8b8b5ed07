--TEST--
Validating filters accept and refuse as their flags say
--FILE--
<?php
foreach ([
    [FILTER_VALIDATE_INT, FILTER_FLAG_ALLOW_HEX, [' 12 ', '-0', '012', '0x1F', '9223372036854775808']],
    [FILTER_VALIDATE_FLOAT, FILTER_FLAG_ALLOW_THOUSAND, ['1,234.5e1', '12,34', '1e999', '.5']],
    [FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE, ['On', '', 'maybe']],
    [FILTER_VALIDATE_EMAIL, 0, ['a.b+c@example.org', '"a@b"@[192.0.2.1]', 'a..b@example.org', 'a@localhost', "a@example.org\n"]],
    [FILTER_VALIDATE_URL, 0, ['https://u:p@[::1]:8/a?b', 'mailto:a@example.org', 'http://a_b.example', '/path', 'http://example.org/a b']],
    [FILTER_VALIDATE_IP, FILTER_FLAG_NO_PRIV_RANGE | FILTER_FLAG_NO_RES_RANGE, ['192.0.2.1', '10.0.0.1', '127.0.0.1', '::ffff:192.0.2.1', '2001:db8::1', '01.2.3.4']],
    [FILTER_VALIDATE_DOMAIN, FILTER_FLAG_HOSTNAME, ['example.org.', '-a.org', 'a..b']],
    [FILTER_VALIDATE_MAC, 0, ['01:23:45:67:89:ab', '0123.4567.89ab', '01:23-45:67:89:ab']],
] as [$filter, $flags, $texts]) {
    echo json_encode(filter_var($texts, $filter, $flags | FILTER_REQUIRE_ARRAY)), "\n";
}
echo json_encode(filter_var_array(['n' => '50', 'r' => 'ab', 'c' => ['x']], [
    'n' => ['filter' => FILTER_VALIDATE_INT, 'options' => ['max_range' => 9, 'default' => 3]],
    'r' => ['filter' => FILTER_VALIDATE_REGEXP, 'options' => ['regexp' => '/^a/']],
    'c' => ['filter' => FILTER_CALLBACK, 'options' => 'strtoupper'],
    'missing' => FILTER_DEFAULT,
])), "\n";
$_GET['late'] = 1;
echo json_encode([filter_has_var(INPUT_GET, 'late'), filter_input(INPUT_GET, 'late')]), "\n";
try {
    filter_var('x', FILTER_VALIDATE_INT, FILTER_THROW_ON_FAILURE);
} catch (Filter\FilterException $e) {
    echo $e->getMessage(), "\n";
}
--EXPECT--
[12,0,false,31,false]
[12345,false,false,0.5]
[true,false,null]
["a.b+c@example.org","\"a@b\"@[192.0.2.1]",false,false,false]
["https:\/\/u:p@[::1]:8\/a?b","mailto:a@example.org",false,false,false]
["192.0.2.1",false,false,false,"2001:db8::1",false]
["example.org.",false,false]
["01:23:45:67:89:ab","0123.4567.89ab",false]
{"n":3,"r":"ab","c":["X"],"missing":null}
[false,null]
filter validation failed: filter int not satisfied by 'x'
