<?php
// merge removes: load8
// merge removes: checked mul
// A repeated load and product are computed once.
function f($a, $i) { return $a[$i] * 3 + $a[$i] * 3; }
f([1, 2], 1); f([1, 2], 1); f([1, 2], 1);
