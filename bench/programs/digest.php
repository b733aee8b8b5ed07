<?php
// Bit twiddling in static methods: a table-driven checksum and an add-rotate-xor mixer.

class Bits
{
    const MASK = 0xFFFFFFFF;
    private static $table = null;

    public static function rotate($x, $n)
    {
        return (($x << $n) | ($x >> (32 - $n))) & self::MASK;
    }

    public static function checksum($data)
    {
        if (self::$table === null) {
            for ($i = 0; $i < 256; $i++) {
                for ($c = $i, $k = 0; $k < 8; $k++) {
                    $c = $c & 1 ? 0xEDB88320 ^ ($c >> 1) : $c >> 1;
                }
                self::$table[$i] = $c;
            }
        }
        $sum = self::MASK;
        for ($i = 0, $n = strlen($data); $i < $n; $i++) {
            $sum = self::$table[($sum ^ ord($data[$i])) & 255] ^ ($sum >> 8);
        }
        return $sum ^ self::MASK;
    }

    public static function quarter(array &$s, $a, $b, $c, $d)
    {
        $s[$a] = ($s[$a] + $s[$b]) & self::MASK;
        $s[$d] = static::rotate($s[$d] ^ $s[$a], 16);
        $s[$c] = ($s[$c] + $s[$d]) & self::MASK;
        $s[$b] = static::rotate($s[$b] ^ $s[$c], 12);
    }

    public static function block($seed)
    {
        $s = range($seed, $seed + 15);
        for ($round = 0; $round < 20; $round++) {
            for ($i = 0; $i < 4; $i++) {
                self::quarter($s, $i, 4 + ($i + $round) % 4, 8 + $i, 12 + $i);
            }
        }
        return pack('V*', ...$s);
    }
}

$sum = 1;
for ($i = 0; $i < ($argv[1] ?? 10) * 13000; $i++) {
    $sum = Bits::checksum(Bits::block($sum >> 4));
}
echo "sum $sum\n";
