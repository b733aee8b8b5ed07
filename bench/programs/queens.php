<?php
// Backtracking: counts the placements of queens, with state in an object.

class Board
{
    public $solutions = 0;
    private $columns = [];
    private $rising = [];
    private $falling = [];

    public function __construct(private $size) {}

    public function place($row)
    {
        if ($row == $this->size) {
            $this->solutions++;
            return;
        }
        for ($column = 0; $column < $this->size; $column++) {
            if (empty($this->columns[$column]) && empty($this->rising[$row + $column]) && empty($this->falling[$row - $column])) {
                $this->mark($row, $column, true);
                $this->place($row + 1);
                $this->mark($row, $column, false);
            }
        }
    }

    private function mark($row, $column, $taken)
    {
        $this->columns[$column] = $this->rising[$row + $column] = $this->falling[$row - $column] = $taken;
    }
}

$total = 0;
for ($round = 0; $round < ($argv[1] ?? 10) * 9; $round++) {
    $board = new Board(8 + $round % 3);
    $board->place(0);
    $total += $board->solutions;
}
echo "solutions $total\n";
