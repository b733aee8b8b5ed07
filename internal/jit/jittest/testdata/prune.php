<?php
// prune removes: branch
// The first test settles the second.
function f($x) { $y = 0; if ($x > 1) { $y = g($x); } return $y; }
function g($x) { if ($x > 1) { $z = 1; } else { $z = 2; } return $z; }
g(0); g(2); g(0); g(2); g(0); g(2);
f(2); f(0); f(2); f(0); f(2); f(0);
