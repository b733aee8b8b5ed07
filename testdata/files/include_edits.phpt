--TEST--
include sees every edit, also one that keeps the size and the time of modification
--FILE--
<?php
$file = tempnam(sys_get_temp_dir(), 'inc');
$write = function (int $n) use ($file) {
    file_put_contents($file, "<?php return $n;");
    touch($file, 1700000000);
};
foreach ([0, 70000] as $pause) {
    for ($n = 1; $n <= 3; $n++) {
        $write($n);
        usleep($pause);
        echo (include $file), (include $file), ' ';
    }
}
$before = (int) fopen('php://memory', 'r');
include $file;
echo (int) fopen('php://memory', 'r') - $before, "\n";
unlink($file);
var_dump(@include $file);
--EXPECT--
11 22 33 11 22 33 2
bool(false)
