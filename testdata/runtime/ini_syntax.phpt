--TEST--
parse_ini_string in each scanner mode
--FILE--
<?php
define('LEVEL', 6); putenv('PLACE=home');
$source = <<<'INI'
; comment
plain = two words  ; trailing
quoted = "a \"b\" ${PLACE}" 'raw ${PLACE}'
fallback = ${NO_SUCH_VARIABLE:-spare}
mask = LEVEL & ~2 | (1 ^ 9)
switch = On
nothing = null
[section one]
list[] = 007
list[] = -12
list[key] = 1.5
empty =
INI;
foreach ([INI_SCANNER_NORMAL, INI_SCANNER_RAW, INI_SCANNER_TYPED] as $mode) echo json_encode(parse_ini_string($source, true, $mode)), "\n";
foreach (["a=1\nb=(2", 'yes=1', "a=\"open\n", '[open'] as $bad) { @parse_ini_string($bad); echo error_get_last()['message']; }
--EXPECT--
{"plain":"two words","quoted":"a \"b\" homeraw ${PLACE}","fallback":"spare","mask":"12","switch":"1","nothing":"","section one":{"list":{"0":"007","1":"-12","key":"1.5"},"empty":""}}
{"plain":"two words","quoted":"\"a \\\"b\\\" ${PLACE}\" 'raw ${PLACE}'","fallback":"${NO_SUCH_VARIABLE:-spare}","mask":"LEVEL & ~2 | (1 ^ 9)","switch":"On","nothing":"null","section one":{"list":{"0":"007","1":"-12","key":"1.5"},"empty":""}}
{"plain":"two words","quoted":"a \"b\" homeraw ${PLACE}","fallback":"spare","mask":12,"switch":true,"nothing":null,"section one":{"list":{"0":7,"1":-12,"key":1.5},"empty":""}}
syntax error, unexpected END_OF_LINE, expecting '^' or '|' or '&' or ')' in Unknown on line 2
syntax error, unexpected BOOL_TRUE in Unknown on line 1
syntax error, unexpected end of file, expecting TC_DOLLAR_CURLY or TC_QUOTED_STRING or '"' in Unknown on line 2
syntax error, unexpected end of file, expecting ']' in Unknown on line 1
