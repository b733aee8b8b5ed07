--TEST--
Calendars convert through Julian day numbers
--FILE--
<?php
function attempt(callable $f) {
    try { $r = $f(); echo is_scalar($r) || $r instanceof Stringable || $r instanceof GMP ? var_export(is_object($r) ? "$r" : $r, true) : json_encode($r), "\n"; }
    catch (Throwable $e) { echo $e::class, ": ", $e->getMessage(), "\n"; }
}
$all = '';
for ($day = -3; $day < 2600000; $day += 997) {
    foreach ([CAL_GREGORIAN, CAL_JULIAN, CAL_JEWISH, CAL_FRENCH] as $calendar) {
        $d = cal_from_jd($day, $calendar);
        $all .= json_encode($d) . ($d['month'] ? cal_to_jd($calendar, $d['month'], $d['day'], $d['year']) . cal_days_in_month($calendar, $d['month'], $d['year']) : '');
    }
    $all .= jdmonthname($day, $day % 7) . jddayofweek($day, $day % 3) . ($day > 347997 ? jdtojewish($day, true, $day & 14) : '');
}
for ($year = 1; $year < 2500; $year++) $all .= easter_days($year, $year % 4) . jewishtojd(6, 1, $year) . jewishtojd(7, 1, $year);
echo hash('md5', $all . json_encode(cal_info())), "\n";
attempt(fn() => [jdtogregorian(2460000), jdtojulian(1), jdtofrench(2380000), gregoriantojd(11, 24, -4714), juliantojd(1, 1, -4713), frenchtojd(13, 5, 14), jdtounix(2440590)]);
attempt(fn() => cal_days_in_month(CAL_GREGORIAN, 13, 2000));
attempt(fn() => cal_info(4));
attempt(fn() => jdtounix(1));
--EXPECT--
a342841b0939a4c2a4dd8ff874ac30f0
["2\/24\/2023","1\/2\/-4713","5\/23\/12",0,0,2380952,172800]
ValueError: Invalid date
ValueError: cal_info(): Argument #1 ($calendar) must be a valid calendar ID
ValueError: jday must be between 2440588 and 106751993607888
