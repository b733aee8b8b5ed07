<?php
// Times common builtins one by one in the running binary and in another PHP, and checks that the results agree.
//
//     tusker bench/functions.php PATH_TO_PHP [NAME...]
//
// A case is a line of functions.txt; a NAME selects those that contain it. One that uses a sized input runs on a small
// and on a large one. Times are CPU time per evaluation, the best of a few rounds in each of a few alternating
// processes. Each case has its own, since what one leaves in the heap would slow the next. PHP runs with its tracing JIT.

const RUNS = 2;
const ROUNDS = 4;
const ROUND_NS = 8e6;
const SETTINGS = ['opcache.enable_cli=1', 'opcache.jit=tracing', 'opcache.jit_buffer_size=256M', 'opcache.file_update_protection=0'];
const SIZES = ['small' => 4, 'large' => 400];

class Point
{
    const ORIGIN = 0;

    public function __construct(public int $x = 1, public int $y = 2, public string $name = 'p', protected array $tags = []) {}

    public function moved(int $by = 1): int
    {
        return $this->x + $by;
    }
}

/** Gives the inputs that grow with $size. Loops alternate between two variants, so that no call can be folded or hoisted. */
function sized(int $size, int $variant): array
{
    $stock = ['Lorem', 'ipsum', 'dolor', 'sit', 'amet', 'consectetur', 'adipiscing', 'elit,', 'sed', 'tempor'];
    mt_srand($variant);
    $ints = array_map(fn() => mt_rand(0, 9999), range(1, $size));
    $words = array_map(fn($k) => $stock[$k % 10] . ($k % 3 ? '' : $k), $ints);
    $rows = array_map(fn($k, $word) => ['id' => $k, 'name' => $word, 'price' => $k / 8, 'on' => $k % 2 == 0], $ints, $words);
    $map = array_combine(array_map(fn($k) => "key_$k", array_keys($ints)), $words);
    $text = implode(' ', $words);
    $html = implode(' ', array_map(fn($word, $k) => $k % 4 ? $word : "<b class=\"x\">$word's</b> &\n", $words, array_keys($words)));
    $xml = '<list>' . implode(array_map(fn($row) => "<item id=\"$row[id]\"><name>$row[name]</name></item>\n", $rows)) . '</list>';
    $dom = new DOMDocument;
    $dom->loadXML($xml);
    file_put_contents($file = "data-$size-$variant.txt", implode("\n", $words));
    return compact('ints', 'words', 'rows', 'map', 'text', 'html', 'xml', 'dom', 'file') + [
        'utf8' => strtr($text, ['e' => 'é', 'L' => 'Ж']), 'json' => json_encode($rows), 'serialized' => serialize($rows),
        'base64' => base64_encode($text), 'encoded' => urlencode($html), 'escaped' => htmlspecialchars($html),
        'query' => http_build_query($map), 'code' => '<?php $a = ' . var_export($rows, true) . ';',
        'big' => implode(array_slice($ints, 0, 100)),
    ];
}

function fixed(int $variant): array
{
    return [
        'n' => 1234 + $variant, 'x' => 12.3456 + $variant, 'word' => ['dolor', 'tempor'][$variant], 'digits' => (string) (4711 + $variant),
        'path' => "/var/www/app/src/Model$variant.php", 'url' => "https://example.com:8080/a/b$variant?x=1&y=2#top",
        'time' => 1700000000 + 9999999 * $variant, 'day' => "2024-03-1$variant 12:30:45", 'date' => new DateTimeImmutable("2024-03-1$variant"),
        'object' => new Point($variant), 'class' => ['Point', 'ArrayObject'][$variant], 'function' => ['strlen', 'ucfirst'][$variant],
        'closure' => fn($a) => $a + $variant, 'zone' => ['Europe/Paris', 'UTC'][$variant], 'stream' => fopen('php://memory', 'w+'),
    ];
}

function cpu(): float
{
    $usage = getrusage();
    return ($usage['ru_utime.tv_sec'] + $usage['ru_stime.tv_sec']) * 1e9 + ($usage['ru_utime.tv_usec'] + $usage['ru_stime.tv_usec']) * 1e3;
}

/** Gives the nanoseconds of one evaluation, and a digest of its result. */
function measure(Closure $loop, array $inputs): array
{
    $digest = md5(serialize($loop(2, $inputs)));
    for ($count = 2, $best = INF, $round = 0; $round < ROUNDS;) {
        $start = cpu();
        $loop($count, $inputs);
        $spent = cpu() - $start;
        // The count never falls: one disturbed round would make those after it too short to count.
        if ($spent > ROUND_NS / 2 || $round > 0) {
            $best = min($best, $spent / $count);
            $round++;
        }
        $count = (int) ceil($count * max(1, min(8, ROUND_NS / max($spent, 1))));
    }
    return [$best, $digest];
}

/** Measures a case in this process. Its loop goes into a file, as OPcache does not compile what is evaluated. */
function work(string $case): array
{
    mkdir($folder = sys_get_temp_dir() . '/functions-' . getmypid());
    chdir($folder);
    $inputs = array_map(fn($size) => [sized($size, 0) + fixed(0), sized($size, 1) + fixed(1)], SIZES);
    $sizedNames = array_keys(array_diff_key($inputs['small'][0], fixed(0)));
    $results = [];
    preg_match_all('/\$(\w+)/', $case, $found);
    $names = array_intersect(array_keys($inputs['small'][0]), $found[1]);
    $columns = implode(array_map(fn($name) => "\$all_$name = array_column(\$inputs, '$name'); ", $names));
    $picks = implode(array_map(fn($name) => "\$$name = \$all_{$name}[\$i & 1]; ", $names));
    $body = preg_replace('/^(.*; )?/', '$1$result = ', $case, 1);
    file_put_contents("case.php", "<?php return function (\$count, \$inputs) { $columns
        for (\$i = 0; \$i < \$count; \$i++) { $picks $body; } return \$result; };");
    $loop = require "$folder/case.php";
    foreach (array_intersect($names, $sizedNames) ? array_keys(SIZES) : [''] as $size) {
        $results[sprintf('%-5s %s', $size, $case)] = measure($loop, $inputs[$size ?: 'small']);
    }
    array_map(unlink(...), glob("$folder/*"));
    chdir('..');
    rmdir($folder);
    return $results;
}

function run(string $binary, string $case): array
{
    $options = array_merge(...array_map(fn($setting) => ['-d', $setting], SETTINGS));
    $process = proc_open([$binary, ...$options, __FILE__, '--work', $case], [1 => ['pipe', 'w']], $pipes);
    $output = stream_get_contents($pipes[1]);
    proc_close($process);
    return json_decode($output, true) ?? throw new RuntimeException("$binary printed: " . substr($output, 0, 500));
}

function keepBest(array &$best, array $results): void
{
    foreach ($results as $case => $result) {
        $best[$case] = min($best[$case] ?? $result, $result);
    }
}

if ($argc < 2) {
    fwrite(STDERR, "usage: tusker $argv[0] PATH_TO_PHP [NAME...]\n");
    exit(2);
}
if ($argv[1] === '--work') {
    echo json_encode(work($argv[2]));
    exit;
}
$names = array_slice($argv, 2);
$theirs = $ours = [];
foreach (file(__DIR__ . '/functions.txt', FILE_IGNORE_NEW_LINES | FILE_SKIP_EMPTY_LINES) as $case) {
    for ($run = 0; $run < RUNS && (!$names || array_any($names, fn($name) => str_contains($case, $name))); $run++) {
        keepBest($theirs, run($argv[1], $case));
        keepBest($ours, run(PHP_BINARY, $case));
    }
}
$ratios = [];
$wrong = false;
foreach ($ours as $case => [$time, $digest]) {
    if ($digest === $theirs[$case][1]) {
        $ratios[$case] = $theirs[$case][0] / $time;
    } else {
        echo "results differ: $case\n";
        $wrong = true;
    }
}
asort($ratios);
printf("%9s %9s %9s\n", 'speed-up', 'PHP ns', 'ours ns');
foreach ($ratios as $case => $ratio) {
    printf("%8.2fx %9.0f %9.0f  %s\n", $ratio, $theirs[$case][0], $ours[$case][0], mb_strimwidth($case, 0, 90, '...'));
}
printf("geometric mean %.2fx over %d cases\n", exp(array_sum(array_map(log(...), $ratios)) / max(1, count($ratios))), count($ratios));
exit((int) $wrong);
