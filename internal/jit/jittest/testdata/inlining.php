<?php
// dead lacks: = call
// dead lacks: store
// An inlined call builds no frame.
function square($x) { return $x * $x; }
function f($x) { return square($x) + square($x + 1); }
square(7); square(7); square(7);
f(7); f(7); f(7);
