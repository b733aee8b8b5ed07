<?php
// An entity simulation with interfaces, traits, events and a spatial grid.

interface Behaviour
{
    public function update(Entity $entity, World $world);
}

trait Counts
{
    public static $calls = 0;
    protected function tally() { static::$calls++; }
}

class Drift implements Behaviour
{
    use Counts;

    public function update(Entity $entity, World $world)
    {
        $this->tally();
        $entity->x = fmod($entity->x + $entity->dx + $world->size, $world->size);
        $entity->y = fmod($entity->y + $entity->dy + $world->size, $world->size);
    }
}

class Avoid implements Behaviour
{
    use Counts;

    public function update(Entity $entity, World $world)
    {
        foreach ($world->near($entity) as $other) {
            if ($other !== $entity && abs($other->x - $entity->x) + abs($other->y - $entity->y) < 2) {
                $this->tally();
                [$entity->dx, $entity->dy] = [$entity->dy, -$entity->dx];
                $world->emit('bump', $entity);
            }
        }
    }
}

class Entity
{
    public $bumps = 0;
    public function __construct(public $x, public $y, public $dx, public $dy, public array $behaviours) {}
}

class World
{
    public $size = 200;
    public $entities = [];
    private $grid = [];
    private $listeners = [];

    public function on($event, callable $listener) { $this->listeners[$event][] = $listener; }

    public function emit($event, ...$arguments)
    {
        foreach ($this->listeners[$event] ?? [] as $listener) {
            $listener(...$arguments);
        }
    }

    private function cell(Entity $entity) { return (int) ($entity->x / 10) * 20 + (int) ($entity->y / 10); }

    public function near(Entity $entity) { return $this->grid[$this->cell($entity)] ?? []; }

    public function tick()
    {
        $this->grid = [];
        foreach ($this->entities as $entity) {
            $this->grid[$this->cell($entity)][] = $entity;
        }
        foreach ($this->entities as $entity) {
            foreach ($entity->behaviours as $behaviour) {
                $behaviour->update($entity, $this);
            }
        }
    }
}

mt_srand(4);
$world = new World();
$world->on('bump', function (Entity $entity) { $entity->bumps++; });
for ($i = 0; $i < 2000; $i++) {
    $world->entities[] = new Entity(mt_rand(0, 199), mt_rand(0, 199), mt_rand(-8, 8) / 8, mt_rand(-8, 8) / 8, [new Drift(), new Avoid()]);
}
for ($tick = 0; $tick < ($argv[1] ?? 10) * 55; $tick++) {
    $world->tick();
}
echo 'moves ', Drift::$calls, ' bumps ', array_sum(array_column($world->entities, 'bumps')), "\n";
