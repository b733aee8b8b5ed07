<?php
// A radix-2 Fourier transform on parallel float arrays passed by reference.

function transform(array &$re, array &$im)
{
    $n = count($re);
    for ($i = 1, $j = 0; $i < $n; $i++) {
        for ($bit = $n >> 1; $j & $bit; $bit >>= 1) {
            $j ^= $bit;
        }
        $j |= $bit;
        if ($i < $j) {
            [$re[$i], $re[$j], $im[$i], $im[$j]] = [$re[$j], $re[$i], $im[$j], $im[$i]];
        }
    }
    for ($span = 2; $span <= $n; $span *= 2) {
        $half = $span / 2;
        $stepRe = cos(-2 * M_PI / $span);
        $stepIm = sin(-2 * M_PI / $span);
        for ($start = 0; $start < $n; $start += $span) {
            $wRe = 1;
            $wIm = 0;
            for ($a = $start; $a < $start + $half; $a++) {
                $b = $a + $half;
                $tRe = $re[$b] * $wRe - $im[$b] * $wIm;
                $tIm = $re[$b] * $wIm + $im[$b] * $wRe;
                $re[$b] = $re[$a] - $tRe;
                $im[$b] = $im[$a] - $tIm;
                $re[$a] += $tRe;
                $im[$a] += $tIm;
                [$wRe, $wIm] = [$wRe * $stepRe - $wIm * $stepIm, $wRe * $stepIm + $wIm * $stepRe];
            }
        }
    }
}

$energy = 0;
for ($round = 0; $round < ($argv[1] ?? 10) * 120; $round++) {
    $re = $im = [];
    for ($i = 0; $i < 2048; $i++) {
        $re[] = sin($i * (0.01 + $round % 9 / 50));
        $im[] = 0.0;
    }
    transform($re, $im);
    foreach ($re as $i => $x) {
        $energy += sqrt($x ** 2 + $im[$i] ** 2);
    }
}
printf("energy %.3f\n", $energy);
