package server

import (
	"testing"
	"time"
)

func TestTurns(t *testing.T) {
	young, old := time.Now().Add(time.Hour), time.Now().Add(-time.Hour)
	for _, c := range []struct {
		name    string
		started []time.Time
		backlog int
		want    bool
	}{
		{"a core is free", []time.Time{young}, 5, true},
		{"every core computes", []time.Time{young, young}, 1, false},
		{"the scripts wait", []time.Time{young, young}, 0, true},
		{"a script runs long", []time.Time{old, young}, 5, true},
		{"only long scripts queue for a core", []time.Time{old, young, young}, 1, true},
	} {
		turns := &turns{cores: 2, started: c.started, backlog: func() int { return c.backlog }}
		if _, got := turns.tryTake(); got != c.want {
			t.Errorf("%s: a script may start: %v, want %v", c.name, got, c.want)
		}
	}
}

func TestNoTurnIsWithheldForLong(t *testing.T) {
	turns := newTurns()
	turns.cores, turns.backlog = 1, func() int { return 100 }
	first := turns.take()
	second := turns.take()
	if waited := second.Sub(first); waited < longScript {
		t.Errorf("the second script started %v after the first", waited)
	}
	turns.end(first)
	if turns.end(second); len(turns.started) > 0 {
		t.Errorf("%d turns are left", len(turns.started))
	}
}
