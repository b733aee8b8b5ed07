--TEST--
DatePeriod yields its dates
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
$start = new DateTimeImmutable('2024-01-31 UTC');
foreach ([2, $start->modify('+3 days')] as $end) {
    for ($options = 0; $options < 4; $options++) {
        $period = new DatePeriod($start, new DateInterval('P1D'), $end, $options);
        foreach ($period as $i => $day) echo "$i:", $day->format('d ');
        attempt(fn() => [$period->recurrences, $period->getRecurrences(), $period->current->format('d')]);
    }
}
$period = DatePeriod::createFromISO8601String('R2/2020-05-01T10:00:00Z/PT36H');
foreach (unserialize(serialize($period))->getIterator() as $day) echo $day->format('c '), $day::class, "\n";
attempt(fn() => $period);
attempt(fn() => $period->end = null);
attempt(fn() => new DatePeriod($start, new DateInterval('P1D'), 0));
--EXPECT--
0:31 1:01 2:02 [3,2,"03"]
0:01 1:02 [2,2,"03"]
0:31 1:01 2:02 3:03 [4,2,"04"]
0:01 1:02 2:03 [3,2,"04"]
0:31 1:01 2:02 [1,null,"03"]
0:01 1:02 [0,null,"03"]
0:31 1:01 2:02 3:03 [2,null,"04"]
0:01 1:02 2:03 [1,null,"04"]
2020-05-01T10:00:00+00:00 DateTimeImmutable
2020-05-02T22:00:00+00:00 DateTimeImmutable
2020-05-04T10:00:00+00:00 DateTimeImmutable
{"start":{"date":"2020-05-01 10:00:00.000000","timezone_type":1,"timezone":"+00:00"},"current":null,"end":null,"interval":{"y":0,"m":0,"d":0,"h":36,"i":0,"s":0,"f":0,"invert":0,"days":false,"from_string":false},"recurrences":3,"include_start_date":true,"include_end_date":false}
Error: Cannot modify readonly property DatePeriod::$end
DateMalformedPeriodStringException: DatePeriod::__construct(): Recurrence count must be greater or equal to 1 and lower than 2147483640
