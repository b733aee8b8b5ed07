<?php
// Writes properties.txt and cases.txt by asking a reference PHP about every code point.
// Usage: php generate.php PATH_TO_PCRE2TEST   (pcre2test lists the property and script names)

ini_set('memory_limit', '1G');

function listed_names(string $tool, string $flag): array
{
    $text = shell_exec(escapeshellarg($tool) . " $flag");
    preg_match_all('/(?:^|  )([a-z]+)(?: \(([a-z, ]+)\))?(?= {2}| ?$)/m', $text, $rows, PREG_SET_ORDER);
    return array_map(fn($row) => [$row[1], ...(isset($row[2]) ? explode(', ', $row[2]) : [])], $rows);
}

function format_ranges(array $ranges): string
{
    return implode(' ', array_map(fn($r) => $r[0] === $r[1] ? dechex($r[0]) : dechex($r[0]) . '-' . dechex($r[1]), $ranges));
}

function ranges_of(string $class, string $all): string
{
    preg_match_all("/$class++/u", $all, $runs);
    return format_ranges(array_map(function ($run) {
        $last = strlen($run) - 1;
        while ((ord($run[$last]) & 0xC0) === 0x80) {
            $last--;
        }
        return [mb_ord($run), mb_ord(substr($run, $last))];
    }, $runs[0]));
}

function grapheme_class(string $c): ?string
{
    $joined = fn(string $s) => preg_match('/\A\X\z/u', $s);
    return match (true) {
        (bool) preg_match("/\\p{RI}/u", $c) => null,
        !$joined("$c\u{300}") => 'control',
        (bool) $joined("a$c") => $joined("\u{1F600}$c\u{200D}\u{1F600}") ? 'extend' : 'spacingmark',
        (bool) $joined("{$c}a") => 'prepend',
        $joined("\u{1160}$c") && $joined("$c\u{1160}") => 'v',
        default => null,
    };
}

$all = '';
$breaks = [];
for ($code = 0; $code <= 0x10FFFF; $code = $code === 0xD7FF ? 0xE000 : $code + 1) {
    $all .= $c = mb_chr($code);
    if ($class = grapheme_class($c)) {
        $last = count($breaks[$class] ??= []) - 1;
        if ($last >= 0 && $breaks[$class][$last][1] === $code - 1) {
            $breaks[$class][$last][1] = $code;
        } else {
            $breaks[$class][] = [$code, $code];
        }
    }
}

$names = []; // by ranges, so that equal sets share a line
$general = 'c cc cf cn co cs l l& lc ll lm lo lt lu m mc me mn n nd nl no p pc pd pe pf pi po ps s sc sk sm so z zl zp zs any xan xps xsp xuc xwd';
$bidi = 'al an b bn cs en es et fsi l lre lri lro nsm on pdf pdi r rle rli rlo s ws';
foreach ([...explode(' ', $general), ...preg_filter('/^/', 'bidi', explode(' ', $bidi)), ...array_merge(...listed_names($argv[1], '-LP'))] as $name) {
    $names[ranges_of("\\p{{$name}}", $all)][] = $name;
}
foreach (listed_names($argv[1], '-LS') as $aliases) {
    foreach (['sc', 'scx'] as $kind) {
        $ranges = ranges_of("\\p{{$kind}:$aliases[0]}", $all);
        $names[$ranges] = [...$names[$ranges] ?? [], ...preg_filter('/^/', "$kind:", $aliases)];
    }
}
foreach (['graph', 'print', 'punct', 'xdigit'] as $name) {
    $names[ranges_of("[[:$name:]]", $all)][] = "posix:$name";
}
foreach ($breaks as $class => $ranges) {
    $names[format_ranges($ranges)][] = "gcb:$class";
}
$header = $body = '';
foreach ($names as $ranges => $list) {
    $header .= ',' . implode(',', array_unique($list)) . ', ' . strlen($body) . "\n";
    $body .= "$ranges\n";
}
file_put_contents(__DIR__ . '/properties.txt', "$header\n$body");

preg_match_all('/[\p{Cased}\p{Cwcm}]/u', $all, $cased);
$text = implode('', $cased[0]);
$lines = '';
foreach ($cased[0] as $c) {
    preg_match_all("/$c/iu", $text, $same);
    if (count($same[0]) > 1 && $same[0][0] === $c) {
        $lines .= implode(' ', array_map(fn($s) => dechex(mb_ord($s)), $same[0])) . "\n";
    }
}
file_put_contents(__DIR__ . '/cases.txt', $lines);
