--TEST--
Times, zones and intervals as objects
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
class Unmade extends DateTime { function __construct() {} }
date_default_timezone_set('Europe/Oslo');
$t = new DateTimeImmutable('2024-03-30 12:00:00.25');
foreach ([fn() => $t, fn() => $t->add(new DateInterval('PT24H')), fn() => $t->modify('last day of february next year')->setTime(25, 1), fn() => $t->setISODate(2020, 53, 7),
    fn() => $t->setTimezone(new DateTimeZone('-03:30'))->format(DATE_COOKIE), fn() => $t->diff(new DateTime('1999-12-31 EST')), fn() => [$t < new DateTime('2025-01-01'), $t == clone $t],
    fn() => serialize($t), fn() => unserialize(serialize([$t, $t->getTimezone(), DateInterval::createFromDateString('3 weekdays')])), fn() => DateTime::createFromTimestamp(-1.5),
    fn() => $t->getTimezone()->getTransitions(2140000000, 2170000000), fn() => DateTimeZone::listIdentifiers(DateTimeZone::PER_COUNTRY, 'NZ'), fn() => timezone_name_from_abbr('', 3600, 0),
    fn() => [DateTime::createFromFormat('Y-m-d', '2023-02-x'), DateTime::getLastErrors()], fn() => date_parse('next friday 10:30 +0200'), fn() => date_sun_info(1700000000, 70, 20),
    fn() => [mktime(1, 2, 3, 14, 35, 99), gmdate('c', 86400), idate('z', 1700000000), getdate(1700000000), localtime(1690000000)],
    fn() => new DateTime('tea time'), fn() => new DateTimeZone('Mars/Base'), fn() => new DateInterval('P1H'), fn() => $t->setMicrosecond(-1),
    fn() => (new Unmade)->getTimestamp()] as $f) attempt($f);
$interval = new DateInterval('P1W2D');
$interval->d += 3;
$interval->h++;
$interval->f = 0.5;
attempt(fn() => [$interval, isset($interval->days), empty($interval->y)]);
--EXPECT--
{"date":"2024-03-30 12:00:00.250000","timezone_type":3,"timezone":"Europe\/Oslo"}
{"date":"2024-03-31 13:00:00.250000","timezone_type":3,"timezone":"Europe\/Oslo"}
{"date":"2025-03-01 01:01:00.000000","timezone_type":3,"timezone":"Europe\/Oslo"}
{"date":"2021-01-03 12:00:00.250000","timezone_type":3,"timezone":"Europe\/Oslo"}
'Saturday, 30-Mar-2024 07:30:00 GMT-0330'
{"y":24,"m":2,"d":30,"h":6,"i":0,"s":0,"f":0.25,"invert":1,"days":8856,"from_string":false}
[true,true]
'O:17:"DateTimeImmutable":3:{s:4:"date";s:26:"2024-03-30 12:00:00.250000";s:13:"timezone_type";i:3;s:8:"timezone";s:11:"Europe/Oslo";}'
[{"date":"2024-03-30 12:00:00.250000","timezone_type":3,"timezone":"Europe\/Oslo"},{"timezone_type":3,"timezone":"Europe\/Oslo"},{"from_string":true,"date_string":"3 weekdays"}]
{"date":"1969-12-31 23:59:58.500000","timezone_type":1,"timezone":"+00:00"}
[{"ts":2140000000,"time":"2037-10-24T12:26:40+00:00","offset":7200,"isdst":true,"abbr":"CEST"},{"ts":2140045200,"time":"2037-10-25T01:00:00+00:00","offset":3600,"isdst":false,"abbr":"CET"},{"ts":2153350800,"time":"2038-03-28T01:00:00+00:00","offset":7200,"isdst":true,"abbr":"CEST"}]
["Pacific\/Auckland","Pacific\/Chatham"]
'Europe/Paris'
[false,{"warning_count":0,"warnings":[],"error_count":2,"errors":{"8":"A two digit day could not be found"}}]
{"year":false,"month":false,"day":false,"hour":10,"minute":30,"second":0,"fraction":0,"warning_count":0,"warnings":[],"error_count":0,"errors":[],"is_localtime":true,"zone_type":1,"zone":7200,"is_dst":false,"relative":{"year":0,"month":0,"day":0,"hour":0,"minute":0,"second":0,"weekday":5}}
{"sunrise":1699950050,"sunset":1699964875,"transit":1699957462,"civil_twilight_begin":1699944408,"civil_twilight_end":1699970516,"nautical_twilight_begin":1699939537,"nautical_twilight_end":1699975388,"astronomical_twilight_begin":1699935213,"astronomical_twilight_end":1699979711}
[952300923,"1970-01-02T00:00:00+00:00",317,{"seconds":20,"minutes":13,"hours":23,"mday":14,"wday":2,"mon":11,"year":2023,"yday":317,"weekday":"Tuesday","month":"November","0":1700000000},[40,26,6,22,6,123,6,202,1]]
DateMalformedStringException: Failed to parse time string (tea time) at position 0 (t): The timezone could not be found in the database
DateInvalidTimeZoneException: DateTimeZone::__construct(): Unknown or bad timezone (Mars/Base)
DateMalformedIntervalStringException: Unknown or bad format (P1H)
DateRangeError: DateTimeImmutable::setMicrosecond(): Argument #1 ($microsecond) must be between 0 and 999999, -1 given
DateObjectError: Object of type Unmade (inheriting DateTime) has not been correctly initialized by calling parent::__construct() in its constructor
[{"y":0,"m":0,"d":12,"h":1,"i":0,"s":0,"f":0.5,"invert":0,"days":false,"from_string":false},true,true]
