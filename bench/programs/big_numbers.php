<?php
// Arbitrary-precision naturals as immutable objects over lists of limbs.
declare(strict_types=1);

final class Natural
{
    private const BASE = 1_000_000_000;

    private function __construct(private readonly array $limbs) {}

    public static function of(int $small): self { return new self([$small]); }

    public function plus(self $other): self
    {
        $limbs = [];
        for ($i = $carry = 0; $carry || $i < max(count($this->limbs), count($other->limbs)); $i++) {
            $sum = ($this->limbs[$i] ?? 0) + ($other->limbs[$i] ?? 0) + $carry;
            $carry = (int) ($sum >= self::BASE);
            $limbs[] = $sum - $carry * self::BASE;
        }
        return new self($limbs);
    }

    public function times(self $other): self
    {
        $limbs = array_fill(0, count($this->limbs) + count($other->limbs), 0);
        foreach ($this->limbs as $i => $x) {
            $carry = 0;
            foreach ($other->limbs as $j => $y) {
                $carry += $limbs[$i + $j] + $x * $y;
                $limbs[$i + $j] = $carry % self::BASE;
                $carry = intdiv($carry, self::BASE);
            }
            $limbs[$i + $j + 1] = $carry;
        }
        while (end($limbs) === 0) {
            array_pop($limbs);
        }
        return new self($limbs);
    }

    public function residue(): int { return array_sum($this->limbs) % 999_983; }
}

$check = 0;
for ($round = 0; $round < (int) ($argv[1] ?? 10) * 2; $round++) {
    [$a, $b] = [Natural::of(1), Natural::of(1 + $round)];
    for ($i = 0; $i < 4000; $i++) {
        [$a, $b] = [$b, $a->plus($b)];
        if ($i % 8 === 0) {
            $check += $a->times($b)->residue();
        }
    }
}
echo "check $check\n";
