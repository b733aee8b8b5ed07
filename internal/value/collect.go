package value

// The cycle collector keeps no list of possible roots, so releasing a value costs
// nothing extra. Every cycle passes through an object or a reference, and the
// heap can list both. A search subtracts the counts that these, and the arrays
// they reach, hold on each other; whatever keeps a count is held from outside,
// and so is all that it reaches. The rest is garbage.

// Edges tells the collector what the host holds for an object with ObjectHosted.
type Edges interface {
	// Held visits each value that the object holds outside its slots, once for each count.
	Held(o *Object, visit func(Value))
	// HeldWeakly visits each value that the object holds only while its key lives.
	HeldWeakly(o *Object, visit func(key *Object, v Value))
}

// Garbage is the result of a search.
type Garbage struct {
	// Doomed has the ids of the objects whose destructors have yet to run. What they reach
	// is left for the next search.
	Doomed []int64
	Count  int // of the objects and arrays that FreeGarbage frees
	Live   int // objects that stay
	Work   int // slots looked at

	dead []Value // objects and references, each with a count
}

const (
	tagCollected = TagArray | TagObject | TagRef
	refWhite     = 1
)

type weakEdge struct {
	owner, key *Object
	v          Value
}

// searchLists hold Values rather than pointers, which Go's collector would follow.
type searchLists struct{ refs, arrays, work, suspects []Value }

const maxKeptList = 1 << 16

func (l searchLists) emptied() searchLists {
	if max(cap(l.refs), cap(l.arrays), cap(l.work), cap(l.suspects)) > maxKeptList {
		return searchLists{}
	}
	return searchLists{l.refs[:0], l.arrays[:0], l.work[:0], l.suspects[:0]}
}

type search struct {
	Garbage
	edges Edges
	searchLists
	weak    []weakEdge
	waiting map[*Object][]weakEdge // on an owner or key that is still white
}

// A node is white until it is known to be held from outside.
func white(v Value) bool {
	switch v.tag {
	case TagObject:
		return v.Obj().Flags&objectWhite != 0
	case TagArray:
		return v.Arr().flags&arrayWhite != 0
	}
	return v.Ref().flags&refWhite != 0
}

func blacken(v Value) {
	switch v.tag {
	case TagObject:
		v.Obj().Flags &^= objectWhite
	case TagArray:
		v.Arr().flags &^= arrayWhite
	default:
		v.Ref().flags &^= refWhite
	}
}

// children visits what a node holds, and reports whether any may be a node.
func (s *search) children(v Value, visit func(Value)) (found bool) {
	var slots []Value
	switch v.tag {
	case TagRef:
		slots = Slice(Address(&v.Ref().Val), 1)
	case TagArray:
		slots = v.Arr().list()
		buckets := v.Arr().buckets()
		for i := range buckets {
			if child := buckets[i].val; child.tag&tagCollected != 0 {
				visit(child)
				found = true
			}
		}
		s.Work += len(buckets)
	default:
		o := v.Obj()
		if o.Flags&ObjectDying != 0 {
			return false
		}
		if slots = o.Slots(); o.dynamic != 0 {
			visit(o.Dynamic().Value())
		}
		if o.Flags&ObjectHosted != 0 {
			s.edges.Held(o, visit)
		}
	}
	for _, child := range slots {
		if child.tag&tagCollected != 0 {
			visit(child)
			found = true
		}
	}
	s.Work += len(slots)
	return found
}

func counted(v Value) bool { return v.tag&tagCollected != 0 && *v.count() >= 0 }

func (s *search) subtract(v Value) {
	if !counted(v) {
		return
	}
	if *v.count() == 0 {
		panic("tusker: the cycle collector found more holders of a value than its count")
	}
	if *v.count()--; v.tag == TagArray && v.Arr().flags&arrayGrey == 0 {
		v.Arr().flags |= arrayGrey
		s.arrays = append(s.arrays, v)
	}
}

func addBack(v Value) {
	if counted(v) {
		*v.count()++
	}
}

// reach undoes subtract for an edge from a live node.
func (s *search) reach(v Value) {
	if counted(v) {
		if *v.count()++; white(v) {
			blacken(v)
			s.work = append(s.work, v)
		}
	}
}

func (s *search) subtractAll(h *Heap) {
	h.Cells(func(block uintptr) { s.refs = append(s.refs, At[Ref](block).Value()) })
	subtract, scanned := s.subtract, 0
	scanArrays := func() { // at once, while they are in the cache
		for ; scanned < len(s.arrays); scanned++ {
			if a := s.arrays[scanned]; s.children(a, subtract) {
				a.Arr().flags |= arrayWhite
			}
		}
	}
	for o := range h.Objects() {
		o.Flags |= objectWhite
		s.Live++
		s.children(o.Value(), subtract)
		if o.Flags&(ObjectHosted|ObjectDying) == ObjectHosted {
			s.edges.HeldWeakly(o, func(key *Object, v Value) {
				subtract(v)
				s.weak = append(s.weak, weakEdge{o, key, v})
			})
		}
		scanArrays()
	}
	for _, r := range s.refs {
		r.Ref().flags |= refWhite
		subtract(r.Ref().Val)
		scanArrays()
	}
}

// keep marks a white node, and all that it reaches, as live.
func (s *search) keep(v Value, reach func(Value)) {
	blacken(v)
	s.work = append(s.work, v)
	s.drain(reach)
}

func (s *search) drain(reach func(Value)) {
	for len(s.work) > 0 {
		v := s.work[len(s.work)-1]
		s.work = s.work[:len(s.work)-1]
		if s.children(v, reach); v.tag == TagObject && len(s.waiting) > 0 {
			edges := s.waiting[v.Obj()]
			delete(s.waiting, v.Obj())
			s.follow(edges)
		}
	}
}

// follow reaches each value whose owner and key both live; the others wait.
func (s *search) follow(edges []weakEdge) {
	for _, e := range edges {
		switch {
		case white(e.owner.Value()):
			s.waiting[e.owner] = append(s.waiting[e.owner], e)
		case white(e.key.Value()):
			s.waiting[e.key] = append(s.waiting[e.key], e)
		default:
			s.reach(e.v)
		}
	}
}

// keepHeld leaves only garbage white, and lists the objects that may be.
func (s *search) keepHeld(h *Heap) {
	reach := s.reach
	for o := range h.Objects() {
		switch {
		case o.Flags&objectWhite == 0:
		case o.rc > 0:
			s.keep(o.Value(), reach)
		default:
			s.suspects = append(s.suspects, o.Value())
		}
	}
	for _, nodes := range [...][]Value{s.refs, s.arrays} {
		for _, v := range nodes {
			if *v.count() > 0 && white(v) {
				s.keep(v, reach)
			}
		}
	}
	s.waiting = map[*Object][]weakEdge{}
	s.follow(s.weak)
	s.drain(reach)
	for _, v := range s.suspects {
		if o := v.Obj(); white(v) && o.Flags&ObjectDestructs != 0 {
			o.Flags |= objectDoomed
			s.Doomed = append(s.Doomed, o.ID())
		}
	}
	for _, id := range s.Doomed {
		if o := h.ObjectByID(id); white(o.Value()) {
			s.keep(o.Value(), reach)
		}
	}
}

// FindGarbage searches the whole heap. It takes the counts on released, without
// freeing any. It runs no PHP code. End with FreeGarbage or SpareGarbage.
func (h *Heap) FindGarbage(edges Edges, released []*Object) Garbage {
	s := &search{edges: edges, searchLists: h.lists}
	for _, o := range released {
		o.rc--
	}
	s.subtractAll(h)
	s.keepHeld(h)
	for _, a := range s.arrays {
		if *a.count() == 0 {
			s.Count++
		}
	}
	s.dead = s.suspects[:0]
	for _, v := range s.suspects {
		if white(v) {
			s.dead = append(s.dead, v)
			s.Live--
			if d := v.Obj().Dynamic(); d == nil || d.rc != 0 { // an object and its table count as one
				s.Count++
			}
		}
	}
	for _, r := range s.refs {
		if white(r) {
			s.dead = append(s.dead, r)
		}
	}
	s.restoreGarbage()
	s.suspects = s.dead
	h.lists = s.emptied()
	return s.Garbage
}

func (s *search) restoreGarbage() {
	for _, a := range s.arrays {
		if white(a) {
			s.children(a, addBack)
		}
		a.Arr().flags &^= arrayGrey | arrayWhite
	}
	for _, v := range s.dead {
		blacken(v)
		addBack(v)
		s.children(v, addBack)
	}
	for _, edges := range s.waiting {
		for _, e := range edges {
			addBack(e.v)
		}
	}
}

// StillDoomed lends a Doomed object, or gives nil if its destructor has run since.
func (h *Heap) StillDoomed(id int64) *Object {
	if o := h.ObjectByID(id); o != nil && o.Flags&(objectDoomed|ObjectDestructs) == objectDoomed|ObjectDestructs {
		return o
	}
	return nil
}

// SpareGarbage leaves what FindGarbage found for a later search.
func (h *Heap) SpareGarbage(g Garbage) { h.ReleaseAll(g.dead) }

// FreeGarbage frees what FindGarbage found, except for the Doomed.
func (h *Heap) FreeGarbage(g Garbage) {
	for _, v := range g.dead {
		if v.tag == TagObject {
			h.EmptyObject(v.Obj())
		} else {
			h.Store(&v.Ref().Val, Null)
		}
	}
	h.ReleaseAll(g.dead)
}
