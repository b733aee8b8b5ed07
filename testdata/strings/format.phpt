--TEST--
The printf family, sscanf, pack and unpack
--FILE--
<?php
function show(mixed ...$values): void {
    echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_UNESCAPED_UNICODE | JSON_PRESERVE_ZERO_FRACTION), "\n";
}
function attempt(Closure $f): void {
    try {
        show($f());
    } catch (Throwable $e) {
        echo $e::class, ': ', $e->getMessage(), "\n";
    }
}
set_error_handler(fn($level, $message) => print("$message\n"));

printf("[%5d][%-5d][%05d][%+d][%'*8s][%.2s][%u][%b][%o][%X][%c][%%]\n", 42, 42, -42, 0, 'pad', 'cut', -1, 5, 8, 255, 65);
printf("[%.2f][%10.3e][%g][%G][%08.2f][%f][%f][%.*f][%2\$s]\n", 1.005, 12345.678, 1e-7, 1e20, -3.14159, INF, -INF, 1, 2.25);
foreach ([['%d %d', 1], ['%y', 1], ['%', 1], ['%0$s', 1], ['%*d', 'x', 1]] as $args) {
    attempt(fn() => sprintf(...$args));
}
attempt(fn() => vsprintf('%s %s', ['a' => 1]));
show(sscanf('id: 0x1f 017 -2.5e2 abc]def', 'id: %i %i %f %[a-c]%c%n%2s%d'));
show(sscanf('7 up', '%d %s', $n, $word), $n, $word, sscanf('', '%d'));
attempt(fn() => sscanf('a', '%1$s %s'));
show(bin2hex(pack('nvNJcGa3A3Z3H3x@32', 1, 2, 3, 4, -1, 1.5, 'a', 'b', 'cde', 'abc')));
show(unpack('nfirst/c2byte/A4text/H*rest', "\x01\x02\xff\x01ab  \xca\xfe"), unpack('N*', "\0\0\0\1\0\0\0\2x"));
attempt(fn() => unpack('N', 'ab'));
attempt(fn() => pack('N2', 1));
--EXPECT--
[   42][42   ][-0042][+0][*****pad][cu][18446744073709551615][101][10][FF][A][%]
[1.00][  1.235e+4][1.0e-7][1.0E+20][-0003.14][INF][-INF][2.2][12345.678]
ArgumentCountError: 3 arguments are required, 2 given
ValueError: Unknown format specifier "y"
ValueError: Missing format specifier at end of string
ValueError: Argument number specifier must be greater than zero and less than 2147483647
ValueError: Width must be an integer
ValueError: The arguments array must contain 2 items, 1 given
[[31,15,-250.0,"abc","]",24,"de",null]]
[2,7,"up",null]
ValueError: cannot mix "%" and "%n$" conversion specifiers
["00010200000000030000000000000004ff3fc00000610000622020636400abc0"]
[{"first":258,"byte1":-1,"byte2":1,"text":"ab","rest":"cafe"},{"1":1,"2":2}]
unpack(): Type N: not enough input values, need 4 values but only 2 were provided
[false]
ValueError: Type N: too few arguments
