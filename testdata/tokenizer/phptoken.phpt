--TEST--
PhpToken and its subclasses
--FILE--
<?php
class Word extends PhpToken { public $extra = 1; }
foreach (Word::tokenize("<?php\necho 1;") as $t) {
    echo $t::class, " {$t->getTokenName()} $t->line $t->pos $t->extra ", (int) $t->isIgnorable(), (int) $t->is([T_ECHO, ';']), "\n";
}
$t = new PhpToken(9999, 'x');
var_dump($t->getTokenName(), "$t", $t->line);
unset($t->id);
foreach ([1.5, [null], 1] as $kind) {
    try {
        $t->is($kind);
    } catch (Error $e) {
        echo $e->getMessage(), "\n";
    }
}
--EXPECT--
Word T_OPEN_TAG 1 0 1 10
Word T_ECHO 2 6 1 01
Word T_WHITESPACE 2 10 1 10
Word T_LNUMBER 2 11 1 00
Word ; 2 12 1 01
NULL
string(1) "x"
int(-1)
PhpToken::is(): Argument #1 ($kind) must be of type string|int|array, float given
PhpToken::is(): Argument #1 ($kind) must only have elements of type string|int, null given
Typed property PhpToken::$id must not be accessed before initialization
