<?php
// Writes the files in tables/ by asking a reference PHP's mbstring about every byte sequence and code point.
// table.go and letters.go describe the formats.

ini_set('memory_limit', '2G');
const BAD = -1, FOUR_BYTES = -2, CHILD = -3, SEQUENCE = 0x200000;

function decode(string $bytes, string $encoding): array
{
    mb_substitute_character(0x10FFFF);
    return array_map(fn($c) => $c === 0x10FFFF ? BAD : $c, array_values(unpack('N*', mb_convert_encoding($bytes, 'UCS-4BE', $encoding))));
}

function encode(int $code, string $encoding): string
{
    mb_substitute_character('none');
    return mb_convert_encoding(pack('N', $code), $encoding, 'UCS-4BE');
}

function varints(array $numbers): string
{
    $out = '';
    foreach ($numbers as $n) {
        for ($n = $n << 1 ^ $n >> 63; $n >= 0x80; $n >>= 7) {
            $out .= chr($n & 0x7F | 0x80);
        }
        $out .= chr($n);
    }
    return $out;
}

function deltas(array $numbers): array
{
    return array_map(fn($n, $before) => $n - $before, $numbers, array_slice([0, ...$numbers], 0, count($numbers)));
}

final class Table
{
    private array $nodes = [], $sequences = [], $implied = [], $fourBytes = [];
    private bool $mobile, $gb;

    public function __construct(private string $encoding)
    {
        $this->mobile = str_starts_with($encoding, 'UTF-8');
        $this->gb = str_starts_with($encoding, 'GB18030');
    }

    private function continues(string $prefix, array $alone): bool
    {
        if ($this->mobile) {
            return $prefix === "\xEE" || strlen($prefix) === 2 && (ord($prefix[1]) & 0xC0) === 0x80;
        }
        return $alone === [BAD] && strlen($prefix) < 4 && array_any(["\0", "\xA1", "\xA1\xA1"],
            fn($next) => decode($prefix . $next, $this->encoding) !== [BAD, ...decode($next, $this->encoding)]);
    }

    private function node(string $prefix): int
    {
        $entries = [];
        for ($byte = 0; $byte < 256; $byte++) {
            $bytes = $prefix . chr($byte);
            $codes = decode($bytes, $this->encoding);
            if ($this->gb && strlen($bytes) === 2 && ctype_digit($bytes[1])) {
                $entries[] = FOUR_BYTES;
            } elseif ($this->continues($bytes, $codes)) {
                $entries[] = CHILD - $this->node($bytes);
            } elseif (count($codes) === 1) {
                $this->implied[$entries[] = $codes[0]] ??= $bytes;
            } else {
                $entries[] = SEQUENCE + $this->sequences[varints([count($codes), ...$codes])] ??= count($this->sequences);
            }
        }
        return $this->nodes[varints(deltas($entries))] ??= count($this->nodes);
    }

    public function serialize(): string
    {
        $this->node('');
        for ($i = 0; $this->gb && $i < 39420; $i++) {
            $bytes = pack('C*', 0x81 + intdiv($i, 12600), 0x30 + intdiv($i, 1260) % 10, 0x81 + intdiv($i, 10) % 126, 0x30 + $i % 10);
            $this->implied[$this->fourBytes[] = decode($bytes, $this->encoding)[0]] ??= $bytes;
        }
        $exceptions = [];
        for ($code = 0; $code < ($this->gb ? 0x10000 : 0x30000); $code++) {
            $bytes = encode($code, $this->encoding);
            $usual = $this->implied[$code] ?? ($this->mobile ? $bytes === mb_chr($code) || !mb_chr($code) ? $bytes : null : '');
            if ($bytes !== $usual) {
                $exceptions[] = varints([$code, strlen($bytes), ...unpack('C*', $bytes)]);
            }
        }
        $lengths = array_map(fn($b) => strlen(mb_str_split(chr($b) . "\xA1\xA1\xA1\xA1", 1, $this->encoding)[0]), range(0, 255));
        $section = fn(array $items) => varints([count($items)]) . implode('', $items);
        return $section(array_keys($this->nodes)) . $section(array_keys($this->sequences))
            . varints([count($this->fourBytes), ...deltas($this->fourBytes)]) . $section($exceptions) . varints($lengths);
    }
}

$algorithmic = '/^(BASE64|UUENCODE|HTML|Quoted|.bit|UCS|UTF-(32|16|7|8$)|UTF7|ASCII|JIS|ISO-2022|ISO-8859-1$|HZ|CP5022)/';
foreach (preg_grep($algorithmic, mb_list_encodings(), PREG_GREP_INVERT) as $encoding) {
    $file = strtolower(strtr($encoding, '#', '-'));
    file_put_contents(__DIR__ . "/tables/$file.deflate", gzdeflate(new Table($encoding)->serialize(), 9));
}

$properties = [
    'cased' => fn($c) => str_ends_with(mb_convert_case("{$c}a", MB_CASE_TITLE), 'a'),
    'ignorable' => fn($c) => mb_convert_case("a{$c}a", MB_CASE_TITLE)[-1] . mb_convert_case("{$c}a", MB_CASE_TITLE)[-1] === 'aA',
    'wide' => fn($c) => mb_strwidth($c) === 2,
    // Detection prefers the UTF-7 reading of a character only if it takes the character to be common.
    'common' => fn($c) => strlen($c) === 1 ? ctype_print($c) || ctype_space($c) && $c !== "\v" && $c !== "\f"
        : strlen($c) < 4 && mb_detect_encoding(mb_convert_encoding($c, 'UTF-7'), 'ASCII,UTF-7', true) === 'UTF-7',
];
$modes = [MB_CASE_UPPER, MB_CASE_LOWER, MB_CASE_TITLE, MB_CASE_FOLD, MB_CASE_UPPER_SIMPLE, MB_CASE_LOWER_SIMPLE, MB_CASE_TITLE_SIMPLE, MB_CASE_FOLD_SIMPLE];
$edges = array_fill_keys(array_keys($properties), []);
$cases = $entities = [];
for ($code = 0; $code <= 0xE0FFF; $code = match ($code) { 0xD7FF => 0xE000, 0x40000 => 0xE0000, default => $code + 1 }) {
    $c = mb_chr($code);
    foreach ($properties as $name => $test) {
        if ($test($c) !== (count($edges[$name]) % 2 === 1)) {
            $edges[$name][] = $code;
        }
    }
    $mapped = array_map(fn($mode) => array_map(fn($m) => mb_ord($m) - $code, mb_str_split(mb_convert_case($c, $mode))), $modes);
    if ($mapped !== array_fill(0, 8, [0])) {
        $cases[] = varints([$code, ...array_merge(...array_map(fn($m) => [count($m), ...$m], $mapped))]);
    }
    if ($code < 0x3000 && preg_match('/^&(\w+);$/', @mb_convert_encoding($c, 'HTML-ENTITIES'), $m)) {
        $entities[] = "$m[1] $code\n";
    }
}
$bounds = fn(string ...$names) => implode('', array_map(fn($name) => varints([count($edges[$name]), ...deltas($edges[$name])]), $names));
file_put_contents(__DIR__ . '/tables/letters.deflate', gzdeflate($bounds('cased', 'ignorable', 'wide') . varints([count($cases)]) . implode('', $cases), 9));
file_put_contents(__DIR__ . '/tables/common.deflate', gzdeflate($bounds('common'), 9));
file_put_contents(__DIR__ . '/tables/entities.txt', "quot 34\namp 38\nlt 60\ngt 62\n" . implode('', $entities));
