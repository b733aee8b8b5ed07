--TEST--
Highlighting escapes its source, and stripping keeps heredocs valid
--FILE--
<?php
ini_set('highlight.string', 'red');
highlight_string("<b>&\n<?php\t\$a = \"x\$b\" . __LINE__; // c\n?>");
/** dropped */
echo <<<E
  ok
  E;
echo php_strip_whitespace(__FILE__), "\n";
--EXPECT--
<pre><code style="color: #000000">&lt;b&gt;&amp;
<span style="color: #0000BB">&lt;?php    $a </span><span style="color: #007700">= </span><span style="color: red">"x</span><span style="color: #0000BB">$b</span><span style="color: red">" </span><span style="color: #007700">. </span><span style="color: #0000BB">__LINE__</span><span style="color: #007700">; </span><span style="color: #FF8000">// c
</span><span style="color: #0000BB">?&gt;</span></code></pre>ok<?php
ini_set('highlight.string', 'red'); highlight_string("<b>&\n<?php\t\$a = \"x\$b\" . __LINE__; // c\n?>"); echo <<<E
  ok
  E;
echo php_strip_whitespace(__FILE__), "\n"; 
