--TEST--
clearstatcache works in optimized code
--FILE--
<?php
class Growing {
    public $context;
    static int $size = 0;
    function url_stat() { return ['size' => self::$size, 'mode' => 0100644]; }
}
stream_wrapper_register('growing', Growing::class);
$stale = $fresh = 0;
for ($i = 1; $i <= 20000; $i++) {
    Growing::$size = $i;
    $stale += filesize('growing://a') != $i;
    clearstatcache();
    $fresh += filesize('growing://a') == $i;
}
echo "$stale $fresh\n";
--EXPECT--
19999 20000
