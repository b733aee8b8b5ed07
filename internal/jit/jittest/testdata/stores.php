<?php
// stores removes: store8
// Nothing sees the first store.
final class C { public int $p = 0; function f() { $this->p = 1; $this->p = 2; } }
$c = new C; $c->f(); $c->f(); $c->f();
