<?php
// Conway's life on a torus, with the board in globals.

$width = 96;
$height = 64;
$board = [];

function neighbours($x, $y)
{
    global $board, $width, $height;
    $count = 0;
    foreach ([-1, 0, 1] as $dy) {
        foreach ([-1, 0, 1] as $dx) {
            if (($dx || $dy) && $board[($y + $dy + $height) % $height][($x + $dx + $width) % $width]) {
                $count++;
            }
        }
    }
    return $count;
}

mt_srand(9);
for ($y = 0; $y < $height; $y++) {
    for ($x = 0; $x < $width; $x++) {
        $board[$y][$x] = mt_rand(0, 2) == 0;
    }
}
$alive = 0;
for ($turn = 0; $turn < ($argv[1] ?? 10) * 55; $turn++) {
    $next = [];
    foreach ($board as $y => $row) {
        foreach ($row as $x => $cell) {
            $n = neighbours($x, $y);
            $alive += $next[$y][$x] = $n == 3 || $cell && $n == 2;
        }
    }
    $board = $next;
}
echo "alive $alive\n";
