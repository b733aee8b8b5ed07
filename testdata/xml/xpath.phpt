--TEST--
XPath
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
$d->loadXML('<r xmlns:p="urn:p" xml:lang="en-GB"><x n="1">1</x><p:y>t<z/></p:y><x n="2">3</x></r>');
$xpath = new DOMXPath($d);
foreach (['//x[2]', '//*[last()]', '//z/preceding::node()', '//z/ancestor::*[1]', '(//*)[3]/following::*', '//@n | p:y', 'x[. > 2]/@n', '//*[not(*)][lang("en")]'] as $query) {
    show(array_map(fn($n) => $n->getNodePath(), iterator_to_array($xpath->query($query))));
}
foreach (['sum(//x) div 8', 'string(1 div 3)', 'substring("12345", 1.5, 2.6)', 'translate("abc", "ab", "X")', 'x = 3', 'name(*[2])', 'a[', 'q:a', 'nope()'] as $query) {
    attempt(fn() => $xpath->evaluate($query));
}
$xpath->registerNamespace('php', 'http://php.net/xpath');
$xpath->registerPhpFunctions('strrev');
show($xpath->evaluate('php:functionString("strrev", .)'), DOMXPath::quote('a\'b"c'));
--EXPECT--
[["/r/x[2]"]]
[["/r","/r/p:y/z","/r/x[2]"]]
[["/r/x[1]","/r/x[1]/text()","/r/p:y/text()"]]
[["/r/p:y"]]
[["/r/x[2]"]]
[["/r/x[1]/@n","/r/p:y","/r/x[2]/@n"]]
[["/r/x[2]/@n"]]
[["/r/x[1]","/r/p:y/z","/r/x[2]"]]
[0.5]
["0.333333333333333"]
["234"]
["Xc"]
[true]
["p:y"]
DOMXPath::evaluate(): Invalid expression
[false]
DOMXPath::evaluate(): Undefined namespace prefix: q
[false]
DOMXPath::evaluate(): Unregistered function: nope
[false]
["3t1","concat(\"a'b\",'\"c')"]
