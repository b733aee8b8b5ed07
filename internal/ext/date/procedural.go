package date

import (
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// The functions here are other spellings of methods.

//php:func date_create(string $datetime = "now", ?DateTimeZone $timezone = null): DateTime|false
func dateCreate(m *vm.VM, text string, zone *value.Object) (*value.Object, error) {
	return timeFromText(m, mutableClass.in(m), text, zone)
}

//php:func date_create_from_format(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTime|false
func dateCreateFromFormat(m *vm.VM, layout string, text vm.Path, zone *value.Object) (*value.Object, error) {
	return timeFromLayout(m, mutableClass.in(m), layout, text, zone)
}

//php:func date_create_immutable(string $datetime = "now", ?DateTimeZone $timezone = null): DateTimeImmutable|false
func dateCreateImmutable(m *vm.VM, text string, zone *value.Object) (*value.Object, error) {
	return timeFromText(m, immutableClass.in(m), text, zone)
}

//php:func date_create_immutable_from_format(string $format, string $datetime, ?DateTimeZone $timezone = null): DateTimeImmutable|false
func dateCreateImmutableFromFormat(m *vm.VM, layout string, text vm.Path, zone *value.Object) (*value.Object, error) {
	return timeFromLayout(m, immutableClass.in(m), layout, text, zone)
}

//php:func date_format(DateTimeInterface $object, string $format): string
func dateFormat(m *vm.VM, o *value.Object, layout string) (*value.String, error) {
	return format(m, o, layout)
}

//php:func date_modify(DateTime $object, string $modifier): DateTime|false
func dateModify(m *vm.VM, o *value.Object, text string) (*value.Object, error) {
	return modify(m, o, text)
}

//php:func date_add(DateTime $object, DateInterval $interval): DateTime
func dateAdd(m *vm.VM, o *value.Object, by *value.Object) (*value.Object, error) {
	return add(m, o, by)
}

//php:func date_sub(DateTime $object, DateInterval $interval): DateTime
func dateSub(m *vm.VM, o *value.Object, by *value.Object) (*value.Object, error) {
	return sub(m, o, by)
}

//php:func date_timezone_get(DateTimeInterface $object): DateTimeZone|false
func dateTimezoneGet(m *vm.VM, o *value.Object) (*value.Object, error) {
	return getTimezone(m, o)
}

//php:func date_timezone_set(DateTime $object, DateTimeZone $timezone): DateTime
func dateTimezoneSet(m *vm.VM, o *value.Object, zone *value.Object) (*value.Object, error) {
	return setTimezone(m, o, zone)
}

//php:func date_offset_get(DateTimeInterface $object): int
func dateOffsetGet(m *vm.VM, o *value.Object) (int64, error) {
	return getOffset(m, o)
}

//php:func date_diff(DateTimeInterface $baseObject, DateTimeInterface $targetObject, bool $absolute = false): DateInterval
func dateDiff(m *vm.VM, o *value.Object, target *value.Object, absolute bool) (*value.Object, error) {
	return diff(m, o, target, absolute)
}

//php:func date_time_set(DateTime $object, int $hour, int $minute, int $second = 0, int $microsecond = 0): DateTime
func dateTimeSet(m *vm.VM, o *value.Object, hour, minute, second, micro int64) (*value.Object, error) {
	return setTime(m, o, hour, minute, second, micro)
}

//php:func date_date_set(DateTime $object, int $year, int $month, int $day): DateTime
func dateDateSet(m *vm.VM, o *value.Object, year, month, day int64) (*value.Object, error) {
	return setDate(m, o, year, month, day)
}

//php:func date_isodate_set(DateTime $object, int $year, int $week, int $dayOfWeek = 1): DateTime
func dateIsodateSet(m *vm.VM, o *value.Object, year, week, weekday int64) (*value.Object, error) {
	return setISODate(m, o, year, week, weekday)
}

//php:func date_timestamp_set(DateTime $object, int $timestamp): DateTime
func dateTimestampSet(m *vm.VM, o *value.Object, unix int64) (*value.Object, error) {
	return setTimestamp(m, o, unix)
}

//php:func date_timestamp_get(DateTimeInterface $object): int
func dateTimestampGet(m *vm.VM, o *value.Object) (int64, error) {
	return getTimestamp(m, o)
}

//php:func timezone_name_get(DateTimeZone $object): string
func timezoneNameGet(m *vm.VM, o *value.Object) (string, error) {
	return zoneName(m, o)
}

//php:func timezone_offset_get(DateTimeZone $object, DateTimeInterface $datetime): int
func timezoneOffsetGet(m *vm.VM, o *value.Object, at *value.Object) (int64, error) {
	return zoneOffset(m, o, at)
}

//php:func timezone_transitions_get(DateTimeZone $object, int $timestampBegin = PHP_INT_MIN, int $timestampEnd = 2147483647): array|false
func timezoneTransitionsGet(m *vm.VM, o *value.Object, begin, end int64) (*value.Array, error) {
	return zoneTransitions(m, o, begin, end)
}

//php:func timezone_location_get(DateTimeZone $object): array|false
func timezoneLocationGet(m *vm.VM, o *value.Object) (*value.Array, error) {
	return zoneLocation(m, o)
}

//php:func date_interval_format(DateInterval $object, string $format): string
func dateIntervalFormat(m *vm.VM, o *value.Object, layout string) (string, error) {
	return formatInterval(m, o, layout)
}
