<?php
// Runs a case in an empty directory, with warnings that do not name it.
$dir = sys_get_temp_dir() . "/case" . bin2hex(random_bytes(6)); mkdir($dir); chdir($dir);
set_error_handler(function ($level, $message) use ($dir) { echo "[", str_replace([realpath($dir), $dir], "DIR", $message), "]\n"; });
function show(...$values) { echo json_encode($values, JSON_UNESCAPED_SLASHES | JSON_PRESERVE_ZERO_FRACTION), "\n"; }
function attempt(callable $f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
function remove(string $path) {
    if (is_link($path) || !is_dir($path)) return unlink($path);
    foreach (array_diff(scandir($path), [".", ".."]) as $name) remove("$path/$name");
    rmdir($path);
}
register_shutdown_function(function () use ($dir) { chdir("/"); remove($dir); });
