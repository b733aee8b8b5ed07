--TEST--
Operands, keys and exits run in PHP's order
--FILE--
<?php
function t($v) { echo is_scalar($v) ? $v : gettype($v), ' '; return $v; }
class Loud {
    function __construct(public $name) {}
    function __toString() { return t("($this->name)"); }
    function __destruct() { t("~$this->name"); }
    function __get($name) { t("get"); return [[1, 2]]; }
}
function keys() {
    $a = [];
    $a[t(1)][t(2)] = t(3);
    $a[t(4)] ??= t(5);
    $a[t(4)] ??= t(6);
    $a[7] = $a;
    t(isset($a[7][7]) ? 'cycle' : 'copy');
    t((new Loud('o'))->p[t(0)][t(1)]);
    [$a[t('x')], [, $b]] = [t(8), [t(9), t(10)]];
    t(null?->m(t('skipped'))[t('skipped')] ?? $b);
}
function text() {
    $i = 0;
    $loud = new Loud('s');
    t($i . $i++ . $loud . t('a') . $i);
    t("$i{$loud}{$loud->p[0][$i--]}$i");
}
function exits() {
    foreach ([new Loud('outer')] as $_) {
        unset($_);
        try {
            for ($i = 0; ; $i++) {
                try {
                    if ($i == 0) continue;
                    if ($i == 1) goto next;
                    return $i;
                } finally {
                    t("f$i");
                }
                next: t('next');
            }
        } catch (Error) {
            t('unreached');
        } finally {
            $i = 'changed';
        }
    }
}
keys();
echo "|\n";
text();
echo "|\n";
echo exits(), "\n";
--EXPECT--
1 2 3 4 5 4 copy 0 1 get ~o 2 8 9 10 x 10 |
(s) a 10(s)a1 (s) get 1(s)20 ~s |
f0 f1 next f2 ~outer 2
