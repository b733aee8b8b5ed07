--TEST--
Loading and saving HTML
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}

libxml_use_internal_errors(true);
$d = new DOMDocument();
$d->loadHTML('<meta charset=utf-8><title>é<b></title><P id=a>one<div>two</i><input checked><a href="a b?x=1&copy=2">&rarr;</a></div><ul><li>a<li>b</ul><script>1<2</script>');
echo $d->saveHTML();
show($d->getElementById('a')->textContent, array_column(libxml_get_errors(), 'message'));
$d->loadHTML('<p>&eacute;<br></p>', LIBXML_HTML_NOIMPLIED | LIBXML_HTML_NODEFDTD);
echo $d->saveHTML(), $d->saveHTML($d->firstChild), "\n";
--EXPECT--
<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.0 Transitional//EN" "http://www.w3.org/TR/REC-html40/loose.dtd">
<html><head><meta charset="utf-8"><title>é&lt;b&gt;</title></head><body><p id="a">one</p><div>two<input checked><a href="a%20b?x=1&amp;copy=2">→</a></div><ul><li>a</li><li>b</li></ul><script>1<2</script></body></html>
["one",["Unexpected end tag : i\n"]]
<p>&eacute;<br></p>
<p>é<br></p>
