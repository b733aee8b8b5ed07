<?php
// dead lacks: = sqrt
// dead lacks: = abs
// dead lacks: = max
// dead lacks: = intdiv
// These builtins become instructions.
function f(int $x) { return sqrt(max(abs($x), intdiv($x, 3))); }
f(7); f(7); f(7);
