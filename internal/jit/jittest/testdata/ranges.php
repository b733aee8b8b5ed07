<?php
// ranges removes: checked
// ranges removes: = rem
// A masked int cannot overflow, and has no sign.
function f($x) { return (($x & 255) * 3 + 1) % 7; }
f(7); f(7); f(7);
