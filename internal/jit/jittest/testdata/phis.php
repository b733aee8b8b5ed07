<?php
// phis removes: phi
// A loop assigns $x the value that it already has.
function f($n, $x) { while ($n-- > 0) { $x = $x; } return $x; }
f(3, 1); f(3, 1); f(3, 1);
