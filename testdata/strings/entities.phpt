--TEST--
HTML entities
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

show(htmlspecialchars("<a href='x'>Tom & \"Jerry\"</a> é"), htmlspecialchars("'\"", ENT_NOQUOTES), htmlspecialchars("'", ENT_QUOTES | ENT_HTML5));
show(htmlspecialchars("a\xe2\x82b"), htmlspecialchars("a\xffb", ENT_IGNORE), htmlspecialchars("a\xffb", ENT_QUOTES), htmlspecialchars("\x01", ENT_DISALLOWED));
show(htmlspecialchars('&amp; &eacute; &nope; &#12; &#xZ;', double_encode: false), htmlentities("é€<\u{20d2}", ENT_HTML5), htmlentities("\xe9\x80", encoding: 'cp1252'));
show(html_entity_decode('&eacute;&apos;&#x20AC;&#0;&amp;lt;&rarr'), html_entity_decode('&RightArrow;&apos;&ampx;', ENT_QUOTES | ENT_HTML5), bin2hex(html_entity_decode('&euro;&rarr;', encoding: 'ISO-8859-15')));
show(htmlspecialchars_decode('&lt;&#039;&quot;&eacute;', ENT_COMPAT), get_html_translation_table(), count(get_html_translation_table(HTML_ENTITIES)));
attempt(fn() => htmlspecialchars('a', encoding: 'nope'));
--EXPECT--
["&lt;a href=&#039;x&#039;&gt;Tom &amp; &quot;Jerry&quot;&lt;/a&gt; é","'\"","&apos;"]
["a�b","ab","","�"]
["&amp; &eacute; &amp;nope; &#12; &amp;#xZ;","&eacute;&euro;&nvlt;","&eacute;&euro;"]
["é&apos;€&#0;&lt;&rarr","→'&ampx;","a426726172723b"]
["<&#039;\"&eacute;",{"\"":"&quot;","&":"&amp;","'":"&#039;","<":"&lt;",">":"&gt;"},253]
htmlspecialchars(): Charset "nope" is not supported, assuming UTF-8
["a"]
