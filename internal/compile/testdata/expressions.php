<?php
namespace App;
use Lib\{Box, function pack as wrap};
function order($a, $i) { return $a[f()][$i + 1]->p; }
function writes($a) { $a[0][] = $a; $a->n++; $a[f()] ??= 1; }
function text($a, $b) { return "x{$a}y{$b->c}" . 'p' . 'q' . $a; }
function lists($a, $b) { [$a, $b] = [$b, $a]; ['k' => [, &$c]] = $a; return ['x' => $a, 'y' => f()]; }
function calls($a) { wrap($a->b, 1); $a?->m(...$a, n: 2); return new Box($a |> \strlen(...)); }
function choices($a) { return match ($a) { 1, 'one' => $a ?? LIMIT, default => $a !== null && !\is_int($a) }; }
function closures($a) { return fn($b = [1, 2]) => $a + $b; }
