<?php
// dead lacks: retain
// dead lacks: = release [
// Copies of an array that the object keeps take no count.
final class C { public $a = [1, 2]; function f() { $x = $this->a; $y = $x; return $y[1]; } }
$c = new C; $c->f(); $c->f(); $c->f();
