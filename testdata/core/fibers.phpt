--TEST--
Fibers pass values and exceptions, recurse deeply and unwind when dropped
--FILE--
<?php
function down($n) { return $n ? down($n - 1) + 1 : array_map(Fiber::suspend(...), ['bottom'])[0]; }
$fiber = new Fiber(function ($depth) {
    try { Fiber::suspend('first'); } catch (Exception $e) { debug_print_backtrace(DEBUG_BACKTRACE_IGNORE_ARGS); }
    return down($depth);
});
var_dump($fiber->start(depth: 5000), $fiber->throw(new Exception), $fiber->resume(1), $fiber->getReturn());
foreach ([$fiber->resume(...), $fiber->start(...), Fiber::suspend(...)] as $try) try { $try(); } catch (FiberError $e) { echo $e->getMessage(), "\n"; }
for ($i = 0; $i < 3; $i++) {
    $fiber = new Fiber(function () use ($i) { try { @Fiber::suspend(); } catch (Throwable) { echo "caught\n"; } finally { echo "unwound $i\n"; } });
    $fiber->start();
    var_dump(error_reporting() === E_ALL);
}
--EXPECTF--
#0 [internal function]: {closure:%s:3}()
#1 %s(7): Fiber->throw()
string(5) "first"
string(6) "bottom"
NULL
int(5001)
Cannot resume a fiber that is not suspended
Cannot start a fiber that has already been started
Cannot suspend outside of a fiber
bool(true)
unwound 0
bool(true)
unwound 1
bool(true)
unwound 2
