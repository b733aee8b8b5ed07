--TEST--
The lists of declared classes agree with reflection
--FILE--
<?php
$lists = ['class' => get_declared_classes(), 'interface' => get_declared_interfaces(), 'trait' => get_declared_traits()];
foreach ($lists as $kind => $names) {
    foreach ($names as $name) {
        $class = new ReflectionClass($name);
        if ($class->name !== $name) echo "$name is $class->name\n";
        if ($kind != ($class->isInterface() ? 'interface' : ($class->isTrait() ? 'trait' : 'class'))) echo "$name is no $kind\n";
    }
}
var_dump(in_array('RoundingMode', $lists['class']), in_array('Random\Engine', $lists['interface']));
function takes(Dom\DOMException $e) { return $e instanceof Dom\DOMException; }
for ($i = $n = 0; $i < 5000; $i++) {
    try { throw new DOMException; } catch (Dom\DOMException $e) { $n += takes($e); }
}
echo $n, ' ', new Dom\DOMException()::class, "\n";
--EXPECT--
dom\domexception is DOMException
bool(true)
bool(true)
5000 DOMException
