<?php
function loops($a) {
    for ($i = 0; $i < 9; $i++) {
        foreach ($a as $k => &$v) {
            switch ($v) { case 'a': continue 3; case 'b': break 2; }
        }
    }
}
function cleanup($a): int {
    foreach ($a as $v) {
        try { return $v; } catch (A | B $e) { goto done; } finally { echo 1; }
    }
    done: return 0;
}
class Point {
    const ORIGIN = 0;
    public int $y { set => $value; }
    function __construct(public int $x = self::ORIGIN) { static $count = 0; }
}
