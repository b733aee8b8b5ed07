--TEST--
Variance checks load the classes that they need, even in a cycle
--FILE--
<?php
spl_autoload_register(function ($name) {
    echo "load $name\n";
    if ($name === 'A') { class A { function m(C $x): B { } } }
    elseif ($name === 'B') { class B extends A { function m(B $x): C { } } }
    else { class C extends B { } }
    echo "done $name\n";
});
var_dump(new C);
interface X {} interface Y {} class Both implements X, Y {}
class P { function f(Both $v): X|Y|null {} function g(): X&Y {} function h(): iterable {} function k(): object {} }
class Q extends P { function f(X&Y $v, ...$more): ?Both {} function g(): Both {} function h(): array {} function k(): static {} }
echo "ok\n";
--EXPECTF--
load C
load B
load A
done A
done B
done C
object(C)#2 (0) {
}
ok
