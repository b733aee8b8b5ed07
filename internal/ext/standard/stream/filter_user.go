package stream

import (
	"slices"
	"strings"

	"github.com/tusker-php/tusker/internal/value"
	"github.com/tusker-php/tusker/internal/vm"
)

type userFilterClass struct{ pattern, class string }

//php:func stream_filter_register(string $filter_name, string $class): bool
func filterRegister(m *vm.VM, name, class string) (bool, error) {
	switch {
	case name == "":
		return false, m.ValueError(1, "must be a non-empty string")
	case class == "":
		return false, m.ValueError(2, "must be a non-empty string")
	case slices.ContainsFunc(factories(m), func(f FilterFactory) bool { return f.Pattern == name }):
		return false, nil
	}
	r := requests.Get(m)
	r.userFilters = append(r.userFilters, userFilterClass{strings.Clone(name), strings.Clone(class)})
	return true, nil
}

// setProperty takes v and assigns it to a property, whatever its visibility.
func setProperty(m *vm.VM, o *value.Object, name string, v value.Value) {
	_ = m.WriteProperty(o, value.Intern(name), vm.ClassOf(o), v)
	m.Release(v)
}

// callIfExists calls a method that a class may lack or serve through __call. The
// result is Undef if it threw or there is no such method.
func callIfExists(m *vm.VM, o *value.Object, method string, args ...value.Value) (result value.Value, exists bool) {
	if m.Err() != nil {
		return value.Undef, true
	}
	var err error
	o.Retain()
	defer m.Release(o.Value())
	if fn := vm.ClassOf(o).Method(method); fn != nil && fn.VisibleFrom(nil) {
		result, err = m.CallMethod(o, fn, args...)
	} else {
		pair := m.NewList(o.Retain().Value(), value.Literal(method))
		defer m.ReleaseArray(pair)
		callable, problem := m.Resolve(pair.Value())
		if problem != "" {
			return value.Undef, false
		}
		result, err = m.Call(&callable, args...)
	}
	if err != nil {
		return value.Undef, true
	}
	return result, true
}

func (u userFilterClass) create(m *vm.VM, name string, params value.Value) Filter {
	class := m.LoadClass(u.class)
	if class == nil {
		m.Warn(`User-filter "%s" requires class "%s", but that class is not defined`, name, u.class)
		return nil
	}
	o, err := m.Instantiate(class)
	if err != nil {
		return nil
	}
	setProperty(m, o, "filtername", m.Str(name))
	if params.IsUndef() {
		params = value.Null
	}
	setProperty(m, o, "params", params.Retain())
	result, _ := callIfExists(m, o, "onCreate")
	if m.Release(result); result.IsFalse() || m.Err() != nil {
		m.Release(o.Value())
		return nil
	}
	return &userFilter{o}
}

type userFilter struct{ object *value.Object }

func (f *userFilter) Close(m *vm.VM) {
	m.WithoutException(func() {
		result, _ := callIfExists(m, f.object, "onClose")
		m.Release(result)
	})
	m.Release(f.object.Value())
}

func (f *userFilter) Process(s *Stream, b *Batch) FilterStatus {
	m, o := s.VM, f.object.Retain()
	defer m.Release(o.Value())
	defer s.pin()()
	hasStream := vm.ClassOf(o).Property("stream") != nil || m.HasProperty(o, value.Intern("stream"), nil, vm.PropExists)
	if hasStream {
		if s.Resource.State == 0 {
			defer s.revive()()
		}
		setProperty(m, o, "stream", s.Handle().Retain())
	}
	in, out := &brigade{}, &brigade{}
	for _, piece := range b.In {
		in.buckets = append(in.buckets, &bucket{data: strings.Clone(piece), owner: in})
	}
	consumed := m.NewRef(value.Int(0))
	args := []value.Value{m.NewResource(in).Value(), m.NewResource(out).Value(), consumed.Value(), value.Bool(b.Closing)}
	result, exists := callIfExists(m, o, "filter", args...)
	if !exists {
		_ = m.Throw("Error", `Invalid callback %s::filter, class %[1]s does not have a method "filter"`, vm.ClassOf(o).DisplayName())
	}
	status := FilterStatus(PSFS_ERR_FATAL)
	if !result.IsUndef() {
		status = FilterStatus(m.ToInt(result))
	}
	b.Consumed = int(m.ToInt(consumed.Val))
	if len(in.buckets) > 0 {
		m.Warn("Unprocessed filter buckets remaining on input brigade")
	}
	for _, piece := range out.buckets {
		b.Out = append(b.Out, piece.data)
	}
	if hasStream && m.Err() == nil {
		setProperty(m, o, "stream", value.Null)
	}
	m.Release(result)
	m.ReleaseAll(args)
	return status
}

// revive gives a stream that is closing a resource for its filters' last call, as its
// own may be half freed. If it is being freed, only stream_bucket_new accepts that.
func (s *Stream) revive() (undo func()) {
	m, own := s.VM, s.Resource
	s.Resource = m.AllocResource(own.ID, s)
	if s.request.revived = s.Resource; !s.Is(closedByCall) {
		m.DropHandle(&s.Resource.State)
	}
	return func() {
		if s.Resource.State != 0 {
			m.DropHandle(&s.Resource.State)
		}
		m.Release(s.Handle())
		s.Resource, s.request.revived = own, nil
	}
}

// pin keeps fclose from closing the stream until the returned function is called.
func (s *Stream) pin() (unpin func()) {
	before := s.Flags & NoClose
	s.Flags |= NoClose
	return func() { s.Flags = s.Flags&^NoClose | before }
}

//php:class class php_user_filter
//php:member public string $filtername = ""
//php:member public mixed $params = ""
//php:member public $stream = null

//php:method php_user_filter public function filter($in, $out, &$consumed, bool $closing): ~int
func userFilterFilter(_, _ *value.Resource, _ *value.Ref, _ bool) int64 { return PSFS_ERR_FATAL }

//php:method php_user_filter public function onCreate(): ~bool
func userFilterOnCreate() bool { return true }

//php:method php_user_filter public function onClose(): ~void
func userFilterOnClose() {}

type brigade struct{ buckets []*bucket }

func (*brigade) Type() string { return "userfilter.bucket brigade" }
func (*brigade) Close(*vm.VM) {}

//php:class final class StreamBucket
//php:member public $bucket = null
//php:member public string $data
//php:member public int $datalen
//php:member public int $dataLength
type bucket struct {
	data  string
	owner *brigade
}

func (*bucket) Type() string { return "userfilter.bucket" }
func (*bucket) Close(*vm.VM) {}

func (b *bucket) object(m *vm.VM) *value.Object {
	resource := m.NewResource(b)
	o := m.NewObject("StreamBucket")
	copy(o.Slots(), []value.Value{resource.Value(), m.Str(b.data), value.Int(len(b.data)), value.Int(len(b.data))})
	return o
}

//php:func stream_bucket_make_writeable($brigade): ?StreamBucket
func bucketMakeWriteable(m *vm.VM, r *value.Resource) (*value.Object, error) {
	from, err := vm.ResourceAs[*brigade](m, r, "userfilter.bucket brigade")
	if err != nil || len(from.buckets) == 0 {
		return nil, err
	}
	b := from.buckets[0]
	from.buckets, b.owner = from.buckets[1:], nil
	return b.object(m), nil
}

//php:func stream_bucket_new($stream, string $buffer): StreamBucket
func bucketNew(m *vm.VM, r *value.Resource, data string) (*value.Object, error) {
	if r != requests.Get(m).revived {
		if _, err := Arg(m, r, 1); err != nil {
			return nil, err
		}
	}
	return (&bucket{data: strings.Clone(data)}).object(m), nil
}

func addBucket(m *vm.VM, r *value.Resource, o *value.Object, first bool) error {
	handle, data := o.Slot(0).Deref(), o.Slot(1).Deref()
	if !handle.Exists() {
		return m.ValueError(2, `must have a "bucket" property`)
	}
	to, err := vm.ResourceAs[*brigade](m, r, "userfilter.bucket brigade")
	if err != nil {
		return err
	}
	if !handle.Is(value.TagResource) {
		return m.Throw("TypeError", "%s(): supplied argument is not a valid userfilter.bucket resource", m.ActiveName())
	}
	b, err := vm.ResourceAs[*bucket](m, handle.Res(), "userfilter.bucket")
	if err != nil {
		return err
	}
	if data.IsString() && data.View() != b.data {
		b.data = data.Str().String()
	}
	if b.owner != nil {
		b.owner.buckets = slices.DeleteFunc(b.owner.buckets, func(other *bucket) bool { return other == b })
	}
	if b.owner = to; first {
		to.buckets = slices.Insert(to.buckets, 0, b)
	} else {
		to.buckets = append(to.buckets, b)
	}
	return nil
}

//php:func stream_bucket_prepend($brigade, StreamBucket $bucket): void
func bucketPrepend(m *vm.VM, r *value.Resource, o *value.Object) error {
	return addBucket(m, r, o, true)
}

//php:func stream_bucket_append($brigade, StreamBucket $bucket): void
func bucketAppend(m *vm.VM, r *value.Resource, o *value.Object) error {
	return addBucket(m, r, o, false)
}
