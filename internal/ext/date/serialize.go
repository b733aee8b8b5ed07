package date

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/ext/date/civil"
	"github.com/tusker-php/tusker/internal/ext/members"
	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

// A state is shown and serialized as properties that its object does not have.
type state interface {
	describe(r record)
}

// shownProperties puts the state after the object's own properties.
func shownProperties(m *vm.VM, o *value.Object, purpose vm.Purpose) *value.Array {
	s, ok := m.Lookup(o.State).(state)
	switch s.(type) {
	case *dateTime, *timeZone:
		ok = purpose != vm.ForVars
	}
	if !ok {
		return nil
	}
	r := record{m, m.StoredProperties(o)}
	s.describe(r)
	return r.Array
}

//php:method DateTime public function __serialize(): array
//php:method DateTimeImmutable public function __serialize(): array
//php:method DateTimeZone public function __serialize(): array
//php:method DateInterval public function __serialize(): array
//php:method DatePeriod public function __serialize(): array
func serialize(m *vm.VM, this *value.Object) (*value.Array, error) {
	s, ok := m.Lookup(this.State).(state)
	if !ok {
		return nil, uninitialized(m, vm.ClassOf(this))
	}
	r, own := newRecord(m), m.StoredProperties(this)
	defer m.ReleaseArray(own)
	s.describe(r)
	for key, slot := range own.Entries() {
		if r.Find(key) == nil {
			m.Set(r.Array, key, slot.Copy())
		}
	}
	return r.Array, nil
}

// restore sets the state of o from data for the running method's class, and gives the keys that belong to the state.
func restore(m *vm.VM, o *value.Object, data *value.Array) (keys []string, err error) {
	class, ok := m.Frame().Func().Scope.DisplayName(), false
	switch class {
	case "DateInterval":
		return intervalKeys[:], restoreInterval(m, o, data)
	case "DatePeriod":
		keys, ok = periodKeys[:], restorePeriod(m, o, data)
	case "DateTimeZone":
		keys, ok = timeKeys[1:], restoreZone(m, o, data)
	default:
		keys, ok = timeKeys[:], restoreTime(m, o, data)
	}
	if !ok {
		return nil, m.Throw("Error", "Invalid serialization data for %s object", class)
	}
	return keys, nil
}

//php:method DateTime public function __unserialize(array $data): void
//php:method DateTimeImmutable public function __unserialize(array $data): void
//php:method DateTimeZone public function __unserialize(array $data): void
//php:method DateInterval public function __unserialize(array $data): void
//php:method DatePeriod public function __unserialize(array $data): void
func unserialize(m *vm.VM, this *value.Object, data *value.Array) error {
	keys, err := restore(m, this, data)
	if err != nil {
		return err
	}
	return members.Restore(m, this, data, func(key value.Value) bool { return !key.IsString() || slices.Contains(keys, key.View()) })
}

//php:method DateTime #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
//php:method DateTimeImmutable #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
//php:method DateTimeZone #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
//php:method DateInterval #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
//php:method DatePeriod #[\Deprecated(since: '8.5', message: 'this method is obsolete, as serialization hooks are provided by __unserialize() and __serialize()')] public function __wakeup(): ~void
func wakeup(m *vm.VM, this *value.Object) error {
	data := m.Properties(this, vm.ForVars)
	defer m.ReleaseArray(data)
	_, err := restore(m, this, data)
	return err
}

//php:method DateTime public static function __set_state(array $array): ~DateTime
//php:method DateTimeImmutable public static function __set_state(array $array): ~DateTimeImmutable
//php:method DateTimeZone public static function __set_state(array $array): ~DateTimeZone
//php:method DateInterval public static function __set_state(array $array): ~DateInterval
//php:method DatePeriod public static function __set_state(array $array): ~DatePeriod
func fromExport(m *vm.VM, data *value.Array) (*value.Object, error) {
	o, err := m.Instantiate(m.Frame().Func().Scope)
	if err == nil {
		_, err = restore(m, o, data)
	}
	return o, err
}

var timeKeys = [...]string{"date", "timezone_type", "timezone"}

func (t *dateTime) describe(r record) {
	r.set("date", formatted(r.m, &t.Time, "x-m-d H:i:s.u").Value())
	(&timeZone{t.TZ}).describe(r)
}

func (z *timeZone) describe(r record) {
	r.int("timezone_type", int64(z.Kind))
	r.string("timezone", z.Name())
}

func savedZone(data *value.Array) (kind civil.ZoneKind, name string, ok bool) {
	k, n := data.GetStr("timezone_type"), data.GetStr("timezone")
	if !k.IsInt() || k.Int() < 1 || k.Int() > 3 || !n.IsString() {
		return 0, "", false
	}
	return civil.ZoneKind(k.Int()), n.View(), true
}

func restoreTime(m *vm.VM, o *value.Object, data *value.Array) bool {
	kind, name, ok := savedZone(data)
	text := data.GetStr("date")
	if !ok || !text.IsString() || strings.Contains(name+text.View(), "\x00") {
		return false
	}
	var p civil.Parsed
	var zone *civil.TimeZone
	if kind != civil.NamedZone {
		parse(m, &p, text.View()+" "+name)
	} else if z := civil.LoadZone(name); z != nil {
		parseOrNow(m, &p, text.View())
		zone = new(civil.Named(z))
	} else {
		return false
	}
	t := complete(m, &p, zone)
	if t != nil {
		setState(m, o, t)
	}
	return t != nil
}

func restoreZone(m *vm.VM, o *value.Object, data *value.Array) bool {
	_, name, ok := savedZone(data)
	if !ok {
		return false
	}
	z, _ := parseZone(name)
	if z != nil {
		setState(m, o, z)
	}
	return z != nil
}
