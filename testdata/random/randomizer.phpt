--TEST--
Randomizer draws the same sequences as PHP from each engine
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
use Random\{Randomizer, Engine, IntervalBoundary};
class Counter implements Engine {
    private int $n = 0;
    function generate(): string { return substr(hash('sha1', (string) $this->n++, true), 0, 3); }
}
$pcg = new Engine\PcgOneseq128XslRr64('sixteen byte key');
$pcg->jump(1234567);
$xoshiro = new Engine\Xoshiro256StarStar(5);
$xoshiro->jump();
$xoshiro->jumpLong();
foreach ([new Engine\Mt19937(3), new Engine\PcgOneseq128XslRr64(3), $pcg, $xoshiro, new Counter] as $engine) {
    $r = new Randomizer($engine);
    attempt(fn() => [$r->nextInt(), $r->nextFloat(), $r->getInt(-5, 90), $r->getInt(0, 1 << 50), bin2hex($r->getBytes(11))]);
    attempt(fn() => [$r->getBytesFromString('abcde', 12), $r->shuffleBytes('abcdefg'), $r->shuffleArray(['a' => 1, 2, 3, 4])]);
    foreach ([1, 2, 4] as $count) attempt(fn() => $r->pickArrayKeys(['a' => 1, 'b' => 2, 7 => 3, 4, 5], $count));
    foreach (IntervalBoundary::cases() as $boundary) attempt(fn() => [$r->getFloat(-1.5, 10, $boundary), $r->getFloat(-1e300, 0.1, $boundary)]);
    $copy = unserialize(serialize($r));
    attempt(fn() => [hash('crc32b', serialize($r)), (clone $engine)->generate() === $engine->generate(), $copy->nextInt()]);
}
foreach (['', "\xff"] as $output) {
    $r = new Randomizer(new class($output) implements Engine {
        function __construct(private string $output) {}
        function generate(): string { return $this->output; }
    });
    attempt(fn() => $r->getInt(0, 2));
}
attempt(fn() => $r->getFloat(1, 1 + PHP_FLOAT_EPSILON, IntervalBoundary::OpenOpen));
attempt(fn() => $r->pickArrayKeys([], 1));
attempt(fn() => $r->__construct());
attempt(fn() => new Engine\Xoshiro256StarStar(str_repeat("\0", 32)));
attempt(fn() => new Engine\PcgOneseq128XslRr64('short'));
attempt(fn() => serialize(new Engine\Secure));
attempt(fn() => $pcg->__unserialize([[], ['zz']]));
--EXPECT--
[1182829493,0.7081478221972297,-2,954136824165365,"0099c5821563be91fd2b98"]
["dcdcdddeebda","bcfdeag",[3,2,4,1]]
["b"]
["b",7]
["a","b",7,9]
[5.238569042302824,-6.691075925973907e+299]
[5.937991402723654,-2.907470848176947e+299]
[6.493449715773886,-2.9979772660445143e+299]
[9.268788031756873,-6.3379489966022476e+299]
["57908526",true,1488502348]
[2285992439004989924,0.2687134107576393,67,417645707903274,"a6103f41e5250411159f92"]
["edadaebdbcba","gfdaecb",[3,2,1,4]]
["b"]
[8,9]
["a",7,8,9]
[0.05646413501543179,-9.781290935375797e+298]
[5.178883183219051,-3.756748024220897e+299]
[8.664087320705987,-8.644989399822022e+299]
[9.423105755332502,-5.6432805034231035e+299]
["de6679e3",true,5046968905301700211]
[5960013385878478617,0.8444874926781797,51,944789522764448,"1967abe9b1bd0ca5563450"]
["eebbeccceadc","agecdbf",[4,2,3,1]]
["a"]
["b",7]
["a","b",8,9]
[4.396429315110057,-5.1340555229910796e+299]
[-1.2025465793535286,-6.0035234683303315e+299]
[5.435825720527941,-2.3178211773415044e+299]
[9.411201039032377,-2.024859909221443e+299]
["ff8ba705",true,2621710755088507005]
[5493047639163260593,0.14212153632756508,67,705366823832967,"303aa446d74803244a798b"]
["dbdaeeacdedc","adcebgf",[1,4,2,3]]
["a"]
["a","b"]
["a","b",7,8]
[9.190994110218863,-7.75342367485297e+299]
[4.417541029605021,-6.149847578475851e+299]
[5.650983580916716,-1.561904846283621e+299]
[4.791583909843002,-8.416943724191204e+299]
["d07fb34b",true,825156953766649881]
[5221467,0.8690120158372331,86,742357462534210,"0ade7cb1d57817ba077b52"]
["accbbdebcdab","gbdfaec",[1,2,4,3]]
[8]
[7,9]
["b",7,8,9]
[2.9111108219944146,-1.506593754830697e+298]
[4.137097688508611,-9.28870009879759e+299]
[6.872846084749462,-3.7920550236775446e+299]
[-0.2144295222293291,-9.699685177232451e+299]
["8e296ad8",true,4912282]
Random\BrokenRandomEngineError: A random engine must return a non-empty string
Random\BrokenRandomEngineError: Failed to generate an acceptable random number in 50 attempts
ValueError: The given interval is empty, there are no floats between argument #1 ($min) and argument #2 ($max)
ValueError: Random\Randomizer::pickArrayKeys(): Argument #1 ($array) must not be empty
Error: Cannot modify readonly property Random\Randomizer::$engine
ValueError: Random\Engine\Xoshiro256StarStar::__construct(): Argument #1 ($seed) must not consist entirely of NUL bytes
ValueError: Random\Engine\PcgOneseq128XslRr64::__construct(): Argument #1 ($seed) must be a 16 byte (128 bit) string
Exception: Serialization of 'Random\Engine\Secure' is not allowed
Exception: Invalid serialization data for Random\Engine\PcgOneseq128XslRr64 object
