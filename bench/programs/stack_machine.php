<?php
// A bytecode interpreter built on match and a backed enum.
declare(strict_types=1);

enum Op: int
{
    case Push = 0; case Load = 1; case Store = 2; case Add = 3; case Mul = 4;
    case Mod = 5; case Less = 6; case JumpIf = 7; case Dup = 8; case Halt = 9;
}

final class Machine
{
    private array $stack = [];
    private array $registers = [0, 0, 0];
    private int $pc = 0;

    public function run(array $code): int
    {
        while (true) {
            [$op, $operand] = $code[$this->pc++];
            if ($op === Op::Halt) {
                return $this->pop();
            }
            match ($op) {
                Op::Push => $this->stack[] = $operand,
                Op::Load => $this->stack[] = $this->registers[$operand],
                Op::Store => $this->registers[$operand] = $this->pop(),
                Op::Add => $this->stack[] = $this->pop() + $this->pop(),
                Op::Mul => $this->stack[] = $this->pop() * $this->pop(),
                Op::Mod => $this->stack[] = $this->pop() % $operand,
                Op::Less => $this->stack[] = (int) ($this->pop() < $operand),
                Op::JumpIf => $this->pc = $this->pop() ? $operand : $this->pc,
                Op::Dup => $this->stack[] = $this->stack[count($this->stack) - 1],
            };
        }
    }

    private function pop(): int { return array_pop($this->stack); }
}

$steps = (int) ($argv[1] ?? 10) * 150000;
echo 'result ', new Machine()->run([
    [Op::Load, 1], [Op::Push, 31], [Op::Mul, 0], [Op::Load, 0], [Op::Add, 0], [Op::Mod, 1000003], [Op::Store, 1],
    [Op::Load, 0], [Op::Push, 1], [Op::Add, 0], [Op::Dup, 0], [Op::Store, 0], [Op::Less, $steps], [Op::JumpIf, 0],
    [Op::Load, 1], [Op::Halt, 0],
]), "\n";
