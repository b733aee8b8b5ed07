--TEST--
Commands, pipes and signals
--FILE--
<?php
require __DIR__ . "/../files/scratch.inc";
show(exec("printf 'a \\nb\\t\\n'; exit 3", $lines, $code), $lines, $code, shell_exec("true"), system("echo x"), passthru("echo y"));
show(escapeshellarg("it's; \$x"), escapeshellcmd("a 'b' \"c; *"), shell_exec("printf %s " . escapeshellarg("`a` '\"\n")));
$p = popen("cat > out; exit 2", "w");
show(fwrite($p, "piped"), pclose($p), file_get_contents("out"));
mkdir("sub");
$child = proc_open(["sh", "-c", 'cat; echo "$V ${PWD##*/}"; echo e >&2; echo 3 >&3; exit 5'],
    [["pipe", "r"], ["pipe", "w"], ["redirect", 1], ["file", "three", "w"]], $pipes, "sub", ["V" => "v"]);
fwrite($pipes[0], "in\n"); fclose($pipes[0]);
show(stream_get_contents($pipes[1]), proc_close($child), file_get_contents("three"));
$child = proc_open(["sleep", "30"], [], $pipes);
show(proc_get_status($child)["running"], proc_terminate($child));
while (($status = proc_get_status($child))["running"]) usleep(1000);
show(array_diff_key($status, ["pid" => 0]));
attempt(fn() => proc_open([], [], $pipes));
attempt(fn() => exec("a\0b"));
show(posix_getpid() === getmypid(), posix_getpwuid(0)["name"], posix_isatty(fopen("out", "r")), posix_mkfifo("out", 0600), posix_strerror(posix_errno()));
pcntl_signal(SIGUSR1, fn($n, $info) => show("handled", $n === SIGUSR1, $info["signo"] === $n));
posix_kill(getmypid(), SIGUSR1);
show("queued", pcntl_signal_dispatch(), pcntl_async_signals(true));
pcntl_sigprocmask(SIG_BLOCK, [SIGUSR1]);
posix_kill(getmypid(), SIGUSR1);
show("blocked");
pcntl_sigprocmask(SIG_UNBLOCK, [SIGUSR1]);
show("done");
[$quiet, $other] = stream_socket_pair(STREAM_PF_UNIX, STREAM_SOCK_STREAM, 0);
$read = [$quiet]; $none = null;
restore_error_handler();
foreach ([fn() => @stream_select($read, $none, $none, 20), fn() => sleep(20) > 0] as $wait) {
    $signalled = false;
    pcntl_signal(SIGUSR1, function () use (&$signalled) { $signalled = true; });
    $child = proc_open("while kill -USR1 " . getmypid() . "; do sleep 0.05; done", [], $pipes);
    $result = $wait();
    $seen = $signalled;
    proc_terminate($child);
    proc_close($child);
    show($result, $seen);
}
--EXPECT--
x
y
["b",["a","b"],3,null,"x",null]
["'it'\\''s; $x'","a 'b' \\\"c\\; \\*","`a` '\"\n"]
[5,2,"piped"]
["in\nv sub\ne\n",5,"3\n"]
[true,true]
[{"command":"sleep","cached":false,"running":false,"signaled":true,"stopped":false,"exitcode":-1,"termsig":15,"stopsig":0}]
ValueError: proc_open(): Argument #1 ($command) must not be empty
ValueError: exec(): Argument #1 ($command) must not contain any null bytes
[true,"root",false,false,"File exists"]
["handled",true,true]
["queued",true,false]
["blocked"]
["handled",true,true]
["done"]
[false,true]
[true,true]
