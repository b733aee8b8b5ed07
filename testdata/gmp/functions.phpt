--TEST--
gmp computes with integers of any size
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
$big = gmp_pow(7, 60);
foreach ([fn() => $big + 1, fn() => -$big % 1000, fn() => $big >> 100, fn() => ~$big & '0xffff', fn() => 3 ** gmp_init(50), fn() => [$big > 5, (int) $big, (int) -$big, (float) $big],
    fn() => gmp_strval($big, 62), fn() => gmp_strval($big, -16), fn() => gmp_init('zZ', 62), fn() => gmp_init('-0x1F'), fn() => gmp_init('0o17'), fn() => gmp_init('1_0'), fn() => gmp_init('+1'),
    fn() => implode(' ', gmp_div_qr(-7, 2, GMP_ROUND_MINUSINF)), fn() => implode(' ', gmp_rootrem(-$big, 7)), fn() => gmp_sqrt($big - 1), fn() => implode(' ', gmp_gcdext(240, -46)),
    fn() => gmp_powm(-3, $big, 1009), fn() => gmp_invert(4, 8), fn() => gmp_binomial(-5, 3), fn() => gmp_fact(25), fn() => gmp_nextprime($big), fn() => gmp_lcm(-4, 6),
    fn() => [gmp_prob_prime(1000003), gmp_prob_prime('2305843009213693951'), gmp_prob_prime(gmp_nextprime($big)), gmp_perfect_power(-$big * 343), gmp_perfect_square($big), gmp_kronecker(5, -12)],
    fn() => [gmp_scan0(-8, 3), gmp_scan1($big, 70), gmp_popcount($big), gmp_hamdist(-1, -4), gmp_testbit(-2, 99)],
    fn() => bin2hex(gmp_export($big, 4, GMP_LSW_FIRST | GMP_BIG_ENDIAN)), fn() => gmp_import('abcdef', 2), fn() => serialize($big), fn() => unserialize(serialize(-$big)),
    fn() => $big / 0, fn() => $big << -1, fn() => $big + 'x'] as $f) attempt($f);
gmp_random_seed(11);
echo gmp_random_bits(100), ' ', gmp_random_range(-5, $big), "\n";
--EXPECT--
'508021860739623365322188197652216501772434524836002'
'999'
'400758584935122085957'
'28510'
'717897987691852588770249'
[true,2132784091942064289,-2132784091942064289,5.0802186073962335e+50]
'3ImvCfaR12FpZPl9BP60NZf0E6vQ1'
'15B9A481B0422A2845E59B915589D992BD4E6CF90A1'
'3817'
'-31'
'15'
ValueError: gmp_init(): Argument #1 ($num) is not an integer string
ValueError: gmp_init(): Argument #1 ($num) is not an integer string
'-4 1'
'-17526592 -73369438285508438859018122421005082363400353'
'22539340290692258087863248'
'2 -9 -47'
'450'
false
'-35'
'15511210043330985984000000'
'508021860739623365322188197652216501772434524836047'
'12'
[2,1,1,true,true,-1]
[-1,70,77,2,true]
'e6cf90a19d992bd459b9155822a2845e9a481b040000015b'
'108170435585637'
'O:3:"GMP":1:{i:0;s:43:"15b9a481b0422a2845e59b915589d992bd4e6cf90a1";}'
'-508021860739623365322188197652216501772434524836001'
DivisionByZeroError: Division by zero
ValueError: Shift must be greater than or equal to 0
ValueError: Number is not an integer string
214886705432386443847361436506 286737415529040851177005680688693373597490239134672
