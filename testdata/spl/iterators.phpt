--TEST--
Iterators over iterators
--FILE--
<?php
function show(...$values) { foreach ($values as $v) echo json_encode($v), " "; echo "\n"; }
function attempt($f) { try { show($f()); } catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; } }
function pairs($it) { $out = []; foreach ($it as $k => $v) $out[] = $k . '=' . json_encode($v); return implode(' ', $out); }
$tree = ['a' => 1, 'b' => ['c' => 2, 'd' => ['e' => 3], 'f' => []], 'g' => 4];
$flat = fn() => new ArrayIterator(['x' => 'a1', 'y' => 'b', 'z' => 'c3']);
foreach ([0, 1, 2] as $mode) echo pairs(new RecursiveIteratorIterator(new RecursiveArrayIterator($tree), $mode)), "\n";
echo pairs(new class(new RecursiveArrayIterator($tree)) extends RecursiveIteratorIterator {
    function beginChildren(): void { echo '<', $this->getDepth(); }
    function endChildren(): void { echo $this->getDepth(), '>'; }
}), "\n";
echo implode("\n", iterator_to_array(new RecursiveTreeIterator(new RecursiveArrayIterator($tree)))), "\n";
$append = new AppendIterator; $append->append(new EmptyIterator); $append->append($flat()); $append->append((fn() => yield 9)());
$multiple = new MultipleIterator(MultipleIterator::MIT_KEYS_ASSOC); $multiple->attachIterator($flat(), 'l'); $multiple->attachIterator(new ArrayIterator([1]), 'r');
foreach ([$append, new LimitIterator(new InfiniteIterator($flat()), 2, 4), new NoRewindIterator($flat()), new IteratorIterator(new ArrayObject([1])),
    new CallbackFilterIterator($flat(), fn($v, $k) => $k !== 'y'), new RegexIterator($flat(), '/\d/', RegexIterator::GET_MATCH), new ParentIterator(new RecursiveArrayIterator($tree)),
    new RecursiveIteratorIterator(new RecursiveCallbackFilterIterator(new RecursiveArrayIterator($tree), fn($v) => $v !== 2))] as $it) echo pairs($it), "\n";
$caching = new CachingIterator($flat(), CachingIterator::FULL_CACHE);
foreach ($caching as $v) echo $v, $caching->hasNext() ? ',' : "\n";
show($caching['y'], $caching->getCache(), iterator_to_array($multiple, false), iterator_count($flat()), iterator_apply($flat(), fn() => false));
attempt(fn() => (new LimitIterator($flat(), 1, 1))->seek(2));
attempt(fn() => new RegexIterator($flat(), '/(/'));
attempt(fn() => (new class extends IteratorIterator { function __construct() {} })->rewind());
--EXPECT--
a=1 c=2 e=3 g=4
a=1 b={"c":2,"d":{"e":3},"f":[]} c=2 d={"e":3} e=3 f=[] g=4
a=1 c=2 e=3 d={"e":3} f=[] b={"c":2,"d":{"e":3},"f":[]} g=4
<1<22><22>1>a=1 c=2 e=3 g=4
|-1
|-Array
| |-2
| |-Array
| | \-3
| \-Array
\-4
x="a1" y="b" z="c3" 0=9
z="c3" x="a1" y="b" z="c3"
x="a1" y="b" z="c3"
0=1
x="a1" z="c3"
x=["1"] z=["3"]
b={"c":2,"d":{"e":3},"f":[]}
a=1 e=3 g=4
a1,b,c3
"b" {"x":"a1","y":"b","z":"c3"} [{"l":"a1","r":1},{"l":"b","r":null},{"l":"c3","r":null}] 3 1 
OutOfBoundsException: Cannot seek to 2 which is behind offset 1 plus count 1
InvalidArgumentException: RegexIterator::__construct(): Compilation failed: missing closing parenthesis at offset 1
Error: The object is in an invalid state as the parent constructor was not called
