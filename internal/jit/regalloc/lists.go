package regalloc

// lists maps dense keys to lists of numbers, which keep the order they were added in.
type lists struct {
	pairs        [][2]int32
	start, items []int32
}

func (l *lists) add(key, item int32) { l.pairs = append(l.pairs, [2]int32{key, item}) }

// build makes what was added since the last build readable, for keys below n.
func (l *lists) build(n int) {
	l.start, l.items = zeroed(l.start, n+2), sized(l.items, len(l.pairs))
	for _, p := range l.pairs {
		l.start[p[0]+2]++
	}
	for i := 2; i < len(l.start); i++ {
		l.start[i] += l.start[i-1]
	}
	for _, p := range l.pairs {
		l.items[l.start[p[0]+1]] = p[1]
		l.start[p[0]+1]++
	}
	l.pairs = l.pairs[:0]
}

func (l *lists) of(key int32) []int32 { return l.items[l.start[key]:l.start[key+1]] }

// from returns the items of a sorted list that are at least x.
func from(sorted []int32, x int32) []int32 {
	lo, hi := 0, len(sorted)
	for lo < hi {
		if mid := int(uint(lo+hi) >> 1); sorted[mid] < x {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return sorted[lo:]
}

// anyIn reports whether a sorted list has an item in [lo, hi).
func anyIn(sorted []int32, lo, hi int32) bool {
	rest := from(sorted, lo)
	return len(rest) > 0 && rest[0] < hi
}

// sparseSet is a set of small numbers that is cleared and listed in constant time.
type sparseSet struct{ members, index []int32 }

func (s *sparseSet) has(x int32) bool {
	i := s.index[x]
	return int(i) < len(s.members) && s.members[i] == x
}

func (s *sparseSet) add(x int32) bool {
	if s.has(x) {
		return false
	}
	s.index[x] = int32(len(s.members))
	s.members = append(s.members, x)
	return true
}

func (s *sparseSet) remove(x int32) bool {
	if !s.has(x) {
		return false
	}
	last := s.members[len(s.members)-1]
	s.members[s.index[x]], s.index[last] = last, s.index[x]
	s.members = s.members[:len(s.members)-1]
	return true
}
