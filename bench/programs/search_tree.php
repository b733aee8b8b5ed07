<?php
// A height-balanced search tree with string keys, and a recursive walk over it.
declare(strict_types=1);

final class Tree
{
    public ?Tree $left = null;
    public ?Tree $right = null;
    public int $height = 1;

    public function __construct(public readonly string $key, public int $count = 1) {}

    public static function insert(?self $node, string $key): self
    {
        if ($node === null) {
            return new self($key);
        }
        $order = strcmp($key, $node->key);
        if ($order < 0) {
            $node->left = self::insert($node->left, $key);
        } elseif ($order > 0) {
            $node->right = self::insert($node->right, $key);
        } else {
            $node->count++;
        }
        return $node->balanced();
    }

    private function lean(): int { return ($this->left?->height ?? 0) - ($this->right?->height ?? 0); }

    private function measured(): self
    {
        $this->height = 1 + max($this->left?->height ?? 0, $this->right?->height ?? 0);
        return $this;
    }

    private function rotated(bool $toRight): self
    {
        if ($toRight) {
            [$top, $this->left] = [$this->left, $this->left->right];
            $top->right = $this->measured();
        } else {
            [$top, $this->right] = [$this->right, $this->right->left];
            $top->left = $this->measured();
        }
        return $top->measured();
    }

    private function balanced(): self
    {
        $lean = $this->lean();
        if ($lean > 1 && $this->left->lean() < 0) {
            $this->left = $this->left->rotated(false);
        } elseif ($lean < -1 && $this->right->lean() > 0) {
            $this->right = $this->right->rotated(true);
        }
        return abs($lean) > 1 ? $this->rotated($lean > 0) : $this->measured();
    }

    public function weight(int $depth): int
    {
        return $this->count * $depth + ($this->left?->weight($depth + 1) ?? 0) + ($this->right?->weight($depth + 1) ?? 0);
    }
}

$total = 0;
for ($round = 0; $round < (int) ($argv[1] ?? 10) * 13; $round++) {
    $root = null;
    for ($i = 0; $i < 5000; $i++) {
        $root = Tree::insert($root, 'k' . ($i * 7919 + $round) % 3001);
    }
    $total += $root->weight(1);
}
echo "weight $total\n";
