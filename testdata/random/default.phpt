--TEST--
The default generator follows its seed
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
mt_srand(42);
attempt(fn() => [mt_rand(), rand(), mt_rand(1, 6), rand(9, 2), mt_rand(0, 255), mt_rand(0, 4294967295), mt_rand(PHP_INT_MIN, PHP_INT_MAX), mt_rand(5, 1 << 40)]);
for ($i = $sum = 0; $i < 2000; $i++) $sum += mt_rand(0, 3000000000);
echo $sum, "\n";
@mt_srand(7, 1);
attempt(fn() => [mt_rand(), mt_rand(1, 1000), rand(1, 1000)]);
attempt(fn() => mt_rand(1));
attempt(fn() => mt_rand(2, 1));
attempt(fn() => random_int(2, 1));
attempt(fn() => [random_int(4, 4), strlen(random_bytes(9))]);
attempt(fn() => random_bytes(0));
--EXPECT--
[804318771,1710563033,5,8,106,3348747335,1786570144164720316,520391057099]
3020749651424
[1989119265,769,780]
ArgumentCountError: mt_rand() expects exactly 2 arguments, 1 given
ValueError: mt_rand(): Argument #2 ($max) must be greater than or equal to argument #1 ($min)
ValueError: random_int(): Argument #1 ($min) must be less than or equal to argument #2 ($max)
[4,9]
ValueError: random_bytes(): Argument #1 ($length) must be greater than 0
