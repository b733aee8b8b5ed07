--TEST--
Buffers nest, flush in chunks and obey their flags
--FILE--
<?php
ob_start(fn($text, $mode) => "<$mode:$text>", 4);
echo 'ab'; echo 'cde'; echo 'f'; ob_flush(); echo 'g'; ob_clean();
ob_start(); echo 'inner'; $status = ob_get_status(); $inner = ob_get_clean();
echo 'h'; ob_end_flush();
echo "\n", $inner, json_encode($status), "\n";
ob_start(fn() => false); echo "unchanged\n"; ob_end_flush();
var_dump(ob_end_clean(), ob_get_length(), ob_start('missing'));
ob_start(null, 0, PHP_OUTPUT_HANDLER_FLUSHABLE);
var_dump(ob_clean(), ob_end_flush(), ob_list_handlers());
--EXPECTF--
<1:abcde><4:f><8:h>
inner{"name":"default output handler","type":0,"flags":112,"level":1,"chunk_size":0,"buffer_size":16384,"buffer_used":5}
unchanged

Notice: ob_end_clean(): Failed to delete buffer. No buffer to delete in %s on line 8

Warning: ob_start(): function "missing" not found or invalid function name in %s on line 8

Notice: ob_start(): Failed to create buffer in %s on line 8
bool(false)
bool(false)
bool(false)

Notice: ob_clean(): Failed to delete buffer of default output handler (0) in %s on line 10

Notice: ob_end_flush(): Failed to send buffer of default output handler (0) in %s on line 10
bool(false)
bool(false)
array(1) {
  [0]=>
  string(22) "default output handler"
}
