--TEST--
Constants keep their order, names and files, with and without a namespace
--FILE--
<?php
const FIRST = 1;
define('12', 'twelve');
define('Outer\Inner\Name', [1, 2]);
#[Deprecated] const OLD = 3;
eval('const EVALUATED = 4;');
for ($i = 0; $i < 40; $i++) define("N$i", "value $i");
var_dump(@define('N3', 0), @define('outer\INNER\Name', 0), @define('E_ALL', 0), @define('Null', 0), @define('STDIN', 0));
var_dump(define('\Rooted', 1), @define('\Rooted', 2));
echo implode(' ', array_slice(array_keys(get_defined_constants(true)['user']), 0, 7)), "\n";
var_dump(constant('12'), constant('\N39'), \OUTER\inner\Name[1], defined('n39'), @OLD);
foreach (['FIRST', 'outer\inner\Name', 'EVALUATED', '\N0'] as $name) {
    $r = new ReflectionConstant($name);
    echo $r->getName(), ' ', $r->getFileName() === __FILE__ ? 'here' : substr($r->getFileName(), -13), "\n";
}
--EXPECTF--
bool(false)
bool(false)
bool(false)
bool(false)
bool(false)
bool(true)
bool(false)
FIRST 12 Outer\Inner\Name OLD EVALUATED N0 N1
string(6) "twelve"
string(8) "value 39"
int(2)
bool(false)
int(3)
FIRST here
Outer\Inner\Name here
EVALUATED eval()'d code
N0 here
