--TEST--
Sanitizing filters drop or encode bytes
--FILE--
<?php
foreach (['string', 'encoded', 'special_chars', 'full_special_chars', 'unsafe_raw', 'email', 'url', 'number_int', 'number_float', 'add_slashes'] as $name) {
    echo addcslashes(filter_var("<b>'é' -1.5\x01 & x</b>", filter_id($name), FILTER_FLAG_STRIP_LOW | FILTER_FLAG_ENCODE_AMP | FILTER_FLAG_ALLOW_FRACTION), "\x01"), "\n";
}
--EXPECT--
&#39;é&#39; -1.5 &#38; x
%3Cb%3E%27%C3%A9%27%20-1.5%20%26%20x%3C%2Fb%3E
&#60;b&#62;&#39;é&#39; -1.5 &#38; x&#60;/b&#62;
&lt;b&gt;&#039;&eacute;&#039; -1.5\001 &amp; x&lt;/b&gt;
<b>'é' -1.5 &#38; x</b>
b''-1.5&xb
<b>''-1.5&x</b>
-15
-1.5
<b>\'é\' -1.5\001 & x</b>
