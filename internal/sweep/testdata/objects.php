<?php
// Objects of each class: in working order, constructed from edge values, or never constructed.

function document(): DOMDocument {
    $document = new DOMDocument;
    $document->loadXML(XML);
    return $document;
}

/** Nodes of one case mostly share their document. */
function node(string $path): object {
    $document = array_find(State::$victims, fn($victim) => $victim instanceof DOMDocument) ?? State::$victims[] = document();
    return new DOMXPath($document)->query($path)->item(0);
}

function filled(object $container, string $method): object {
    foreach ([aString(), new Meddler, 3, new Meddler] as $i => $item) {
        $method == 'pair' ? $container->insert($item, $item) : $container->$method($item);
    }
    return $container;
}

function database(string $class): object {
    $database = new $class($class == 'SQLite3' ? ':memory:' : 'sqlite::memory:');
    $database->exec("CREATE TABLE t (a, b); INSERT INTO t VALUES (1, 'x'), (2.5, NULL)");
    $database->createFunction('f', aCallable());
    return State::$victims[] = $database;
}

function makers(): array {
    static $makers = [
        'Meddler' => static function () { return new Meddler; },
        'stdClass' => static function () { return (object) anArray(1); },
    ];
    return count($makers) > 2 ? $makers : $makers += [
        'Closure' => aCallable(...),
        'Generator' => fn() => new Meddler()->getIterator(),
        'Fiber' => fn() => new Fiber(function () { meddle(); Fiber::suspend(); meddle(); }),
        'WeakReference' => fn() => WeakReference::create(new Meddler),
        'WeakMap' => function () { $map = new WeakMap; $map[State::$victims[] = new Meddler] = new Meddler; return $map; },
        'Exception' => fn() => new Exception('m', 1, new Error),
        'RoundingMode' => fn() => pick(RoundingMode::cases()),
        'ArrayObject' => fn() => new ArrayObject(roll(4) ? anArray(1) : new Meddler),
        'ArrayIterator' => fn() => new ArrayIterator(anArray(1)),
        'RecursiveArrayIterator' => fn() => new RecursiveArrayIterator([1, [new Meddler, [3]], 'k' => []]),
        'InternalIterator' => fn() => anObject(pick(['SplFixedArray', 'DatePeriod', 'WeakMap', 'DOMNodeList']))->getIterator(),
        'SplFixedArray' => fn() => SplFixedArray::fromArray([new Meddler, aString(), new Meddler]),
        'SplDoublyLinkedList' => fn() => filled(new SplDoublyLinkedList, 'push'),
        'SplQueue' => fn() => filled(new SplQueue, 'push'),
        'SplMinHeap' => fn() => filled(new SplMinHeap, 'insert'),
        'SplPriorityQueue' => fn() => filled(new SplPriorityQueue, 'pair'),
        'SplObjectStorage' => function () { $set = new SplObjectStorage; $set[new Meddler] = new Meddler; $set[new stdClass] = 1; return $set; },
        'AppendIterator' => function () { $all = new AppendIterator; $all->append(anObject('ArrayIterator')); return $all; },
        'MultipleIterator' => function () { $all = new MultipleIterator; $all->attachIterator(anObject('Generator')); return $all; },
        'SplFileObject' => function () { aResource(); return new SplFileObject('file.txt', 'r+'); },
        'Directory' => fn() => dir('.'),
        'DateTime' => fn() => new DateTime('2020-01-31 Europe/Oslo')->setTimestamp(anInt()),
        'DateTimeImmutable' => fn() => new DateTimeImmutable('2020-01-31')->setDate(anInt(), anInt(), anInt()),
        'DateTimeZone' => fn() => new DateTimeZone(pick(['Europe/Oslo', '+01:00', 'EST'])),
        'DateInterval' => function () { $span = new DateInterval('P1D'); $span->{pick(['y', 'd', 's'])} = anInt(); return $span; },
        'DatePeriod' => fn() => new DatePeriod(new DateTime('2020-01-01'), anObject('DateInterval'), 3),
        'HashContext' => fn() => hash_init(pick(hash_algos())),
        'DeflateContext' => fn() => deflate_init(ZLIB_ENCODING_GZIP),
        'InflateContext' => fn() => inflate_init(ZLIB_ENCODING_DEFLATE),
        'GMP' => fn() => gmp_init(anInt()),
        'BcMath\Number' => fn() => new BcMath\Number(pick(fitting('num'))),
        'Random\Engine\Mt19937' => fn() => new Random\Engine\Mt19937(1),
        'Random\Randomizer' => fn() => new Random\Randomizer(new Random\Engine\Xoshiro256StarStar(1)),
        'PhpToken' => fn() => new PhpToken(anInt(), aString()),
        'DOMDocument' => fn() => node('/'),
        'DOMElement' => fn() => node(pick(['/*', '//a', '//*[2]'])),
        'DOMAttr' => fn() => node('//@*'),
        'DOMText' => fn() => node('//text()'),
        'DOMComment' => fn() => node('//comment()'),
        'DOMNameSpaceNode' => fn() => node('//namespace::p'),
        'DOMDocumentType' => fn() => node('/')->doctype,
        'DOMEntity' => fn() => node('/')->doctype->entities->item(0),
        'DOMNotation' => fn() => node('/')->doctype->notations->item(0),
        'DOMDocumentFragment' => function () { $part = node('/')->createDocumentFragment(); $part->appendXML('<a/>t'); return $part; },
        'DOMNodeList' => fn() => roll(2) ? node('/*')->childNodes : node('/')->getElementsByTagName('*'),
        'DOMNamedNodeMap' => fn() => node('//a')->attributes,
        'DOMXPath' => fn() => new DOMXPath(node('/')),
        'SimpleXMLElement' => function () { $root = simplexml_import_dom(node('/*')); return pick([$root, $root->a, $root->none, $root->attributes(), $root->children()]); },
        'XMLReader' => function () { $reader = XMLReader::fromString(XML); for ($i = roll(6); $i > 0; $i--) $reader->read(); return $reader; },
        'XMLWriter' => function () { $writer = XMLWriter::toMemory(); $writer->startElement('a'); return $writer; },
        'XMLParser' => function () { xml_set_element_handler($parser = xml_parser_create_ns(), aCallable(), aCallable()); return $parser; },
        'SQLite3' => fn() => database('SQLite3'),
        'SQLite3Stmt' => fn() => database('SQLite3')->prepare('SELECT f(a), ? FROM t'),
        'SQLite3Result' => fn() => database('SQLite3')->query('SELECT f(a), b FROM t'),
        'Pdo\Sqlite' => fn() => database('Pdo\Sqlite'),
        'PDOStatement' => fn() => database('Pdo\Sqlite')->query('SELECT f(a), b FROM t'),
        'ReflectionClass' => fn() => new ReflectionClass(pick(fitting('class'))),
        'ReflectionEnum' => fn() => new ReflectionEnum('RoundingMode'),
        'ReflectionEnumBackedCase' => fn() => new ReflectionEnumBackedCase('PropertyHookType', 'Get'),
        'ReflectionFunction' => fn() => new ReflectionFunction(roll(2) ? aCallable() : 'strlen'),
        'ReflectionMethod' => fn() => new ReflectionMethod(pick(['Meddler', 'ArrayObject']), 'count'),
        'ReflectionProperty' => fn() => roll(2) ? new ReflectionProperty('Meddler', 'held') : new ReflectionProperty('Exception', 'trace'),
        'ReflectionParameter' => fn() => new ReflectionParameter('round', roll(3)),
        'ReflectionNamedType' => fn() => new ReflectionParameter('round', 1)->getType(),
        'ReflectionUnionType' => fn() => new ReflectionParameter('round', 0)->getType(),
        'ReflectionAttribute' => fn() => new ReflectionClass('Attribute')->getAttributes()[0],
        'ReflectionExtension' => fn() => new ReflectionExtension('ctype'),
        'ReflectionConstant' => fn() => new ReflectionConstant('E_ALL'),
    ];
}

function unconstructed(string $class): object {
    $reflection = new ReflectionClass($class);
    if (!$reflection->isFinal() && !$reflection->isAbstract() && roll(2)) {
        $child = 'Child' . strtr($class, '\\', '_');
        if (!class_exists($child, false)) eval("#[AllowDynamicProperties] class $child extends $class {}");
        $reflection = new ReflectionClass($child);
    }
    return $reflection->newInstanceWithoutConstructor();
}

function constructed(string $class): object {
    $constructor = new ReflectionClass($class)->getConstructor();
    $arguments = $constructor ? argumentsFor($constructor) : [];
    note("new $class", $arguments);
    return new $class(...$arguments);
}

function anObject(string $type): object {
    static $classes = [], $depth = 0;
    $classes[$type] ??= array_values(array_filter(array_keys(makers()), fn($class) => $type == 'object' || is_a($class, $type, true))) ?: [$type];
    $class = class_exists($type) && roll(2) ? $type : pick($classes[$type]);
    if ($depth > 3) return new Meddler;
    $depth++;
    $object = roll(10) ? null : attempt(fn() => unconstructed($class));
    if ($object) State::$notes[] = "unconstructed $class";
    for ($tries = 0; !$object && $tries < 6; $tries++, $class = pick($classes[$type])) {
        $object = attempt(makers()[$class] ?? fn() => constructed($class));
    }
    $depth--;
    return $object ?? new Meddler;
}
