<?php
// Dictionary compression of generated text, and its inverse.

function compress($text)
{
    $codes = [];
    for ($i = 0; $i < 256; $i++) {
        $codes[chr($i)] = $i;
    }
    $out = [];
    $phrase = '';
    for ($i = 0; isset($text[$i]); $i++) {
        if (isset($codes[$phrase . $text[$i]])) {
            $phrase .= $text[$i];
            continue;
        }
        $out[] = $codes[$phrase];
        $codes[$phrase . $text[$i]] = count($codes);
        $phrase = $text[$i];
    }
    $out[] = $codes[$phrase];
    return $out;
}

function expand($codes)
{
    $phrases = array_map('chr', range(0, 255));
    $text = $last = $phrases[array_shift($codes)];
    foreach ($codes as $code) {
        $phrase = $phrases[$code] ?? $last . $last[0];
        $text .= $phrase;
        $phrases[] = $last . $phrase[0];
        $last = $phrase;
    }
    return $text;
}

mt_srand(2);
$words = explode(' ', 'the a river stone of and under green market window winter signal quick over bridge with');
for ($text = ''; strlen($text) < 60000;) {
    $text .= $words[mt_rand(0, 15)] . (mt_rand(0, 9) ? ' ' : ".\n");
}
$size = 0;
for ($round = 0; $round < ($argv[1] ?? 10) * 22; $round++) {
    $codes = compress($input = substr($text, $round % 100));
    $size += expand($codes) === $input ? count($codes) : -1;
}
echo "codes $size\n";
