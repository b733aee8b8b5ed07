--TEST--
An alias with a computed name holds for code that is compiled later
--FILE--
<?php
class A { const K = 1; static function make() { return new static; } }
class B {}
$n = strlen(str_repeat('x', 7));
var_dump(class_alias('A', "Late$n"), @class_alias('B', "late$n"), class_alias('B', "\\Deep\\Other$n"), @class_alias('A', ucfirst('arrayObject')));
eval('class C {}');
class_alias('C', "Third$n");
echo implode(' ', array_slice(get_declared_classes(), -6)), "\n";
var_dump(class_exists("LATE$n"), is_a(new A, "late$n"), is_subclass_of(new B, "late$n"), (new ReflectionClass("deep\\other$n"))->name);
$test = eval("return function (Late$n \$a, \$b) { return [\$a instanceof Late$n, \$b instanceof Late$n, \$b instanceof Deep\\Other$n, Late$n::K]; };");
for ($i = 0; $i < 20000; $i++) $result = $test(new A, new B);
echo json_encode($result), "\n";
eval("class Child extends Third$n {}");
echo get_parent_class('Child'), "\n";
var_dump(@class_alias('B', "Late$n"));
--EXPECT--
bool(true)
bool(false)
bool(true)
bool(false)
A B late7 deep\other7 C third7
bool(true)
bool(true)
bool(false)
string(1) "B"
[true,false,true,1]
C
bool(false)
