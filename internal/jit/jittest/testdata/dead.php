<?php
// dead removes: xor
// Nothing uses the first result.
function f($x) { $x ^ 5; return $x; }
f(7); f(7); f(7);
