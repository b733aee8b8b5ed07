<?php
// Shortest paths on a random graph, with a binary heap written in PHP.
declare(strict_types=1);

final class MinHeap
{
    private array $keys = [];
    private array $items = [];
    private int $size = 0;

    public function isEmpty(): bool { return $this->size === 0; }

    public function push(int $key, int $item): void
    {
        for ($i = $this->size++; $i > 0 && $this->keys[$parent = ($i - 1) >> 1] > $key; $i = $parent) {
            $this->keys[$i] = $this->keys[$parent];
            $this->items[$i] = $this->items[$parent];
        }
        $this->keys[$i] = $key;
        $this->items[$i] = $item;
    }

    public function pop(): array
    {
        $top = [$this->keys[0], $this->items[0]];
        $key = $this->keys[--$this->size];
        $item = $this->items[$this->size];
        for ($i = 0; ($child = 2 * $i + 1) < $this->size; $i = $child) {
            if ($child + 1 < $this->size && $this->keys[$child + 1] < $this->keys[$child]) {
                $child++;
            }
            if ($this->keys[$child] >= $key) {
                break;
            }
            $this->keys[$i] = $this->keys[$child];
            $this->items[$i] = $this->items[$child];
        }
        $this->keys[$i] = $key;
        $this->items[$i] = $item;
        return $top;
    }
}

function distances(array $edges, int $from): array
{
    $best = [$from => 0];
    $heap = new MinHeap();
    $heap->push(0, $from);
    while (!$heap->isEmpty()) {
        [$distance, $node] = $heap->pop();
        if ($distance > $best[$node]) {
            continue;
        }
        foreach ($edges[$node] as $to => $weight) {
            if (!isset($best[$to]) || $distance + $weight < $best[$to]) {
                $best[$to] = $distance + $weight;
                $heap->push($distance + $weight, $to);
            }
        }
    }
    return $best;
}

mt_srand(3);
$edges = [];
for ($node = 0; $node < 5000; $node++) {
    for ($i = 0; $i < 6; $i++) {
        $edges[$node][mt_rand(0, 4999)] = mt_rand(1, 100);
    }
}
$total = 0;
for ($round = 0; $round < ($argv[1] ?? 10) * 22; $round++) {
    $total += array_sum(distances($edges, $round % 5000));
}
echo "total $total\n";
