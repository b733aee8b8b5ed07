<?php
// Dynamic programming on strings: edit distance and longest common subsequence, untyped.

function edit_distance($a, $b)
{
    $previous = range(0, strlen($b));
    for ($i = 1; $i <= strlen($a); $i++) {
        $row = [$i];
        for ($j = 1; $j <= strlen($b); $j++) {
            $cost = $a[$i - 1] == $b[$j - 1] ? 0 : 1;
            $row[$j] = min($previous[$j] + 1, $row[$j - 1] + 1, $previous[$j - 1] + $cost);
        }
        $previous = $row;
    }
    return end($previous);
}

function common_length($a, $b)
{
    $table = array_fill(0, strlen($a) + 1, array_fill(0, strlen($b) + 1, 0));
    foreach (str_split($a) as $i => $x) {
        foreach (str_split($b) as $j => $y) {
            $table[$i + 1][$j + 1] = $x === $y ? $table[$i][$j] + 1 : max($table[$i][$j + 1], $table[$i + 1][$j]);
        }
    }
    return $table[strlen($a)][strlen($b)];
}

function strand($length)
{
    for ($text = ''; strlen($text) < $length;) {
        $text .= 'ACGT'[mt_rand(0, 3)];
    }
    return $text;
}

mt_srand(5);
$sum = 0;
for ($round = 0; $round < ($argv[1] ?? 10) * 50; $round++) {
    $a = strand(150);
    $b = strand(160);
    $sum += edit_distance($a, $b) * 3 + common_length($a, $b);
}
echo "sum $sum\n";
