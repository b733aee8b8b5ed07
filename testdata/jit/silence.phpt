--TEST--
@ restores the level, unless the silenced code sets its own
--FILE--
<?php
function level($set) { if ($set == 1) error_reporting(E_NOTICE); if ($set == 2) throw new Exception; return error_reporting(); }
function quiet($set) { try { $inner = @level($set); } catch (Exception) { $inner = 'thrown'; } return "$inner " . error_reporting(); }
$seen = [];
for ($i = 0; $i < 3000; $i++) {
    error_reporting($i % 2 ? E_ALL : E_ERROR);
    $seen[quiet($i < 2000 ? 0 : $i % 3)] = true;
}
print_r(array_keys($seen));
--EXPECT--
Array
(
    [0] => 1 1
    [1] => 4437 30719
    [2] => thrown 1
    [3] => 8 8
    [4] => thrown 30719
)
