--TEST--
Code that eval ran once leaves traces and results that outlive it
--FILE--
<?php
class Host
{
    private $base = 10;
    function fail($n) { throw new Exception("e$n"); }
    function run($code) { return eval($code); }
}
$host = new Host;
$kept = [];
for ($n = 0; $n < 2000; $n++) {
    $result = $host->run("try { return $n % 500 ? \$this->base + $n : \$this->fail($n); } catch (Exception \$e) { return \$e; }");
    if (is_object($result)) $kept[] = $result;
}
echo $result, "\n";
foreach ($kept as $e) echo $e->getMessage(), ' ', implode(',', array_column($e->getTrace(), 'function')), ' ', $e->getTrace()[0]['line'], "\n";
echo $host->run('for ($i = $s = 0; $i < 100000; $i++) $s += strlen("$i") + $this->base; return $s;'), "\n";
--EXPECT--
2009
e0 fail,eval,run 1
e500 fail,eval,run 1
e1000 fail,eval,run 1
e1500 fail,eval,run 1
1488890
