--TEST--
token_get_all gives each token's name, text and line
--FILE--
<?php
function show(string $code, int $flags = 0) {
    foreach (token_get_all($code, $flags) as $t) {
        echo is_array($t) ? token_name($t[0]) . ":$t[2]<" . strtr($t[1], ["\n" => '\n']) . '>' : $t, ' ';
    }
    echo "|\n";
}
show("a\n<?php /** d */ \$x?->list = (int) 0x1F + 1e3; // c ?>\nb");
show('<?php "$a[0] ${b} {$c->d}" . b\'e\' . A\B::C & &$f;');
show("<?php <<<E\n  x \$y\n  E;\nyield\nfrom private(set) enum A");
show("<?php __halt_compiler(); <?php \$rest");
show('<?php A::list(); /* open');
show('<?php A::list(class: 1);', TOKEN_PARSE);
try {
    show("<?php\n1 1", TOKEN_PARSE);
} catch (ParseError $e) {
    echo $e->getMessage(), ' at ', $e->getLine(), "\n";
}
echo token_name(T_PAAMAYIM_NEKUDOTAYIM), ' ', token_name(65536 + T_ECHO), "\n";
--EXPECT--
T_INLINE_HTML:1<a\n> T_OPEN_TAG:2<<?php > T_DOC_COMMENT:2</** d */> T_WHITESPACE:2< > T_VARIABLE:2<$x> T_NULLSAFE_OBJECT_OPERATOR:2<?->> T_STRING:2<list> T_WHITESPACE:2< > = T_WHITESPACE:2< > T_INT_CAST:2<(int)> T_WHITESPACE:2< > T_LNUMBER:2<0x1F> T_WHITESPACE:2< > + T_WHITESPACE:2< > T_DNUMBER:2<1e3> ; T_WHITESPACE:2< > T_COMMENT:2<// c > T_CLOSE_TAG:2<?>\n> T_INLINE_HTML:3<b> |
T_OPEN_TAG:1<<?php > " T_VARIABLE:1<$a> [ T_NUM_STRING:1<0> ] T_ENCAPSED_AND_WHITESPACE:1< > T_DOLLAR_OPEN_CURLY_BRACES:1<${> T_STRING_VARNAME:1<b> } T_ENCAPSED_AND_WHITESPACE:1< > T_CURLY_OPEN:1<{> T_VARIABLE:1<$c> T_OBJECT_OPERATOR:1<->> T_STRING:1<d> } " T_WHITESPACE:1< > . T_WHITESPACE:1< > T_CONSTANT_ENCAPSED_STRING:1<b'e'> T_WHITESPACE:1< > . T_WHITESPACE:1< > T_NAME_QUALIFIED:1<A\B> T_DOUBLE_COLON:1<::> T_STRING:1<C> T_WHITESPACE:1< > T_AMPERSAND_NOT_FOLLOWED_BY_VAR_OR_VARARG:1<&> T_WHITESPACE:1< > T_AMPERSAND_FOLLOWED_BY_VAR_OR_VARARG:1<&> T_VARIABLE:1<$f> ; |
T_OPEN_TAG:1<<?php > T_START_HEREDOC:1<<<<E\n> T_ENCAPSED_AND_WHITESPACE:2<  x > T_VARIABLE:2<$y> T_ENCAPSED_AND_WHITESPACE:2<\n> T_END_HEREDOC:3<  E> ; T_WHITESPACE:3<\n> T_YIELD_FROM:4<yield\nfrom> T_WHITESPACE:5< > T_PRIVATE_SET:5<private(set)> T_WHITESPACE:5< > T_ENUM:5<enum> T_WHITESPACE:5< > T_STRING:5<A> |
T_OPEN_TAG:1<<?php > T_HALT_COMPILER:1<__halt_compiler> ( ) ; T_INLINE_HTML:1< <?php $rest> |
T_OPEN_TAG:1<<?php > T_STRING:1<A> T_DOUBLE_COLON:1<::> T_LIST:1<list> ( ) ; T_WHITESPACE:1< > T_COMMENT:1</* open> |
T_OPEN_TAG:1<<?php > T_STRING:1<A> T_DOUBLE_COLON:1<::> T_STRING:1<list> ( T_STRING:1<class> : T_WHITESPACE:1< > T_LNUMBER:1<1> ) ; |
syntax error, unexpected integer "1" at 2
T_DOUBLE_COLON UNKNOWN
