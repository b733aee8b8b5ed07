<?php
// Loads one site under `tusker serve` and under nginx with php-cgi, and compares them.
// It needs Linux, nginx and wrk. Everything listens on loopback.

const USAGE = <<<'TEXT'
    usage: tusker bench/site.php [OPTION...] PATH_TO_PHP_CGI DOCROOT [URL_PATH...]
      --workers N        on both sides, and as many connections (4)
      --seconds N        of each round (3)
      --rounds N         for each side, in turns (3)
      --warm N           requests for each path before the rounds (3000)
      --host NAME        the Host header (localhost)
      --worker FILE      a worker script for tusker
      -d NAME=VALUE      a setting for both sides
      --ours NAME=VALUE, --theirs NAME=VALUE    a setting for one
    With - for PATH_TO_PHP_CGI, only tusker is measured.

    TEXT;

const PEER_SETTINGS = ['opcache.enable=1', 'opcache.jit=tracing', 'opcache.jit_buffer_size=256M', 'opcache.memory_consumption=256',
    'opcache.interned_strings_buffer=32', 'opcache.max_accelerated_files=30000', 'opcache.file_update_protection=0',
    'display_errors=0', 'log_errors=1'];
const TICK = 0.01; // seconds in a unit of /proc/PID/stat

/** The processes that answer on one port. */
final class Side
{
    private array $processes = [];
    public readonly int $port;

    public function __construct(public readonly string $name, private string $host, private string $log)
    {
        $probe = stream_socket_server('tcp://127.0.0.1:0');
        $this->port = (int) explode(':', stream_socket_get_name($probe, false))[1];
        fclose($probe);
    }

    public function start(array $command, array $env = []): void
    {
        $log = ['file', $this->log, 'a'];
        $this->processes[] = proc_open($command, [['file', '/dev/null', 'r'], $log, $log], $pipes, null, $env + getenv());
    }

    public function stop(): void
    {
        foreach (array_keys($this->family()) as $pid) {
            posix_kill($pid, SIGKILL); // php-cgi's children outlast a SIGTERM to their parent
        }
        array_map(proc_close(...), $this->processes);
    }

    /** Gives the status line and the body, or null if nothing listens. */
    public function get(string $path): ?array
    {
        if (!$socket = @stream_socket_client("tcp://127.0.0.1:$this->port")) {
            return null;
        }
        fwrite($socket, "GET $path HTTP/1.0\r\nHost: $this->host\r\n\r\n");
        [$head, $body] = explode("\r\n\r\n", stream_get_contents($socket), 2) + ['', ''];
        return [substr(strtok($head, "\r"), 9), $body];
    }

    /** Gives the length of the page, once the side answers 200. */
    public function check(string $path): int
    {
        for ($try = 0; $try < 100 && in_array(($page = $this->get($path))[0] ?? null, [null, '502 Bad Gateway']); $try++) {
            usleep(100_000);
        }
        if (!str_starts_with($page[0] ?? '', '200')) {
            throw new RuntimeException("$this->name answers $path with " . ($page[0] ?? 'nothing') . "\n" . file_get_contents($this->log));
        }
        return strlen($page[1]);
    }

    /** Gives the requests answered, the seconds that passed, the CPU seconds used, and the megabytes held at the end. */
    public function load(string $path, int $seconds, int $connections): array
    {
        [$cpu, $start] = [$this->cpu(), hrtime(true)];
        $wrk = ['wrk', '-t1', "-c$connections", "-d{$seconds}s", '--timeout', '30s', '-H', "Host: $this->host", "http://127.0.0.1:$this->port$path"];
        $process = proc_open($wrk, [1 => ['pipe', 'w']], $pipes);
        $report = stream_get_contents($pipes[1]);
        if (proc_close($process) !== 0 || !preg_match('/(\d+) requests in/', $report, $count) || preg_match('/Non-2xx|Socket errors/', $report)) {
            throw new RuntimeException("$this->name failed under load\n$report" . file_get_contents($this->log, length: 4096));
        }
        return [(int) $count[1], (hrtime(true) - $start) / 1e9, $this->cpu() - $cpu, $this->megabytes()];
    }

    /** The proportional set size, which counts shared pages once. */
    private function megabytes(): float
    {
        $size = fn($pid) => preg_match('/^Pss: +(\d+)/m', file_get_contents("/proc/$pid/smaps_rollup"), $m) ? $m[1] / 1024 : 0;
        return array_sum(array_map($size, array_keys($this->family())));
    }

    private function cpu(): float
    {
        return TICK * array_sum(array_map(fn($stat) => $stat[11] + $stat[12], $this->family()));
    }

    /** The fields of /proc/PID/stat after the name, for the started processes and their children. */
    private function family(): array
    {
        $started = array_map(fn($process) => proc_get_status($process)['pid'], $this->processes);
        $family = [];
        foreach (glob('/proc/[0-9]*') as $folder) {
            $stat = explode(' ', substr((string) strrchr((string) @file_get_contents("$folder/stat"), ')'), 2));
            if (array_intersect([basename($folder), $stat[1] ?? 0], $started)) {
                $family[basename($folder)] = $stat;
            }
        }
        return $family;
    }
}

function definitions(array ...$lists): array
{
    return array_merge(...array_map(fn($setting) => ['-d', $setting], array_merge(...$lists)));
}

function nginxConfig(string $scratch, string $root, int $port): string
{
    $user = posix_getuid() === 0 ? 'user root;' : '';
    $temporary = implode(array_map(fn($kind) => "{$kind}_temp_path $scratch;", ['client_body', 'fastcgi', 'proxy', 'uwsgi', 'scgi']));
    return <<<CONF
        daemon off; $user worker_processes 1; pid $scratch/nginx.pid; error_log stderr;
        events {}
        http {
            access_log off; keepalive_requests 100000000; $temporary
            server {
                listen 127.0.0.1:$port; root "$root"; index index.php;
                location / { try_files \$uri \$uri/ /index.php\$is_args\$args; }
                location ~ \.php(/|$) {
                    fastcgi_split_path_info ^(.+?\.php)(/.*)$;
                    include /etc/nginx/fastcgi.conf;
                    fastcgi_param PATH_INFO \$fastcgi_path_info if_not_empty;
                    fastcgi_param HTTP_HOST \$http_host;
                    fastcgi_buffers 64 16k;
                    fastcgi_pass unix:$scratch/php.sock;
                }
            }
        }
        CONF;
}

/** @param Side[] $sides */
function compare(array $sides, string $path, array $options): void
{
    $rounds = $lengths = $cpus = $rates = [];
    foreach ($sides as $i => $side) {
        $lengths[$i] = $side->check($path);
        for ($done = 0; $done < $options['warm'];) {
            $done += $side->load($path, 1, $options['workers'])[0];
        }
    }
    for ($round = 0; $round < $options['rounds']; $round++) {
        foreach ($sides as $i => $side) {
            $rounds[$i][] = $side->load($path, $options['seconds'], $options['workers']);
        }
    }
    printf("%s\n  %-16s %11s %15s %10s %11s\n", $path, '', 'requests/s', 'CPU µs/request', 'memory MB', 'page bytes');
    foreach ($sides as $i => $side) {
        [$requests, $seconds, $cpu] = array_map(fn($column) => array_sum(array_column($rounds[$i], $column)), [0, 1, 2]);
        [$rates[$i], $cpus[$i]] = [$requests / $seconds, 1e6 * $cpu / $requests];
        printf("  %-16s %11.0f %14.0f %10.0f %11d\n", $side->name, $rates[$i], $cpus[$i], max(array_column($rounds[$i], 3)), $lengths[$i]);
    }
    if (count($sides) > 1) {
        printf("  %-16s %10.2fx %13.2fx\n", 'speed-up', $rates[0] / $rates[1], $cpus[1] / $cpus[0]);
    }
}

$given = getopt('d:', ['workers:', 'seconds:', 'rounds:', 'warm:', 'host:', 'worker:', 'ours:', 'theirs:'], $rest);
$options = $given + ['workers' => 4, 'seconds' => 3, 'rounds' => 3, 'warm' => 3000, 'host' => 'localhost', 'd' => [], 'ours' => [], 'theirs' => []];
if ($argc < $rest + 2 || !$root = realpath($argv[$rest + 1])) {
    fwrite(STDERR, USAGE);
    exit(2);
}
mkdir($scratch = sys_get_temp_dir() . '/tusker-site-' . getmypid(), 0700);
$sides = [$ours = new Side('tusker', $options['host'], "$scratch/ours.log")];
try {
    // A copy, so that the server shares no pages with this script's process.
    copy(PHP_BINARY, "$scratch/tusker");
    chmod("$scratch/tusker", 0700);
    $ours->start(["$scratch/tusker", 'serve', '-n', '--quiet', '--listen', "127.0.0.1:$ours->port", '--workers', $options['workers'],
        ...isset($options['worker']) ? ['--worker', $options['worker']] : [], ...definitions((array) $options['d'], (array) $options['ours']), $root]);
    if ($argv[$rest] !== '-') {
        $sides[] = $theirs = new Side('nginx + php-cgi', $options['host'], "$scratch/theirs.log");
        file_put_contents("$scratch/nginx.conf", nginxConfig($scratch, $root, $theirs->port));
        $theirs->start([$argv[$rest], '-b', "$scratch/php.sock", ...definitions(PEER_SETTINGS, (array) $options['d'], (array) $options['theirs'])],
            ['PHP_FCGI_CHILDREN' => $options['workers'], 'PHP_FCGI_MAX_REQUESTS' => 0]);
        $theirs->start(['nginx', '-e', 'stderr', '-c', "$scratch/nginx.conf"]);
    }
    foreach (array_slice($argv, $rest + 2) ?: ['/'] as $path) {
        compare($sides, $path, $options);
    }
} catch (Throwable $failure) {
    fwrite(STDERR, $failure->getMessage() . "\n");
}
foreach ($sides as $side) {
    $side->stop();
}
array_map(unlink(...), glob("$scratch/*"));
rmdir($scratch);
exit((int) isset($failure));
