--TEST--
A suspended fiber that only its own frames hold is collected in every tier
--FILE--
<?php
class Token
{
    public function __construct(public $fiber, private int $n) {}
    public function take($value) {}
    public function __destruct() { echo "free $this->n\n"; }
}
function pause() { return Fiber::suspend(); }
for ($n = 0; $n < 4; $n++) {
    new Fiber(function () use ($n) {
        $local = new Token(Fiber::getCurrent(), $n);
        new Token(Fiber::getCurrent(), $n)->take(pause());
    })->start();
    gc_collect_cycles();
    echo "collected\n";
}
--EXPECT--
free 0
free 0
collected
free 1
free 1
collected
free 2
free 2
collected
free 3
free 3
collected
